// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY_MAP, FLAG, INTEGER, Schema, TEXT } from '../schema';
const ManagedFieldsEntry: Schema = {type:"map",fields:{apiVersion:TEXT,fieldsType:TEXT,fieldsV1:ANY_MAP,manager:TEXT,operation:TEXT,subresource:TEXT,time:TEXT}};
const OwnerReference: Schema = {type:"map",fields:{apiVersion:TEXT,blockOwnerDeletion:FLAG,controller:FLAG,kind:TEXT,name:TEXT,uid:TEXT},required:["apiVersion","kind","name","uid"]};
const ObjectMeta: Schema = {type:"map",fields:{annotations:{type:"map",others:TEXT},creationTimestamp:TEXT,deletionGracePeriodSeconds:INTEGER,deletionTimestamp:TEXT,finalizers:{type:"list",items:TEXT},generateName:TEXT,generation:INTEGER,labels:{type:"map",others:TEXT},managedFields:{type:"list",items:ManagedFieldsEntry},name:TEXT,namespace:TEXT,ownerReferences:{type:"list",items:OwnerReference},resourceVersion:TEXT,selfLink:TEXT,uid:TEXT}};
export const METADATA: Schema = ObjectMeta;
