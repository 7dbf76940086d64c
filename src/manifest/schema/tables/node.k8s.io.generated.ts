// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, INTEGER, KindSchemas, QUANTITY, Schema, TEXT } from '../schema';
const Overhead: Schema = {type:"map",fields:{podFixed:{type:"map",others:QUANTITY}}};
const Toleration: Schema = {type:"map",fields:{effect:TEXT,key:TEXT,operator:TEXT,tolerationSeconds:INTEGER,value:TEXT}};
const Scheduling: Schema = {type:"map",fields:{nodeSelector:{type:"map",others:TEXT},tolerations:{type:"list",items:Toleration}}};
const RuntimeClass: Schema = {type:"map",fields:{apiVersion:ANY,handler:TEXT,kind:ANY,metadata:ANY,overhead:Overhead,scheduling:Scheduling,status:ANY,sops:ANY},required:["handler"]};
export const KINDS: Record<string, KindSchemas> = {
  RuntimeClass: {versions:{v1:{schema:RuntimeClass}},merged:RuntimeClass},
};
