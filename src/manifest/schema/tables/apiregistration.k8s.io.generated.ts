// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, INT32, KindSchemas, Schema, TEXT } from '../schema';
const ServiceReference: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT,port:INT32}};
const APIServiceSpec: Schema = {type:"map",fields:{caBundle:{type:"text",limits:{isBase64:true}},group:TEXT,groupPriorityMinimum:INT32,insecureSkipTLSVerify:FLAG,service:ServiceReference,version:TEXT,versionPriority:INT32},required:["groupPriorityMinimum","versionPriority"]};
const APIService: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:APIServiceSpec,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  APIService: {versions:{v1:{schema:APIService}},merged:APIService},
};
