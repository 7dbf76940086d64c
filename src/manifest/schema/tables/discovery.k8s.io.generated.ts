// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, INT32, KindSchemas, Schema, TEXT } from '../schema';
const EndpointConditions: Schema = {type:"map",fields:{ready:FLAG,serving:FLAG,terminating:FLAG}};
const ForNode: Schema = {type:"map",fields:{name:TEXT},required:["name"]};
const EndpointHints: Schema = {type:"map",fields:{forNodes:{type:"list",items:ForNode},forZones:{type:"list",items:ForNode}},spans:{"forNodes":{"addedIn":33}}};
const ObjectReference: Schema = {type:"map",fields:{apiVersion:TEXT,fieldPath:TEXT,kind:TEXT,name:TEXT,namespace:TEXT,resourceVersion:TEXT,uid:TEXT}};
const Endpoint: Schema = {type:"map",fields:{addresses:{type:"list",items:TEXT},conditions:EndpointConditions,deprecatedTopology:{type:"map",others:TEXT},hints:EndpointHints,hostname:TEXT,nodeName:TEXT,targetRef:ObjectReference,zone:TEXT},required:["addresses"]};
const EndpointPort: Schema = {type:"map",fields:{appProtocol:TEXT,name:TEXT,port:INT32,protocol:TEXT}};
const EndpointSlice: Schema = {type:"map",fields:{addressType:TEXT,apiVersion:ANY,endpoints:{type:"list",items:Endpoint},kind:ANY,metadata:ANY,ports:{type:"list",items:EndpointPort},status:ANY,sops:ANY},required:["addressType"]};
export const KINDS: Record<string, KindSchemas> = {
  EndpointSlice: {versions:{v1:{schema:EndpointSlice}},merged:EndpointSlice},
};
