// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, KindSchemas, Schema } from '../schema';
const StorageVersion: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:{type:"map"},status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  StorageVersion: {versions:{v1alpha1:{schema:StorageVersion}},merged:StorageVersion},
};
