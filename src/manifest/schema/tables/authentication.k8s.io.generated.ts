// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, INTEGER, KindSchemas, Schema, TEXT } from '../schema';
const SelfSubjectReview: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,status:ANY,sops:ANY}};
const BoundObjectReference: Schema = {type:"map",fields:{apiVersion:TEXT,kind:TEXT,name:TEXT,uid:TEXT}};
const TokenRequestSpec: Schema = {type:"map",fields:{audiences:{type:"list",items:TEXT},boundObjectRef:BoundObjectReference,expirationSeconds:INTEGER}};
const TokenRequest: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:TokenRequestSpec,status:ANY,sops:ANY}};
const TokenReviewSpec: Schema = {type:"map",fields:{audiences:{type:"list",items:TEXT},token:TEXT}};
const TokenReview: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:TokenReviewSpec,status:ANY,sops:ANY},required:["spec"]};
export const KINDS: Record<string, KindSchemas> = {
  SelfSubjectReview: {versions:{v1:{schema:SelfSubjectReview},v1beta1:{removedIn:33,schema:SelfSubjectReview},v1alpha1:{removedIn:32,schema:SelfSubjectReview}},merged:SelfSubjectReview},
  TokenRequest: {versions:{v1:{schema:TokenRequest}},merged:TokenRequest},
  TokenReview: {versions:{v1:{schema:TokenReview}},merged:TokenReview},
};
