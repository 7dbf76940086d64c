// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, INTEGER, INTEGER_OR_TEXT, KindSchemas, Schema, TEXT } from '../schema';
const Preconditions: Schema = {type:"map",fields:{resourceVersion:TEXT,uid:TEXT}};
const DeleteOptions: Schema = {type:"map",fields:{apiVersion:TEXT,dryRun:{type:"list",items:TEXT},gracePeriodSeconds:INTEGER,ignoreStoreReadErrorWithClusterBreakingPotential:FLAG,kind:TEXT,orphanDependents:FLAG,preconditions:Preconditions,propagationPolicy:TEXT},spans:{"ignoreStoreReadErrorWithClusterBreakingPotential":{"addedIn":32}}};
const Eviction: Schema = {type:"map",fields:{apiVersion:ANY,deleteOptions:DeleteOptions,kind:ANY,metadata:ANY,status:ANY,sops:ANY}};
const LabelSelectorRequirement: Schema = {type:"map",fields:{key:TEXT,operator:TEXT,values:{type:"list",items:TEXT}},required:["key","operator"]};
const LabelSelector: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:LabelSelectorRequirement},matchLabels:{type:"map",others:TEXT}}};
const PodDisruptionBudgetSpec: Schema = {type:"map",fields:{maxUnavailable:INTEGER_OR_TEXT,minAvailable:INTEGER_OR_TEXT,selector:LabelSelector,unhealthyPodEvictionPolicy:TEXT}};
const PodDisruptionBudget: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PodDisruptionBudgetSpec,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  Eviction: {versions:{v1:{schema:Eviction}},merged:Eviction},
  PodDisruptionBudget: {versions:{v1:{schema:PodDisruptionBudget}},merged:PodDisruptionBudget},
};
