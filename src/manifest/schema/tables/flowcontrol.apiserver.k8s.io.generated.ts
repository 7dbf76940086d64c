// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, INT32, KindSchemas, Schema, TEXT } from '../schema';
const FlowDistinguisherMethod: Schema = {type:"map",fields:{type:TEXT},required:["type"]};
const PriorityLevelConfigurationReference: Schema = {type:"map",fields:{name:TEXT},required:["name"]};
const NonResourcePolicyRule: Schema = {type:"map",fields:{nonResourceURLs:{type:"list",items:TEXT},verbs:{type:"list",items:TEXT}},required:["nonResourceURLs","verbs"]};
const ResourcePolicyRule: Schema = {type:"map",fields:{apiGroups:{type:"list",items:TEXT},clusterScope:FLAG,namespaces:{type:"list",items:TEXT},resources:{type:"list",items:TEXT},verbs:{type:"list",items:TEXT}},required:["apiGroups","resources","verbs"]};
const ServiceAccountSubject: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT},required:["name","namespace"]};
const Subject: Schema = {type:"map",fields:{group:PriorityLevelConfigurationReference,kind:TEXT,serviceAccount:ServiceAccountSubject,user:PriorityLevelConfigurationReference},required:["kind"]};
const PolicyRulesWithSubjects: Schema = {type:"map",fields:{nonResourceRules:{type:"list",items:NonResourcePolicyRule},resourceRules:{type:"list",items:ResourcePolicyRule},subjects:{type:"list",items:Subject}},required:["subjects"]};
const FlowSchemaSpec: Schema = {type:"map",fields:{distinguisherMethod:FlowDistinguisherMethod,matchingPrecedence:INT32,priorityLevelConfiguration:PriorityLevelConfigurationReference,rules:{type:"list",items:PolicyRulesWithSubjects}},required:["priorityLevelConfiguration"]};
const FlowSchema: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:FlowSchemaSpec,status:ANY,sops:ANY}};
const ExemptPriorityLevelConfiguration: Schema = {type:"map",fields:{lendablePercent:INT32,nominalConcurrencyShares:INT32}};
const QueuingConfiguration: Schema = {type:"map",fields:{handSize:INT32,queueLengthLimit:INT32,queues:INT32}};
const LimitResponse: Schema = {type:"map",fields:{queuing:QueuingConfiguration,type:TEXT},required:["type"]};
const LimitedPriorityLevelConfiguration: Schema = {type:"map",fields:{borrowingLimitPercent:INT32,lendablePercent:INT32,limitResponse:LimitResponse,nominalConcurrencyShares:INT32}};
const PriorityLevelConfigurationSpec: Schema = {type:"map",fields:{exempt:ExemptPriorityLevelConfiguration,limited:LimitedPriorityLevelConfiguration,type:TEXT},required:["type"]};
const PriorityLevelConfiguration: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PriorityLevelConfigurationSpec,status:ANY,sops:ANY}};
const LimitedPriorityLevelConfiguration2: Schema = {type:"map",fields:{assuredConcurrencyShares:INT32,borrowingLimitPercent:INT32,lendablePercent:INT32,limitResponse:LimitResponse}};
const PriorityLevelConfigurationSpec2: Schema = {type:"map",fields:{exempt:ExemptPriorityLevelConfiguration,limited:LimitedPriorityLevelConfiguration2,type:TEXT},required:["type"]};
const PriorityLevelConfiguration2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PriorityLevelConfigurationSpec2,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  FlowSchema: {versions:{v1:{addedIn:29,schema:FlowSchema},v1beta3:{removedIn:32,schema:FlowSchema},v1beta2:{removedIn:29,schema:FlowSchema}},merged:FlowSchema},
  PriorityLevelConfiguration: {versions:{v1:{addedIn:29,schema:PriorityLevelConfiguration},v1beta3:{removedIn:32,schema:PriorityLevelConfiguration},v1beta2:{removedIn:29,schema:PriorityLevelConfiguration2}},merged:PriorityLevelConfiguration},
};
