// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, INT32, KindSchemas, Schema, TEXT } from '../schema';
const PriorityClass: Schema = {type:"map",fields:{apiVersion:ANY,description:TEXT,globalDefault:FLAG,kind:ANY,metadata:ANY,preemptionPolicy:TEXT,value:INT32,status:ANY,sops:ANY}};
const WorkloadPodGroupTemplateReference: Schema = {type:"map",fields:{podGroupTemplateName:TEXT,workloadName:TEXT},required:["podGroupTemplateName","workloadName"]};
const PodGroupTemplateReference: Schema = {type:"map",fields:{workload:WorkloadPodGroupTemplateReference}};
const PodGroupResourceClaim: Schema = {type:"map",fields:{name:TEXT,resourceClaimName:TEXT,resourceClaimTemplateName:TEXT},required:["name"]};
const TopologyConstraint: Schema = {type:"map",fields:{key:TEXT},required:["key"]};
const PodGroupSchedulingConstraints: Schema = {type:"map",fields:{topology:{type:"list",items:TopologyConstraint}}};
const GangSchedulingPolicy: Schema = {type:"map",fields:{minCount:INT32},required:["minCount"]};
const PodGroupSchedulingPolicy: Schema = {type:"map",fields:{basic:{type:"map"},gang:GangSchedulingPolicy}};
const PodGroupSpec: Schema = {type:"map",fields:{disruptionMode:TEXT,podGroupTemplateRef:PodGroupTemplateReference,priority:INT32,priorityClassName:TEXT,resourceClaims:{type:"list",items:PodGroupResourceClaim},schedulingConstraints:PodGroupSchedulingConstraints,schedulingPolicy:PodGroupSchedulingPolicy},required:["schedulingPolicy"]};
const PodGroup: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PodGroupSpec,status:ANY,sops:ANY},required:["spec"]};
const TypedLocalObjectReference: Schema = {type:"map",fields:{apiGroup:TEXT,kind:TEXT,name:TEXT},required:["kind","name"]};
const PodGroupTemplate: Schema = {type:"map",fields:{disruptionMode:TEXT,name:TEXT,priority:INT32,priorityClassName:TEXT,resourceClaims:{type:"list",items:PodGroupResourceClaim},schedulingConstraints:PodGroupSchedulingConstraints,schedulingPolicy:PodGroupSchedulingPolicy},required:["name","schedulingPolicy"]};
const WorkloadSpec: Schema = {type:"map",fields:{controllerRef:TypedLocalObjectReference,podGroupTemplates:{type:"list",items:PodGroupTemplate}},required:["podGroupTemplates"]};
const Workload: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:WorkloadSpec,status:ANY,sops:ANY},required:["spec"]};
const PodGroup2: Schema = {type:"map",fields:{name:TEXT,policy:PodGroupSchedulingPolicy},required:["name","policy"]};
const WorkloadSpec2: Schema = {type:"map",fields:{controllerRef:TypedLocalObjectReference,podGroups:{type:"list",items:PodGroup2}},required:["podGroups"]};
const Workload2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:WorkloadSpec2,status:ANY,sops:ANY},required:["spec"]};
export const KINDS: Record<string, KindSchemas> = {
  PriorityClass: {versions:{v1:{schema:PriorityClass}},merged:PriorityClass},
  PodGroup: {versions:{v1alpha2:{addedIn:36,schema:PodGroup}},merged:PodGroup},
  Workload: {versions:{v1alpha2:{addedIn:36,schema:Workload},v1alpha1:{addedIn:35,removedIn:36,schema:Workload2}},merged:Workload},
};
