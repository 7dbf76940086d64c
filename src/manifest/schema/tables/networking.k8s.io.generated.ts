// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, INT32, INTEGER_OR_TEXT, KindSchemas, Schema, TEXT } from '../schema';
const ParentReference: Schema = {type:"map",fields:{group:TEXT,name:TEXT,namespace:TEXT,resource:TEXT},required:["name","resource"]};
const IPAddressSpec: Schema = {type:"map",fields:{parentRef:ParentReference},required:["parentRef"]};
const IPAddress: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:IPAddressSpec,status:ANY,sops:ANY}};
const ParentReference2: Schema = {type:"map",fields:{group:TEXT,name:TEXT,namespace:TEXT,resource:TEXT,uid:TEXT},spans:{"uid":{"removedIn":29}}};
const IPAddressSpec2: Schema = {type:"map",fields:{parentRef:ParentReference2}};
const IPAddress2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:IPAddressSpec2,status:ANY,sops:ANY}};
const TypedLocalObjectReference: Schema = {type:"map",fields:{apiGroup:TEXT,kind:TEXT,name:TEXT},required:["kind","name"]};
const ServiceBackendPort: Schema = {type:"map",fields:{name:TEXT,number:INT32}};
const IngressServiceBackend: Schema = {type:"map",fields:{name:TEXT,port:ServiceBackendPort},required:["name"]};
const IngressBackend: Schema = {type:"map",fields:{resource:TypedLocalObjectReference,service:IngressServiceBackend,serviceName:TEXT,servicePort:INTEGER_OR_TEXT},spans:{"serviceName":{"removedIn":22},"servicePort":{"removedIn":22}}};
const HTTPIngressPath: Schema = {type:"map",fields:{backend:IngressBackend,path:TEXT,pathType:TEXT},required:["backend","pathType"]};
const HTTPIngressRuleValue: Schema = {type:"map",fields:{paths:{type:"list",items:HTTPIngressPath}},required:["paths"]};
const IngressRule: Schema = {type:"map",fields:{host:TEXT,http:HTTPIngressRuleValue}};
const IngressTLS: Schema = {type:"map",fields:{hosts:{type:"list",items:TEXT},secretName:TEXT}};
const IngressSpec: Schema = {type:"map",fields:{defaultBackend:IngressBackend,ingressClassName:TEXT,rules:{type:"list",items:IngressRule},tls:{type:"list",items:IngressTLS},backend:IngressBackend},spans:{"backend":{"removedIn":22}}};
const Ingress: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:IngressSpec,status:ANY,sops:ANY}};
const IngressClassParametersReference: Schema = {type:"map",fields:{apiGroup:TEXT,kind:TEXT,name:TEXT,namespace:TEXT,scope:TEXT},required:["kind","name"]};
const IngressClassSpec: Schema = {type:"map",fields:{controller:TEXT,parameters:IngressClassParametersReference}};
const IngressClass: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:IngressClassSpec,status:ANY,sops:ANY}};
const NetworkPolicyPort: Schema = {type:"map",fields:{endPort:INT32,port:INTEGER_OR_TEXT,protocol:TEXT}};
const IPBlock: Schema = {type:"map",fields:{cidr:TEXT,except:{type:"list",items:TEXT}},required:["cidr"]};
const LabelSelectorRequirement: Schema = {type:"map",fields:{key:TEXT,operator:TEXT,values:{type:"list",items:TEXT}},required:["key","operator"]};
const LabelSelector: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:LabelSelectorRequirement},matchLabels:{type:"map",others:TEXT}}};
const NetworkPolicyPeer: Schema = {type:"map",fields:{ipBlock:IPBlock,namespaceSelector:LabelSelector,podSelector:LabelSelector}};
const NetworkPolicyEgressRule: Schema = {type:"map",fields:{ports:{type:"list",items:NetworkPolicyPort},to:{type:"list",items:NetworkPolicyPeer}}};
const NetworkPolicyIngressRule: Schema = {type:"map",fields:{from:{type:"list",items:NetworkPolicyPeer},ports:{type:"list",items:NetworkPolicyPort}}};
const NetworkPolicySpec: Schema = {type:"map",fields:{egress:{type:"list",items:NetworkPolicyEgressRule},ingress:{type:"list",items:NetworkPolicyIngressRule},podSelector:LabelSelector,policyTypes:{type:"list",items:TEXT}}};
const NetworkPolicy: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:NetworkPolicySpec,status:ANY,sops:ANY}};
const ServiceCIDRSpec: Schema = {type:"map",fields:{cidrs:{type:"list",items:TEXT}}};
const ServiceCIDR: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ServiceCIDRSpec,status:ANY,sops:ANY}};
const NodeSelectorTerm: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:LabelSelectorRequirement},matchFields:{type:"list",items:LabelSelectorRequirement}}};
const NodeSelector: Schema = {type:"map",fields:{nodeSelectorTerms:{type:"list",items:NodeSelectorTerm}},required:["nodeSelectorTerms"]};
const ClusterCIDRSpec: Schema = {type:"map",fields:{ipv4:TEXT,ipv6:TEXT,nodeSelector:NodeSelector,perNodeHostBits:INT32},required:["perNodeHostBits"]};
const ClusterCIDR: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ClusterCIDRSpec,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  IPAddress: {versions:{v1:{addedIn:33,schema:IPAddress},v1beta1:{addedIn:31,schema:IPAddress},v1alpha1:{removedIn:31,schema:IPAddress2}},merged:IPAddress},
  Ingress: {versions:{v1:{schema:Ingress}},merged:Ingress},
  IngressClass: {versions:{v1:{schema:IngressClass}},merged:IngressClass},
  NetworkPolicy: {versions:{v1:{schema:NetworkPolicy}},merged:NetworkPolicy},
  ServiceCIDR: {versions:{v1:{addedIn:33,schema:ServiceCIDR},v1beta1:{addedIn:31,schema:ServiceCIDR},v1alpha1:{addedIn:29,removedIn:31,schema:ServiceCIDR}},merged:ServiceCIDR},
  ClusterCIDR: {versions:{v1alpha1:{removedIn:29,schema:ClusterCIDR}},merged:ClusterCIDR},
};
