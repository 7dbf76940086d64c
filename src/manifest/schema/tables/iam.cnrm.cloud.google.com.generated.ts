// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, KindSchemas, Schema, TEXT } from '../schema';
const IAMServiceAccountSpec: Schema = {type:"map",fields:{description:TEXT,disabled:FLAG,displayName:TEXT,resourceID:TEXT}};
const IAMServiceAccount: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:IAMServiceAccountSpec,status:ANY,sops:ANY}};
const IAMPolicyMemberSpecCondition: Schema = {type:"map",fields:{description:TEXT,expression:TEXT,title:TEXT},required:["expression","title"]};
const IAMPolicyMemberSpecMemberFromBigQueryConnectionConnectionRef: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT,type:{type:"text",limits:{allowed:["spark","cloudSQL","cloudResource"]}}},required:["name","type"]};
const IAMPolicyMemberSpecMemberFromLogSinkRef: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT},required:["name"]};
const IAMPolicyMemberSpecMemberFrom: Schema = {type:"map",fields:{bigQueryConnectionConnectionRef:IAMPolicyMemberSpecMemberFromBigQueryConnectionConnectionRef,logSinkRef:IAMPolicyMemberSpecMemberFromLogSinkRef,serviceAccountRef:IAMPolicyMemberSpecMemberFromLogSinkRef,serviceIdentityRef:IAMPolicyMemberSpecMemberFromLogSinkRef,sqlInstanceRef:IAMPolicyMemberSpecMemberFromLogSinkRef},limits:{presence:{"oneOf":[{"required":["bigQueryConnectionConnectionRef"]},{"required":["logSinkRef"]},{"required":["serviceAccountRef"]},{"required":["serviceIdentityRef"]},{"required":["sqlInstanceRef"]}]}}};
const IAMPolicyMemberSpecResourceRef: Schema = {type:"map",fields:{apiVersion:TEXT,external:TEXT,kind:TEXT,name:TEXT,namespace:TEXT},required:["kind"],limits:{presence:{"oneOf":[{"not":{"required":["external"]},"required":["name"]},{"not":{"anyOf":[{"required":["name"]},{"required":["namespace"]}]},"required":["external"]},{"not":{"anyOf":[{"required":["name"]},{"required":["namespace"]},{"required":["apiVersion"]},{"required":["external"]}]}}]}}};
const IAMPolicyMemberSpec: Schema = {type:"map",fields:{condition:IAMPolicyMemberSpecCondition,member:TEXT,memberFrom:IAMPolicyMemberSpecMemberFrom,resourceRef:IAMPolicyMemberSpecResourceRef,role:{type:"text",limits:{pattern:/^((projects|organizations)\/[^/]+\/)?roles\/[\w_\.]+$/}}},required:["resourceRef","role"],limits:{presence:{"oneOf":[{"required":["member"]},{"required":["memberFrom"]}]}}};
const IAMPolicyMember: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:IAMPolicyMemberSpec,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  IAMServiceAccount: {versions:{v1beta1:{schema:IAMServiceAccount}},merged:IAMServiceAccount},
  IAMPolicyMember: {versions:{v1beta1:{schema:IAMPolicyMember}},merged:IAMPolicyMember},
};
