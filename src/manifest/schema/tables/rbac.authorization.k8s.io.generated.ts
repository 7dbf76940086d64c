// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, KindSchemas, Schema, TEXT } from '../schema';
const LabelSelectorRequirement: Schema = {type:"map",fields:{key:TEXT,operator:TEXT,values:{type:"list",items:TEXT}},required:["key","operator"]};
const LabelSelector: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:LabelSelectorRequirement},matchLabels:{type:"map",others:TEXT}}};
const AggregationRule: Schema = {type:"map",fields:{clusterRoleSelectors:{type:"list",items:LabelSelector}}};
const PolicyRule: Schema = {type:"map",fields:{apiGroups:{type:"list",items:TEXT},nonResourceURLs:{type:"list",items:TEXT},resourceNames:{type:"list",items:TEXT},resources:{type:"list",items:TEXT},verbs:{type:"list",items:TEXT}},required:["verbs"]};
const ClusterRole: Schema = {type:"map",fields:{aggregationRule:AggregationRule,apiVersion:ANY,kind:ANY,metadata:ANY,rules:{type:"list",items:PolicyRule},status:ANY,sops:ANY}};
const RoleRef: Schema = {type:"map",fields:{apiGroup:TEXT,kind:TEXT,name:TEXT},required:["kind","name"]};
const Subject: Schema = {type:"map",fields:{apiGroup:TEXT,kind:TEXT,name:TEXT,namespace:TEXT},required:["kind","name"]};
const ClusterRoleBinding: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,roleRef:RoleRef,subjects:{type:"list",items:Subject},status:ANY,sops:ANY},required:["roleRef"]};
const Role: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,rules:{type:"list",items:PolicyRule},status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  ClusterRole: {versions:{v1:{schema:ClusterRole}},merged:ClusterRole},
  ClusterRoleBinding: {versions:{v1:{schema:ClusterRoleBinding}},merged:ClusterRoleBinding},
  Role: {versions:{v1:{schema:Role}},merged:Role},
  RoleBinding: {versions:{v1:{schema:ClusterRoleBinding}},merged:ClusterRoleBinding},
};
