// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, KindSchemas, Schema, TEXT } from '../schema';
const KustomizationSpecCommonMetadata: Schema = {type:"map",fields:{annotations:{type:"map",others:TEXT},labels:{type:"map",others:TEXT}}};
const KustomizationSpecDecryptionSecretRef: Schema = {type:"map",fields:{name:TEXT},required:["name"]};
const KustomizationSpecDecryption: Schema = {type:"map",fields:{provider:{type:"text",limits:{allowed:["sops"]}},secretRef:KustomizationSpecDecryptionSecretRef,serviceAccountName:TEXT},required:["provider"]};
const KustomizationSpecDependsOn: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT,readyExpr:TEXT},required:["name"]};
const KustomizationSpecHealthCheckExprs: Schema = {type:"map",fields:{apiVersion:TEXT,current:TEXT,failed:TEXT,inProgress:TEXT,kind:TEXT},required:["apiVersion","current"]};
const KustomizationSpecHealthChecks: Schema = {type:"map",fields:{apiVersion:TEXT,kind:TEXT,name:TEXT,namespace:TEXT},required:["kind","name"]};
const KustomizationSpecIgnoreTarget: Schema = {type:"map",fields:{annotationSelector:TEXT,group:TEXT,kind:TEXT,labelSelector:TEXT,name:TEXT,namespace:TEXT,version:TEXT}};
const KustomizationSpecIgnore: Schema = {type:"map",fields:{paths:{type:"list",items:TEXT},target:KustomizationSpecIgnoreTarget},required:["paths"]};
const KustomizationSpecImages: Schema = {type:"map",fields:{digest:TEXT,name:TEXT,newName:TEXT,newTag:TEXT},required:["name"]};
const KustomizationSpecKubeConfigSecretRef: Schema = {type:"map",fields:{key:TEXT,name:TEXT},required:["name"]};
const KustomizationSpecKubeConfig: Schema = {type:"map",fields:{configMapRef:KustomizationSpecDecryptionSecretRef,secretRef:KustomizationSpecKubeConfigSecretRef}};
const KustomizationSpecPatches: Schema = {type:"map",fields:{patch:TEXT,target:KustomizationSpecIgnoreTarget},required:["patch"]};
const KustomizationSpecPostBuildSubstituteFrom: Schema = {type:"map",fields:{kind:{type:"text",limits:{allowed:["Secret","ConfigMap"]}},name:{type:"text",limits:{minSize:1,maxSize:253}},optional:FLAG},required:["kind","name"]};
const KustomizationSpecPostBuild: Schema = {type:"map",fields:{substitute:{type:"map",others:TEXT},substituteFrom:{type:"list",items:KustomizationSpecPostBuildSubstituteFrom},substituteStrategy:{type:"text",limits:{allowed:["WithVariables","Always"]}}}};
const KustomizationSpecSourceRef: Schema = {type:"map",fields:{apiVersion:TEXT,kind:{type:"text",limits:{allowed:["OCIRepository","GitRepository","Bucket","ExternalArtifact"]}},name:TEXT,namespace:TEXT},required:["kind","name"]};
const KustomizationSpec: Schema = {type:"map",fields:{buildMetadata:{type:"list",items:{type:"text",limits:{allowed:["originAnnotations","transformerAnnotations"]}}},commonMetadata:KustomizationSpecCommonMetadata,components:{type:"list",items:TEXT},decryption:KustomizationSpecDecryption,deletionPolicy:{type:"text",limits:{allowed:["MirrorPrune","Delete","WaitForTermination","Orphan"]}},dependsOn:{type:"list",items:KustomizationSpecDependsOn},force:FLAG,healthCheckExprs:{type:"list",items:KustomizationSpecHealthCheckExprs},healthChecks:{type:"list",items:KustomizationSpecHealthChecks},ignore:{type:"list",items:KustomizationSpecIgnore},ignoreMissingComponents:FLAG,images:{type:"list",items:KustomizationSpecImages},interval:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$/}},kubeConfig:KustomizationSpecKubeConfig,namePrefix:{type:"text",limits:{minSize:1,maxSize:200}},nameSuffix:{type:"text",limits:{minSize:1,maxSize:200}},patches:{type:"list",items:KustomizationSpecPatches},path:TEXT,postBuild:KustomizationSpecPostBuild,prune:FLAG,retryInterval:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$/}},serviceAccountName:TEXT,sourceRef:KustomizationSpecSourceRef,suspend:FLAG,targetNamespace:{type:"text",limits:{minSize:1,maxSize:63}},timeout:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$/}},wait:FLAG},required:["interval","prune","sourceRef"]};
const Kustomization: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:KustomizationSpec,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  Kustomization: {versions:{v1:{schema:Kustomization}},merged:Kustomization},
};
