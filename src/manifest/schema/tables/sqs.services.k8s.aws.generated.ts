// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, KindSchemas, Schema, TEXT } from '../schema';
const QueueSpecKmsMasterKeyRefFrom: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT}};
const QueueSpecKmsMasterKeyRef: Schema = {type:"map",fields:{from:QueueSpecKmsMasterKeyRefFrom}};
const QueueSpec: Schema = {type:"map",fields:{contentBasedDeduplication:TEXT,deduplicationScope:TEXT,delaySeconds:TEXT,fifoQueue:TEXT,fifoThroughputLimit:TEXT,kmsDataKeyReusePeriodSeconds:TEXT,kmsMasterKeyID:TEXT,kmsMasterKeyRef:QueueSpecKmsMasterKeyRef,maximumMessageSize:TEXT,messageRetentionPeriod:TEXT,policy:TEXT,policyRef:QueueSpecKmsMasterKeyRef,queueName:TEXT,receiveMessageWaitTimeSeconds:TEXT,redriveAllowPolicy:TEXT,redrivePolicy:TEXT,sqsManagedSSEEnabled:TEXT,tags:{type:"map",others:TEXT},visibilityTimeout:TEXT},required:["queueName"]};
const Queue: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:QueueSpec,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  Queue: {versions:{v1alpha1:{schema:Queue}},merged:Queue},
};
