// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, INT32, KindSchemas, Schema, TEXT } from '../schema';
const EventSource: Schema = {type:"map",fields:{component:TEXT,host:TEXT}};
const ObjectReference: Schema = {type:"map",fields:{apiVersion:TEXT,fieldPath:TEXT,kind:TEXT,name:TEXT,namespace:TEXT,resourceVersion:TEXT,uid:TEXT}};
const EventSeries: Schema = {type:"map",fields:{count:INT32,lastObservedTime:TEXT},required:["count","lastObservedTime"]};
const Event: Schema = {type:"map",fields:{action:TEXT,apiVersion:ANY,deprecatedCount:INT32,deprecatedFirstTimestamp:TEXT,deprecatedLastTimestamp:TEXT,deprecatedSource:EventSource,eventTime:TEXT,kind:ANY,metadata:ANY,note:TEXT,reason:TEXT,regarding:ObjectReference,related:ObjectReference,reportingController:TEXT,reportingInstance:TEXT,series:EventSeries,type:TEXT,status:ANY,sops:ANY},required:["eventTime"]};
export const KINDS: Record<string, KindSchemas> = {
  Event: {versions:{v1:{schema:Event}},merged:Event},
};
