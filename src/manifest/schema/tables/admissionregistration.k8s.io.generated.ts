// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, INT32, KindSchemas, Schema, TEXT } from '../schema';
const MatchCondition: Schema = {type:"map",fields:{expression:TEXT,name:TEXT},required:["expression","name"]};
const NamedRuleWithOperations: Schema = {type:"map",fields:{apiGroups:{type:"list",items:TEXT},apiVersions:{type:"list",items:TEXT},operations:{type:"list",items:TEXT},resourceNames:{type:"list",items:TEXT},resources:{type:"list",items:TEXT},scope:TEXT}};
const LabelSelectorRequirement: Schema = {type:"map",fields:{key:TEXT,operator:TEXT,values:{type:"list",items:TEXT}},required:["key","operator"]};
const LabelSelector: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:LabelSelectorRequirement},matchLabels:{type:"map",others:TEXT}}};
const MatchResources: Schema = {type:"map",fields:{excludeResourceRules:{type:"list",items:NamedRuleWithOperations},matchPolicy:TEXT,namespaceSelector:LabelSelector,objectSelector:LabelSelector,resourceRules:{type:"list",items:NamedRuleWithOperations}}};
const ApplyConfiguration: Schema = {type:"map",fields:{expression:TEXT}};
const Mutation: Schema = {type:"map",fields:{applyConfiguration:ApplyConfiguration,jsonPatch:ApplyConfiguration,patchType:TEXT},required:["patchType"]};
const ParamKind: Schema = {type:"map",fields:{apiVersion:TEXT,kind:TEXT}};
const MutatingAdmissionPolicySpec: Schema = {type:"map",fields:{failurePolicy:TEXT,matchConditions:{type:"list",items:MatchCondition},matchConstraints:MatchResources,mutations:{type:"list",items:Mutation},paramKind:ParamKind,reinvocationPolicy:TEXT,variables:{type:"list",items:MatchCondition}}};
const MutatingAdmissionPolicy: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:MutatingAdmissionPolicySpec,status:ANY,sops:ANY}};
const ParamRef: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT,parameterNotFoundAction:TEXT,selector:LabelSelector}};
const MutatingAdmissionPolicyBindingSpec: Schema = {type:"map",fields:{matchResources:MatchResources,paramRef:ParamRef,policyName:TEXT}};
const MutatingAdmissionPolicyBinding: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:MutatingAdmissionPolicyBindingSpec,status:ANY,sops:ANY}};
const ServiceReference: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT,path:TEXT,port:INT32},required:["name","namespace"]};
const WebhookClientConfig: Schema = {type:"map",fields:{caBundle:{type:"text",limits:{isBase64:true}},service:ServiceReference,url:TEXT}};
const RuleWithOperations: Schema = {type:"map",fields:{apiGroups:{type:"list",items:TEXT},apiVersions:{type:"list",items:TEXT},operations:{type:"list",items:TEXT},resources:{type:"list",items:TEXT},scope:TEXT}};
const MutatingWebhook: Schema = {type:"map",fields:{admissionReviewVersions:{type:"list",items:TEXT},clientConfig:WebhookClientConfig,failurePolicy:TEXT,matchConditions:{type:"list",items:MatchCondition},matchPolicy:TEXT,name:TEXT,namespaceSelector:LabelSelector,objectSelector:LabelSelector,reinvocationPolicy:TEXT,rules:{type:"list",items:RuleWithOperations},sideEffects:TEXT,timeoutSeconds:INT32},required:["admissionReviewVersions","clientConfig","name","sideEffects"]};
const MutatingWebhookConfiguration: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,webhooks:{type:"list",items:MutatingWebhook},status:ANY,sops:ANY}};
const AuditAnnotation: Schema = {type:"map",fields:{key:TEXT,valueExpression:TEXT},required:["key","valueExpression"]};
const Validation: Schema = {type:"map",fields:{expression:TEXT,message:TEXT,messageExpression:TEXT,reason:TEXT},required:["expression"]};
const ValidatingAdmissionPolicySpec: Schema = {type:"map",fields:{auditAnnotations:{type:"list",items:AuditAnnotation},failurePolicy:TEXT,matchConditions:{type:"list",items:MatchCondition},matchConstraints:MatchResources,paramKind:ParamKind,validations:{type:"list",items:Validation},variables:{type:"list",items:MatchCondition}}};
const ValidatingAdmissionPolicy: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ValidatingAdmissionPolicySpec,status:ANY,sops:ANY}};
const ValidatingAdmissionPolicyBindingSpec: Schema = {type:"map",fields:{matchResources:MatchResources,paramRef:ParamRef,policyName:TEXT,validationActions:{type:"list",items:TEXT}}};
const ValidatingAdmissionPolicyBinding: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ValidatingAdmissionPolicyBindingSpec,status:ANY,sops:ANY}};
const ValidatingWebhook: Schema = {type:"map",fields:{admissionReviewVersions:{type:"list",items:TEXT},clientConfig:WebhookClientConfig,failurePolicy:TEXT,matchConditions:{type:"list",items:MatchCondition},matchPolicy:TEXT,name:TEXT,namespaceSelector:LabelSelector,objectSelector:LabelSelector,rules:{type:"list",items:RuleWithOperations},sideEffects:TEXT,timeoutSeconds:INT32},required:["admissionReviewVersions","clientConfig","name","sideEffects"]};
const ValidatingWebhookConfiguration: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,webhooks:{type:"list",items:ValidatingWebhook},status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  MutatingAdmissionPolicy: {versions:{v1:{addedIn:36,schema:MutatingAdmissionPolicy},v1beta1:{addedIn:34,schema:MutatingAdmissionPolicy},v1alpha1:{addedIn:32,schema:MutatingAdmissionPolicy}},merged:MutatingAdmissionPolicy},
  MutatingAdmissionPolicyBinding: {versions:{v1:{addedIn:36,schema:MutatingAdmissionPolicyBinding},v1beta1:{addedIn:34,schema:MutatingAdmissionPolicyBinding},v1alpha1:{addedIn:32,schema:MutatingAdmissionPolicyBinding}},merged:MutatingAdmissionPolicyBinding},
  MutatingWebhookConfiguration: {versions:{v1:{schema:MutatingWebhookConfiguration}},merged:MutatingWebhookConfiguration},
  ValidatingAdmissionPolicy: {versions:{v1:{addedIn:30,schema:ValidatingAdmissionPolicy},v1beta1:{removedIn:34,schema:ValidatingAdmissionPolicy},v1alpha1:{removedIn:32,schema:ValidatingAdmissionPolicy}},merged:ValidatingAdmissionPolicy},
  ValidatingAdmissionPolicyBinding: {versions:{v1:{addedIn:30,schema:ValidatingAdmissionPolicyBinding},v1beta1:{removedIn:34,schema:ValidatingAdmissionPolicyBinding},v1alpha1:{removedIn:32,schema:ValidatingAdmissionPolicyBinding}},merged:ValidatingAdmissionPolicyBinding},
  ValidatingWebhookConfiguration: {versions:{v1:{schema:ValidatingWebhookConfiguration}},merged:ValidatingWebhookConfiguration},
};
