// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, KindSchemas, Schema, TEXT } from '../schema';
const NonResourceAttributes: Schema = {type:"map",fields:{path:TEXT,verb:TEXT}};
const FieldSelectorRequirement: Schema = {type:"map",fields:{key:TEXT,operator:TEXT,values:{type:"list",items:TEXT}},required:["key","operator"]};
const FieldSelectorAttributes: Schema = {type:"map",fields:{rawSelector:TEXT,requirements:{type:"list",items:FieldSelectorRequirement}}};
const ResourceAttributes: Schema = {type:"map",fields:{fieldSelector:FieldSelectorAttributes,group:TEXT,labelSelector:FieldSelectorAttributes,name:TEXT,namespace:TEXT,resource:TEXT,subresource:TEXT,verb:TEXT,version:TEXT},spans:{"fieldSelector":{"addedIn":31},"labelSelector":{"addedIn":31}}};
const SubjectAccessReviewSpec: Schema = {type:"map",fields:{extra:{type:"map",others:{type:"list",items:TEXT}},groups:{type:"list",items:TEXT},nonResourceAttributes:NonResourceAttributes,resourceAttributes:ResourceAttributes,uid:TEXT,user:TEXT}};
const LocalSubjectAccessReview: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:SubjectAccessReviewSpec,status:ANY,sops:ANY},required:["spec"]};
const SelfSubjectAccessReviewSpec: Schema = {type:"map",fields:{nonResourceAttributes:NonResourceAttributes,resourceAttributes:ResourceAttributes}};
const SelfSubjectAccessReview: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:SelfSubjectAccessReviewSpec,status:ANY,sops:ANY},required:["spec"]};
const SelfSubjectRulesReviewSpec: Schema = {type:"map",fields:{namespace:TEXT}};
const SelfSubjectRulesReview: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:SelfSubjectRulesReviewSpec,status:ANY,sops:ANY},required:["spec"]};
export const KINDS: Record<string, KindSchemas> = {
  LocalSubjectAccessReview: {versions:{v1:{schema:LocalSubjectAccessReview}},merged:LocalSubjectAccessReview},
  SelfSubjectAccessReview: {versions:{v1:{schema:SelfSubjectAccessReview}},merged:SelfSubjectAccessReview},
  SelfSubjectRulesReview: {versions:{v1:{schema:SelfSubjectRulesReview}},merged:SelfSubjectRulesReview},
  SubjectAccessReview: {versions:{v1:{schema:LocalSubjectAccessReview}},merged:LocalSubjectAccessReview},
};
