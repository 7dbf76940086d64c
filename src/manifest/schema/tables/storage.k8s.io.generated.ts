// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, INT32, INTEGER, KindSchemas, QUANTITY, Schema, TEXT } from '../schema';
const TokenRequest: Schema = {type:"map",fields:{audience:TEXT,expirationSeconds:INTEGER}};
const CSIDriverSpec: Schema = {type:"map",fields:{attachRequired:FLAG,fsGroupPolicy:TEXT,nodeAllocatableUpdatePeriodSeconds:INTEGER,podInfoOnMount:FLAG,preventPodSchedulingIfMissing:FLAG,requiresRepublish:FLAG,seLinuxMount:FLAG,serviceAccountTokenInSecrets:FLAG,storageCapacity:FLAG,tokenRequests:{type:"list",items:TokenRequest},volumeLifecycleModes:{type:"list",items:TEXT}},spans:{"nodeAllocatableUpdatePeriodSeconds":{"addedIn":33},"preventPodSchedulingIfMissing":{"addedIn":36},"serviceAccountTokenInSecrets":{"addedIn":35}}};
const CSIDriver: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:CSIDriverSpec,status:ANY,sops:ANY}};
const VolumeNodeResources: Schema = {type:"map",fields:{count:INT32}};
const CSINodeDriver: Schema = {type:"map",fields:{allocatable:VolumeNodeResources,name:TEXT,nodeID:TEXT,topologyKeys:{type:"list",items:TEXT}},required:["name","nodeID"]};
const CSINodeSpec: Schema = {type:"map",fields:{drivers:{type:"list",items:CSINodeDriver}}};
const CSINode: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:CSINodeSpec,status:ANY,sops:ANY}};
const LabelSelectorRequirement: Schema = {type:"map",fields:{key:TEXT,operator:TEXT,values:{type:"list",items:TEXT}},required:["key","operator"]};
const LabelSelector: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:LabelSelectorRequirement},matchLabels:{type:"map",others:TEXT}}};
const CSIStorageCapacity: Schema = {type:"map",fields:{apiVersion:ANY,capacity:QUANTITY,kind:ANY,maximumVolumeSize:QUANTITY,metadata:ANY,nodeTopology:LabelSelector,storageClassName:TEXT,status:ANY,sops:ANY},required:["storageClassName"]};
const TopologySelectorLabelRequirement: Schema = {type:"map",fields:{key:TEXT,values:{type:"list",items:TEXT}},required:["key","values"]};
const TopologySelectorTerm: Schema = {type:"map",fields:{matchLabelExpressions:{type:"list",items:TopologySelectorLabelRequirement}}};
const StorageClass: Schema = {type:"map",fields:{allowVolumeExpansion:FLAG,allowedTopologies:{type:"list",items:TopologySelectorTerm},apiVersion:ANY,kind:ANY,metadata:ANY,mountOptions:{type:"list",items:TEXT},parameters:{type:"map",others:TEXT},provisioner:TEXT,reclaimPolicy:TEXT,volumeBindingMode:TEXT,status:ANY,sops:ANY},required:["provisioner"]};
const AWSElasticBlockStoreVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,partition:INT32,readOnly:FLAG,volumeID:TEXT},required:["volumeID"]};
const AzureDiskVolumeSource: Schema = {type:"map",fields:{cachingMode:TEXT,diskName:TEXT,diskURI:TEXT,fsType:TEXT,kind:TEXT,readOnly:FLAG},required:["diskName","diskURI"]};
const AzureFilePersistentVolumeSource: Schema = {type:"map",fields:{readOnly:FLAG,secretName:TEXT,secretNamespace:TEXT,shareName:TEXT},required:["secretName","shareName"]};
const SecretReference: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT}};
const CephFSPersistentVolumeSource: Schema = {type:"map",fields:{monitors:{type:"list",items:TEXT},path:TEXT,readOnly:FLAG,secretFile:TEXT,secretRef:SecretReference,user:TEXT},required:["monitors"]};
const CinderPersistentVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,readOnly:FLAG,secretRef:SecretReference,volumeID:TEXT},required:["volumeID"]};
const ObjectReference: Schema = {type:"map",fields:{apiVersion:TEXT,fieldPath:TEXT,kind:TEXT,name:TEXT,namespace:TEXT,resourceVersion:TEXT,uid:TEXT}};
const CSIPersistentVolumeSource: Schema = {type:"map",fields:{controllerExpandSecretRef:SecretReference,controllerPublishSecretRef:SecretReference,driver:TEXT,fsType:TEXT,nodeExpandSecretRef:SecretReference,nodePublishSecretRef:SecretReference,nodeStageSecretRef:SecretReference,readOnly:FLAG,volumeAttributes:{type:"map",others:TEXT},volumeHandle:TEXT},required:["driver","volumeHandle"]};
const FCVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,lun:INT32,readOnly:FLAG,targetWWNs:{type:"list",items:TEXT},wwids:{type:"list",items:TEXT}}};
const FlexPersistentVolumeSource: Schema = {type:"map",fields:{driver:TEXT,fsType:TEXT,options:{type:"map",others:TEXT},readOnly:FLAG,secretRef:SecretReference},required:["driver"]};
const FlockerVolumeSource: Schema = {type:"map",fields:{datasetName:TEXT,datasetUUID:TEXT}};
const GCEPersistentDiskVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,partition:INT32,pdName:TEXT,readOnly:FLAG},required:["pdName"]};
const GlusterfsPersistentVolumeSource: Schema = {type:"map",fields:{endpoints:TEXT,endpointsNamespace:TEXT,path:TEXT,readOnly:FLAG},required:["endpoints","path"]};
const HostPathVolumeSource: Schema = {type:"map",fields:{path:TEXT,type:TEXT},required:["path"]};
const ISCSIPersistentVolumeSource: Schema = {type:"map",fields:{chapAuthDiscovery:FLAG,chapAuthSession:FLAG,fsType:TEXT,initiatorName:TEXT,iqn:TEXT,iscsiInterface:TEXT,lun:INT32,portals:{type:"list",items:TEXT},readOnly:FLAG,secretRef:SecretReference,targetPortal:TEXT},required:["iqn","targetPortal"]};
const LocalVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,path:TEXT},required:["path"]};
const NFSVolumeSource: Schema = {type:"map",fields:{path:TEXT,readOnly:FLAG,server:TEXT},required:["path","server"]};
const NodeSelectorTerm: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:LabelSelectorRequirement},matchFields:{type:"list",items:LabelSelectorRequirement}}};
const NodeSelector: Schema = {type:"map",fields:{nodeSelectorTerms:{type:"list",items:NodeSelectorTerm}},required:["nodeSelectorTerms"]};
const VolumeNodeAffinity: Schema = {type:"map",fields:{required:NodeSelector}};
const PhotonPersistentDiskVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,pdID:TEXT},required:["pdID"]};
const PortworxVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,readOnly:FLAG,volumeID:TEXT},required:["volumeID"]};
const QuobyteVolumeSource: Schema = {type:"map",fields:{group:TEXT,readOnly:FLAG,registry:TEXT,tenant:TEXT,user:TEXT,volume:TEXT},required:["registry","volume"]};
const RBDPersistentVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,image:TEXT,keyring:TEXT,monitors:{type:"list",items:TEXT},pool:TEXT,readOnly:FLAG,secretRef:SecretReference,user:TEXT},required:["image","monitors"]};
const ScaleIOPersistentVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,gateway:TEXT,protectionDomain:TEXT,readOnly:FLAG,secretRef:SecretReference,sslEnabled:FLAG,storageMode:TEXT,storagePool:TEXT,system:TEXT,volumeName:TEXT},required:["gateway","secretRef","system"]};
const StorageOSPersistentVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,readOnly:FLAG,secretRef:ObjectReference,volumeName:TEXT,volumeNamespace:TEXT}};
const VsphereVirtualDiskVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,storagePolicyID:TEXT,storagePolicyName:TEXT,volumePath:TEXT},required:["volumePath"]};
const PersistentVolumeSpec: Schema = {type:"map",fields:{accessModes:{type:"list",items:TEXT},awsElasticBlockStore:AWSElasticBlockStoreVolumeSource,azureDisk:AzureDiskVolumeSource,azureFile:AzureFilePersistentVolumeSource,capacity:{type:"map",others:QUANTITY},cephfs:CephFSPersistentVolumeSource,cinder:CinderPersistentVolumeSource,claimRef:ObjectReference,csi:CSIPersistentVolumeSource,fc:FCVolumeSource,flexVolume:FlexPersistentVolumeSource,flocker:FlockerVolumeSource,gcePersistentDisk:GCEPersistentDiskVolumeSource,glusterfs:GlusterfsPersistentVolumeSource,hostPath:HostPathVolumeSource,iscsi:ISCSIPersistentVolumeSource,local:LocalVolumeSource,mountOptions:{type:"list",items:TEXT},nfs:NFSVolumeSource,nodeAffinity:VolumeNodeAffinity,persistentVolumeReclaimPolicy:TEXT,photonPersistentDisk:PhotonPersistentDiskVolumeSource,portworxVolume:PortworxVolumeSource,quobyte:QuobyteVolumeSource,rbd:RBDPersistentVolumeSource,scaleIO:ScaleIOPersistentVolumeSource,storageClassName:TEXT,storageos:StorageOSPersistentVolumeSource,volumeAttributesClassName:TEXT,volumeMode:TEXT,vsphereVolume:VsphereVirtualDiskVolumeSource},spans:{"volumeAttributesClassName":{"addedIn":29}}};
const VolumeAttachmentSource: Schema = {type:"map",fields:{inlineVolumeSpec:PersistentVolumeSpec,persistentVolumeName:TEXT}};
const VolumeAttachmentSpec: Schema = {type:"map",fields:{attacher:TEXT,nodeName:TEXT,source:VolumeAttachmentSource},required:["attacher","nodeName","source"]};
const VolumeAttachment: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:VolumeAttachmentSpec,status:ANY,sops:ANY},required:["spec"]};
const VolumeAttributesClass: Schema = {type:"map",fields:{apiVersion:ANY,driverName:TEXT,kind:ANY,metadata:ANY,parameters:{type:"map",others:TEXT},status:ANY,sops:ANY},required:["driverName"]};
export const KINDS: Record<string, KindSchemas> = {
  CSIDriver: {versions:{v1:{schema:CSIDriver}},merged:CSIDriver},
  CSINode: {versions:{v1:{schema:CSINode}},merged:CSINode},
  CSIStorageCapacity: {versions:{v1:{schema:CSIStorageCapacity}},merged:CSIStorageCapacity},
  StorageClass: {versions:{v1:{schema:StorageClass}},merged:StorageClass},
  VolumeAttachment: {versions:{v1:{schema:VolumeAttachment}},merged:VolumeAttachment},
  VolumeAttributesClass: {versions:{v1:{addedIn:34,schema:VolumeAttributesClass},v1beta1:{addedIn:31,schema:VolumeAttributesClass},v1alpha1:{addedIn:29,removedIn:35,schema:VolumeAttributesClass}},merged:VolumeAttributesClass},
};
