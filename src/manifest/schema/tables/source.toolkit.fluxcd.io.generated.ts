// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, KindSchemas, Schema, TEXT } from '../schema';
const HelmRepositorySpecAccessFromNamespaceSelectors: Schema = {type:"map",fields:{matchLabels:{type:"map",others:TEXT}}};
const HelmRepositorySpecAccessFrom: Schema = {type:"map",fields:{namespaceSelectors:{type:"list",items:HelmRepositorySpecAccessFromNamespaceSelectors}},required:["namespaceSelectors"]};
const HelmRepositorySpecCertSecretRef: Schema = {type:"map",fields:{name:TEXT},required:["name"]};
const HelmRepositorySpec: Schema = {type:"map",fields:{accessFrom:HelmRepositorySpecAccessFrom,certSecretRef:HelmRepositorySpecCertSecretRef,insecure:FLAG,interval:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$/}},passCredentials:FLAG,provider:{type:"text",limits:{allowed:["generic","aws","azure","gcp"]}},secretRef:HelmRepositorySpecCertSecretRef,suspend:FLAG,timeout:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m))+$/}},type:{type:"text",limits:{allowed:["default","oci"]}},url:{type:"text",limits:{pattern:/^(http|https|oci):\/\/.*$/}}},required:["url"]};
const HelmRepository: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:HelmRepositorySpec,status:ANY,sops:ANY}};
const OCIRepositorySpecLayerSelector: Schema = {type:"map",fields:{mediaType:TEXT,operation:{type:"text",limits:{allowed:["extract","copy"]}}}};
const OCIRepositorySpecRef: Schema = {type:"map",fields:{digest:TEXT,semver:TEXT,semverFilter:TEXT,tag:TEXT}};
const OCIRepositorySpecVerifyMatchOIDCIdentity: Schema = {type:"map",fields:{issuer:TEXT,subject:TEXT},required:["issuer","subject"]};
const OCIRepositorySpecVerify: Schema = {type:"map",fields:{matchOIDCIdentity:{type:"list",items:OCIRepositorySpecVerifyMatchOIDCIdentity},provider:{type:"text",limits:{allowed:["cosign","notation"]}},secretRef:HelmRepositorySpecCertSecretRef,trustedRootSecretRef:HelmRepositorySpecCertSecretRef}};
const OCIRepositorySpec: Schema = {type:"map",fields:{certSecretRef:HelmRepositorySpecCertSecretRef,ignore:TEXT,insecure:FLAG,interval:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$/}},layerSelector:OCIRepositorySpecLayerSelector,provider:{type:"text",limits:{allowed:["generic","aws","azure","gcp"]}},proxySecretRef:HelmRepositorySpecCertSecretRef,ref:OCIRepositorySpecRef,secretRef:HelmRepositorySpecCertSecretRef,serviceAccountName:TEXT,suspend:FLAG,timeout:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m))+$/}},url:{type:"text",limits:{pattern:/^oci:\/\/.*$/}},verify:OCIRepositorySpecVerify},required:["interval","url"]};
const OCIRepository: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:OCIRepositorySpec,status:ANY,sops:ANY}};
const GitRepositorySpecInclude: Schema = {type:"map",fields:{fromPath:TEXT,repository:HelmRepositorySpecCertSecretRef,toPath:TEXT},required:["repository"]};
const GitRepositorySpecRef: Schema = {type:"map",fields:{branch:TEXT,commit:TEXT,name:TEXT,semver:TEXT,tag:TEXT}};
const GitRepositorySpecVerify: Schema = {type:"map",fields:{mode:{type:"text",limits:{allowed:["head","HEAD","Tag","TagAndHEAD"]}},secretRef:HelmRepositorySpecCertSecretRef},required:["secretRef"]};
const GitRepositorySpec: Schema = {type:"map",fields:{ignore:TEXT,include:{type:"list",items:GitRepositorySpecInclude},interval:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$/}},provider:{type:"text",limits:{allowed:["generic","aws","azure","github"]}},proxySecretRef:HelmRepositorySpecCertSecretRef,recurseSubmodules:FLAG,ref:GitRepositorySpecRef,secretRef:HelmRepositorySpecCertSecretRef,serviceAccountName:TEXT,sparseCheckout:{type:"list",items:TEXT},suspend:FLAG,timeout:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m))+$/}},url:{type:"text",limits:{pattern:/^(http|https|ssh):\/\/.*$/}},verify:GitRepositorySpecVerify},required:["interval","url"]};
const GitRepository: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:GitRepositorySpec,status:ANY,sops:ANY}};
const BucketSpecSts: Schema = {type:"map",fields:{certSecretRef:HelmRepositorySpecCertSecretRef,endpoint:{type:"text",limits:{pattern:/^(http|https):\/\/.*$/}},provider:{type:"text",limits:{allowed:["aws","ldap"]}},secretRef:HelmRepositorySpecCertSecretRef},required:["endpoint","provider"]};
const BucketSpec: Schema = {type:"map",fields:{bucketName:TEXT,certSecretRef:HelmRepositorySpecCertSecretRef,endpoint:TEXT,ignore:TEXT,insecure:FLAG,interval:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$/}},prefix:TEXT,provider:{type:"text",limits:{allowed:["generic","aws","gcp","azure"]}},proxySecretRef:HelmRepositorySpecCertSecretRef,region:TEXT,secretRef:HelmRepositorySpecCertSecretRef,serviceAccountName:TEXT,sts:BucketSpecSts,suspend:FLAG,timeout:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m))+$/}}},required:["bucketName","endpoint","interval"]};
const Bucket: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:BucketSpec,status:ANY,sops:ANY}};
const HelmChartSpecSourceRef: Schema = {type:"map",fields:{apiVersion:TEXT,kind:{type:"text",limits:{allowed:["HelmRepository","GitRepository","Bucket"]}},name:TEXT},required:["kind","name"]};
const HelmChartSpecVerify: Schema = {type:"map",fields:{matchOIDCIdentity:{type:"list",items:OCIRepositorySpecVerifyMatchOIDCIdentity},provider:{type:"text",limits:{allowed:["cosign","notation"]}},secretRef:HelmRepositorySpecCertSecretRef}};
const HelmChartSpec: Schema = {type:"map",fields:{chart:TEXT,ignoreMissingValuesFiles:FLAG,interval:{type:"text",limits:{pattern:/^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$/}},reconcileStrategy:{type:"text",limits:{allowed:["ChartVersion","Revision"]}},sourceRef:HelmChartSpecSourceRef,suspend:FLAG,valuesFiles:{type:"list",items:TEXT},verify:HelmChartSpecVerify,version:TEXT},required:["chart","interval","sourceRef"]};
const HelmChart: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:HelmChartSpec,status:ANY,sops:ANY}};
const ExternalArtifactSpecSourceRef: Schema = {type:"map",fields:{apiVersion:TEXT,kind:TEXT,name:TEXT,namespace:TEXT},required:["kind","name"]};
const ExternalArtifactSpec: Schema = {type:"map",fields:{sourceRef:ExternalArtifactSpecSourceRef}};
const ExternalArtifact: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ExternalArtifactSpec,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  HelmRepository: {versions:{v1:{schema:HelmRepository}},merged:HelmRepository},
  OCIRepository: {versions:{v1:{schema:OCIRepository}},merged:OCIRepository},
  GitRepository: {versions:{v1:{schema:GitRepository}},merged:GitRepository},
  Bucket: {versions:{v1:{schema:Bucket}},merged:Bucket},
  HelmChart: {versions:{v1:{schema:HelmChart}},merged:HelmChart},
  ExternalArtifact: {versions:{v1:{schema:ExternalArtifact}},merged:ExternalArtifact},
};
