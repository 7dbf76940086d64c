// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, KindSchemas, Schema, TEXT } from '../schema';
const GroupResource: Schema = {type:"map",fields:{group:TEXT,resource:TEXT},required:["group","resource"]};
const StorageVersionMigrationSpec: Schema = {type:"map",fields:{resource:GroupResource},required:["resource"]};
const StorageVersionMigration: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:StorageVersionMigrationSpec,status:ANY,sops:ANY}};
const GroupVersionResource: Schema = {type:"map",fields:{group:TEXT,resource:TEXT,version:TEXT}};
const StorageVersionMigrationSpec2: Schema = {type:"map",fields:{continueToken:TEXT,resource:GroupVersionResource},required:["resource"]};
const StorageVersionMigration2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:StorageVersionMigrationSpec2,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  StorageVersionMigration: {versions:{v1beta1:{addedIn:35,schema:StorageVersionMigration},v1alpha1:{addedIn:30,removedIn:35,schema:StorageVersionMigration2}},merged:StorageVersionMigration},
};
