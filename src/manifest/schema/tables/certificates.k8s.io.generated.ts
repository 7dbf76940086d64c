// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, INT32, KindSchemas, Schema, TEXT } from '../schema';
const CertificateSigningRequestSpec: Schema = {type:"map",fields:{expirationSeconds:INT32,extra:{type:"map",others:{type:"list",items:TEXT}},groups:{type:"list",items:TEXT},request:{type:"text",limits:{isBase64:true}},signerName:TEXT,uid:TEXT,usages:{type:"list",items:TEXT},username:TEXT},required:["request","signerName"]};
const CertificateSigningRequest: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:CertificateSigningRequestSpec,status:ANY,sops:ANY},required:["spec"]};
const ClusterTrustBundleSpec: Schema = {type:"map",fields:{signerName:TEXT,trustBundle:TEXT},required:["trustBundle"]};
const ClusterTrustBundle: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ClusterTrustBundleSpec,status:ANY,sops:ANY},required:["spec"]};
const PodCertificateRequestSpec: Schema = {type:"map",fields:{maxExpirationSeconds:INT32,nodeName:TEXT,nodeUID:TEXT,pkixPublicKey:{type:"text",limits:{isBase64:true}},podName:TEXT,podUID:TEXT,proofOfPossession:{type:"text",limits:{isBase64:true}},serviceAccountName:TEXT,serviceAccountUID:TEXT,signerName:TEXT,stubPKCS10Request:{type:"text",limits:{isBase64:true}},unverifiedUserAnnotations:{type:"map",others:TEXT}},required:["nodeName","nodeUID","podName","podUID","serviceAccountName","serviceAccountUID","signerName"],spans:{"stubPKCS10Request":{"addedIn":36}}};
const PodCertificateRequest: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PodCertificateRequestSpec,status:ANY,sops:ANY},required:["spec"]};
const PodCertificateRequestSpec2: Schema = {type:"map",fields:{maxExpirationSeconds:INT32,nodeName:TEXT,nodeUID:TEXT,pkixPublicKey:{type:"text",limits:{isBase64:true}},podName:TEXT,podUID:TEXT,proofOfPossession:{type:"text",limits:{isBase64:true}},serviceAccountName:TEXT,serviceAccountUID:TEXT,signerName:TEXT},required:["nodeName","nodeUID","pkixPublicKey","podName","podUID","proofOfPossession","serviceAccountName","serviceAccountUID","signerName"]};
const PodCertificateRequest2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PodCertificateRequestSpec2,status:ANY,sops:ANY},required:["spec"]};
export const KINDS: Record<string, KindSchemas> = {
  CertificateSigningRequest: {versions:{v1:{schema:CertificateSigningRequest}},merged:CertificateSigningRequest},
  ClusterTrustBundle: {versions:{v1beta1:{addedIn:33,schema:ClusterTrustBundle},v1alpha1:{schema:ClusterTrustBundle}},merged:ClusterTrustBundle},
  PodCertificateRequest: {versions:{v1beta1:{addedIn:35,schema:PodCertificateRequest},v1alpha1:{addedIn:34,removedIn:35,schema:PodCertificateRequest2}},merged:PodCertificateRequest},
};
