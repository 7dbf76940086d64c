// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, INT32, KindSchemas, Schema, TEXT } from '../schema';
const LeaseSpec: Schema = {type:"map",fields:{acquireTime:TEXT,holderIdentity:TEXT,leaseDurationSeconds:INT32,leaseTransitions:INT32,preferredHolder:TEXT,renewTime:TEXT,strategy:TEXT},spans:{"preferredHolder":{"addedIn":31},"strategy":{"addedIn":31}}};
const Lease: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:LeaseSpec,status:ANY,sops:ANY}};
const LeaseCandidateSpec: Schema = {type:"map",fields:{binaryVersion:TEXT,emulationVersion:TEXT,leaseName:TEXT,pingTime:TEXT,renewTime:TEXT,strategy:TEXT},required:["binaryVersion","leaseName","strategy"]};
const LeaseCandidate: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:LeaseCandidateSpec,status:ANY,sops:ANY}};
const LeaseCandidateSpec2: Schema = {type:"map",fields:{binaryVersion:TEXT,emulationVersion:TEXT,leaseName:TEXT,pingTime:TEXT,preferredStrategies:{type:"list",items:TEXT},renewTime:TEXT},required:["leaseName","preferredStrategies"]};
const LeaseCandidate2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:LeaseCandidateSpec2,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  Lease: {versions:{v1:{schema:Lease}},merged:Lease},
  LeaseCandidate: {versions:{v1beta1:{addedIn:33,schema:LeaseCandidate},v1alpha2:{addedIn:32,schema:LeaseCandidate},v1alpha1:{addedIn:31,removedIn:32,schema:LeaseCandidate2}},merged:LeaseCandidate},
};
