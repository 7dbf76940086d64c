// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, ANY_MAP, FLAG, INT32, INTEGER, INTEGER_OR_TEXT, KindSchemas, QUANTITY, Schema, TEXT } from '../schema';
const ObjectReference: Schema = {type:"map",fields:{apiVersion:TEXT,fieldPath:TEXT,kind:TEXT,name:TEXT,namespace:TEXT,resourceVersion:TEXT,uid:TEXT}};
const Binding: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,target:ObjectReference,status:ANY,sops:ANY},required:["target"]};
const ComponentCondition: Schema = {type:"map",fields:{error:TEXT,message:TEXT,status:TEXT,type:TEXT},required:["status","type"]};
const ComponentStatus: Schema = {type:"map",fields:{apiVersion:ANY,conditions:{type:"list",items:ComponentCondition},kind:ANY,metadata:ANY,status:ANY,sops:ANY}};
const ConfigMap: Schema = {type:"map",fields:{apiVersion:ANY,binaryData:{type:"map",others:{type:"text",limits:{isBase64:true}}},data:{type:"map",others:TEXT},immutable:FLAG,kind:ANY,metadata:ANY,status:ANY,sops:ANY}};
const EndpointAddress: Schema = {type:"map",fields:{hostname:TEXT,ip:TEXT,nodeName:TEXT,targetRef:ObjectReference},required:["ip"]};
const EndpointPort: Schema = {type:"map",fields:{appProtocol:TEXT,name:TEXT,port:INT32,protocol:TEXT},required:["port"]};
const EndpointSubset: Schema = {type:"map",fields:{addresses:{type:"list",items:EndpointAddress},notReadyAddresses:{type:"list",items:EndpointAddress},ports:{type:"list",items:EndpointPort}}};
const Endpoints: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,subsets:{type:"list",items:EndpointSubset},status:ANY,sops:ANY}};
const EventSeries: Schema = {type:"map",fields:{count:INT32,lastObservedTime:TEXT}};
const EventSource: Schema = {type:"map",fields:{component:TEXT,host:TEXT}};
const Event: Schema = {type:"map",fields:{action:TEXT,apiVersion:ANY,count:INT32,eventTime:TEXT,firstTimestamp:TEXT,involvedObject:ObjectReference,kind:ANY,lastTimestamp:TEXT,message:TEXT,metadata:ANY,reason:TEXT,related:ObjectReference,reportingComponent:TEXT,reportingInstance:TEXT,series:EventSeries,source:EventSource,type:TEXT,status:ANY,sops:ANY}};
const LimitRangeItem: Schema = {type:"map",fields:{default:{type:"map",others:QUANTITY},defaultRequest:{type:"map",others:QUANTITY},max:{type:"map",others:QUANTITY},maxLimitRequestRatio:{type:"map",others:QUANTITY},min:{type:"map",others:QUANTITY},type:TEXT},required:["type"]};
const LimitRangeSpec: Schema = {type:"map",fields:{limits:{type:"list",items:LimitRangeItem}}};
const LimitRange: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:LimitRangeSpec,status:ANY,sops:ANY}};
const NamespaceSpec: Schema = {type:"map",fields:{finalizers:{type:"list",items:TEXT}}};
const Namespace: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:NamespaceSpec,status:ANY,sops:ANY}};
const ConfigMapNodeConfigSource: Schema = {type:"map",fields:{kubeletConfigKey:TEXT,name:TEXT,namespace:TEXT,resourceVersion:TEXT,uid:TEXT},required:["kubeletConfigKey","name","namespace"]};
const NodeConfigSource: Schema = {type:"map",fields:{configMap:ConfigMapNodeConfigSource}};
const Taint: Schema = {type:"map",fields:{effect:TEXT,key:TEXT,timeAdded:TEXT,value:TEXT},required:["effect","key"]};
const NodeSpec: Schema = {type:"map",fields:{configSource:NodeConfigSource,externalID:TEXT,podCIDR:TEXT,podCIDRs:{type:"list",items:TEXT},providerID:TEXT,taints:{type:"list",items:Taint},unschedulable:FLAG}};
const Node: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:NodeSpec,status:ANY,sops:ANY}};
const AWSElasticBlockStoreVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,partition:INT32,readOnly:FLAG,volumeID:TEXT},required:["volumeID"]};
const AzureDiskVolumeSource: Schema = {type:"map",fields:{cachingMode:TEXT,diskName:TEXT,diskURI:TEXT,fsType:TEXT,kind:TEXT,readOnly:FLAG},required:["diskName","diskURI"]};
const AzureFilePersistentVolumeSource: Schema = {type:"map",fields:{readOnly:FLAG,secretName:TEXT,secretNamespace:TEXT,shareName:TEXT},required:["secretName","shareName"]};
const SecretReference: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT}};
const CephFSPersistentVolumeSource: Schema = {type:"map",fields:{monitors:{type:"list",items:TEXT},path:TEXT,readOnly:FLAG,secretFile:TEXT,secretRef:SecretReference,user:TEXT},required:["monitors"]};
const CinderPersistentVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,readOnly:FLAG,secretRef:SecretReference,volumeID:TEXT},required:["volumeID"]};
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
const NodeSelectorRequirement: Schema = {type:"map",fields:{key:TEXT,operator:TEXT,values:{type:"list",items:TEXT}},required:["key","operator"]};
const NodeSelectorTerm: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:NodeSelectorRequirement},matchFields:{type:"list",items:NodeSelectorRequirement}}};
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
const PersistentVolume: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PersistentVolumeSpec,status:ANY,sops:ANY}};
const TypedLocalObjectReference: Schema = {type:"map",fields:{apiGroup:TEXT,kind:TEXT,name:TEXT},required:["kind","name"]};
const TypedObjectReference: Schema = {type:"map",fields:{apiGroup:TEXT,kind:TEXT,name:TEXT,namespace:TEXT},required:["kind","name"]};
const ResourceClaim: Schema = {type:"map",fields:{name:TEXT,request:TEXT},required:["name"],spans:{"request":{"addedIn":31}}};
const VolumeResourceRequirements: Schema = {type:"map",fields:{limits:{type:"map",others:QUANTITY},requests:{type:"map",others:QUANTITY},claims:{type:"list",items:ResourceClaim}}};
const LabelSelector: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:NodeSelectorRequirement},matchLabels:{type:"map",others:TEXT}}};
const PersistentVolumeClaimSpec: Schema = {type:"map",fields:{accessModes:{type:"list",items:TEXT},dataSource:TypedLocalObjectReference,dataSourceRef:TypedObjectReference,resources:VolumeResourceRequirements,selector:LabelSelector,storageClassName:TEXT,volumeAttributesClassName:TEXT,volumeMode:TEXT,volumeName:TEXT},spans:{"volumeAttributesClassName":{"addedIn":29}}};
const PersistentVolumeClaim: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PersistentVolumeClaimSpec,status:ANY,sops:ANY}};
const PreferredSchedulingTerm: Schema = {type:"map",fields:{preference:NodeSelectorTerm,weight:INT32},required:["weight"]};
const NodeAffinity: Schema = {type:"map",fields:{preferredDuringSchedulingIgnoredDuringExecution:{type:"list",items:PreferredSchedulingTerm},requiredDuringSchedulingIgnoredDuringExecution:NodeSelector}};
const PodAffinityTerm: Schema = {type:"map",fields:{labelSelector:LabelSelector,matchLabelKeys:{type:"list",items:TEXT},mismatchLabelKeys:{type:"list",items:TEXT},namespaceSelector:LabelSelector,namespaces:{type:"list",items:TEXT},topologyKey:TEXT},required:["topologyKey"],spans:{"matchLabelKeys":{"addedIn":29},"mismatchLabelKeys":{"addedIn":29}}};
const WeightedPodAffinityTerm: Schema = {type:"map",fields:{podAffinityTerm:PodAffinityTerm,weight:INT32},required:["podAffinityTerm","weight"]};
const PodAffinity: Schema = {type:"map",fields:{preferredDuringSchedulingIgnoredDuringExecution:{type:"list",items:WeightedPodAffinityTerm},requiredDuringSchedulingIgnoredDuringExecution:{type:"list",items:PodAffinityTerm}}};
const Affinity: Schema = {type:"map",fields:{nodeAffinity:NodeAffinity,podAffinity:PodAffinity,podAntiAffinity:PodAffinity}};
const ConfigMapKeySelector: Schema = {type:"map",fields:{key:TEXT,name:TEXT,optional:FLAG},required:["key"]};
const ObjectFieldSelector: Schema = {type:"map",fields:{apiVersion:TEXT,fieldPath:TEXT},required:["fieldPath"]};
const FileKeySelector: Schema = {type:"map",fields:{key:TEXT,optional:FLAG,path:TEXT,volumeName:TEXT},required:["key","path","volumeName"]};
const ResourceFieldSelector: Schema = {type:"map",fields:{containerName:TEXT,divisor:QUANTITY,resource:TEXT},required:["resource"]};
const EnvVarSource: Schema = {type:"map",fields:{configMapKeyRef:ConfigMapKeySelector,fieldRef:ObjectFieldSelector,fileKeyRef:FileKeySelector,resourceFieldRef:ResourceFieldSelector,secretKeyRef:ConfigMapKeySelector},spans:{"fileKeyRef":{"addedIn":34}}};
const EnvVar: Schema = {type:"map",fields:{name:TEXT,value:TEXT,valueFrom:EnvVarSource},required:["name"]};
const ConfigMapEnvSource: Schema = {type:"map",fields:{name:TEXT,optional:FLAG}};
const EnvFromSource: Schema = {type:"map",fields:{configMapRef:ConfigMapEnvSource,prefix:TEXT,secretRef:ConfigMapEnvSource}};
const ExecAction: Schema = {type:"map",fields:{command:{type:"list",items:TEXT}}};
const HTTPHeader: Schema = {type:"map",fields:{name:TEXT,value:TEXT},required:["name"]};
const HTTPGetAction: Schema = {type:"map",fields:{host:TEXT,httpHeaders:{type:"list",items:HTTPHeader},path:TEXT,port:INTEGER_OR_TEXT,scheme:TEXT},required:["port"]};
const SleepAction: Schema = {type:"map",fields:{seconds:INTEGER}};
const TCPSocketAction: Schema = {type:"map",fields:{host:TEXT,port:INTEGER_OR_TEXT},required:["port"]};
const LifecycleHandler: Schema = {type:"map",fields:{exec:ExecAction,httpGet:HTTPGetAction,sleep:SleepAction,tcpSocket:TCPSocketAction},spans:{"sleep":{"addedIn":29}}};
const Lifecycle: Schema = {type:"map",fields:{postStart:LifecycleHandler,preStop:LifecycleHandler,stopSignal:TEXT},spans:{"stopSignal":{"addedIn":33}}};
const GRPCAction: Schema = {type:"map",fields:{port:INT32,service:TEXT},required:["port"]};
const Probe: Schema = {type:"map",fields:{exec:ExecAction,failureThreshold:INT32,grpc:GRPCAction,httpGet:HTTPGetAction,initialDelaySeconds:INT32,periodSeconds:INT32,successThreshold:INT32,tcpSocket:TCPSocketAction,terminationGracePeriodSeconds:INTEGER,timeoutSeconds:INT32}};
const ContainerPort: Schema = {type:"map",fields:{containerPort:INT32,hostIP:TEXT,hostPort:INT32,name:TEXT,protocol:TEXT},required:["containerPort"]};
const ContainerResizePolicy: Schema = {type:"map",fields:{resourceName:TEXT,restartPolicy:TEXT},required:["resourceName","restartPolicy"]};
const ResourceRequirements: Schema = {type:"map",fields:{claims:{type:"list",items:ResourceClaim},limits:{type:"map",others:QUANTITY},requests:{type:"map",others:QUANTITY}}};
const ContainerRestartRuleOnExitCodes: Schema = {type:"map",fields:{operator:TEXT,values:{type:"list",items:INT32}},required:["operator"]};
const ContainerRestartRule: Schema = {type:"map",fields:{action:TEXT,exitCodes:ContainerRestartRuleOnExitCodes},required:["action"]};
const AppArmorProfile: Schema = {type:"map",fields:{localhostProfile:TEXT,type:TEXT},required:["type"]};
const Capabilities: Schema = {type:"map",fields:{add:{type:"list",items:TEXT},drop:{type:"list",items:TEXT}}};
const SELinuxOptions: Schema = {type:"map",fields:{level:TEXT,role:TEXT,type:TEXT,user:TEXT}};
const WindowsSecurityContextOptions: Schema = {type:"map",fields:{gmsaCredentialSpec:TEXT,gmsaCredentialSpecName:TEXT,hostProcess:FLAG,runAsUserName:TEXT}};
const SecurityContext: Schema = {type:"map",fields:{allowPrivilegeEscalation:FLAG,appArmorProfile:AppArmorProfile,capabilities:Capabilities,privileged:FLAG,procMount:TEXT,readOnlyRootFilesystem:FLAG,runAsGroup:INTEGER,runAsNonRoot:FLAG,runAsUser:INTEGER,seLinuxOptions:SELinuxOptions,seccompProfile:AppArmorProfile,windowsOptions:WindowsSecurityContextOptions},spans:{"appArmorProfile":{"addedIn":30}}};
const VolumeDevice: Schema = {type:"map",fields:{devicePath:TEXT,name:TEXT},required:["devicePath","name"]};
const VolumeMount: Schema = {type:"map",fields:{mountPath:TEXT,mountPropagation:TEXT,name:TEXT,readOnly:FLAG,recursiveReadOnly:TEXT,subPath:TEXT,subPathExpr:TEXT},required:["mountPath","name"],spans:{"recursiveReadOnly":{"addedIn":30}}};
const Container: Schema = {type:"map",fields:{args:{type:"list",items:TEXT},command:{type:"list",items:TEXT},env:{type:"list",items:EnvVar},envFrom:{type:"list",items:EnvFromSource},image:TEXT,imagePullPolicy:TEXT,lifecycle:Lifecycle,livenessProbe:Probe,name:TEXT,ports:{type:"list",items:ContainerPort},readinessProbe:Probe,resizePolicy:{type:"list",items:ContainerResizePolicy},resources:ResourceRequirements,restartPolicy:TEXT,restartPolicyRules:{type:"list",items:ContainerRestartRule},securityContext:SecurityContext,startupProbe:Probe,stdin:FLAG,stdinOnce:FLAG,terminationMessagePath:TEXT,terminationMessagePolicy:TEXT,tty:FLAG,volumeDevices:{type:"list",items:VolumeDevice},volumeMounts:{type:"list",items:VolumeMount},workingDir:TEXT},required:["name"],spans:{"restartPolicyRules":{"addedIn":34}}};
const PodDNSConfigOption: Schema = {type:"map",fields:{name:TEXT,value:TEXT}};
const PodDNSConfig: Schema = {type:"map",fields:{nameservers:{type:"list",items:TEXT},options:{type:"list",items:PodDNSConfigOption},searches:{type:"list",items:TEXT}}};
const EphemeralContainer: Schema = {type:"map",fields:{args:{type:"list",items:TEXT},command:{type:"list",items:TEXT},env:{type:"list",items:EnvVar},envFrom:{type:"list",items:EnvFromSource},image:TEXT,imagePullPolicy:TEXT,lifecycle:Lifecycle,livenessProbe:Probe,name:TEXT,ports:{type:"list",items:ContainerPort},readinessProbe:Probe,resizePolicy:{type:"list",items:ContainerResizePolicy},resources:ResourceRequirements,restartPolicy:TEXT,restartPolicyRules:{type:"list",items:ContainerRestartRule},securityContext:SecurityContext,startupProbe:Probe,stdin:FLAG,stdinOnce:FLAG,targetContainerName:TEXT,terminationMessagePath:TEXT,terminationMessagePolicy:TEXT,tty:FLAG,volumeDevices:{type:"list",items:VolumeDevice},volumeMounts:{type:"list",items:VolumeMount},workingDir:TEXT},required:["name"],spans:{"restartPolicyRules":{"addedIn":34}}};
const HostAlias: Schema = {type:"map",fields:{hostnames:{type:"list",items:TEXT},ip:TEXT}};
const LocalObjectReference: Schema = {type:"map",fields:{name:TEXT}};
const PodOS: Schema = {type:"map",fields:{name:TEXT},required:["name"]};
const PodReadinessGate: Schema = {type:"map",fields:{conditionType:TEXT},required:["conditionType"]};
const ClaimSource: Schema = {type:"map",fields:{resourceClaimName:TEXT,resourceClaimTemplateName:TEXT}};
const PodResourceClaim: Schema = {type:"map",fields:{name:TEXT,resourceClaimName:TEXT,resourceClaimTemplateName:TEXT,source:ClaimSource},required:["name"],spans:{"resourceClaimName":{"addedIn":31},"resourceClaimTemplateName":{"addedIn":31},"source":{"removedIn":31}}};
const PodSchedulingGroup: Schema = {type:"map",fields:{podGroupName:TEXT}};
const PodSecurityContext: Schema = {type:"map",fields:{appArmorProfile:AppArmorProfile,fsGroup:INTEGER,fsGroupChangePolicy:TEXT,runAsGroup:INTEGER,runAsNonRoot:FLAG,runAsUser:INTEGER,seLinuxChangePolicy:TEXT,seLinuxOptions:SELinuxOptions,seccompProfile:AppArmorProfile,supplementalGroups:{type:"list",items:INTEGER},supplementalGroupsPolicy:TEXT,sysctls:{type:"list",items:HTTPHeader},windowsOptions:WindowsSecurityContextOptions},spans:{"appArmorProfile":{"addedIn":30},"seLinuxChangePolicy":{"addedIn":32},"supplementalGroupsPolicy":{"addedIn":31}}};
const Toleration: Schema = {type:"map",fields:{effect:TEXT,key:TEXT,operator:TEXT,tolerationSeconds:INTEGER,value:TEXT}};
const TopologySpreadConstraint: Schema = {type:"map",fields:{labelSelector:LabelSelector,matchLabelKeys:{type:"list",items:TEXT},maxSkew:INT32,minDomains:INT32,nodeAffinityPolicy:TEXT,nodeTaintsPolicy:TEXT,topologyKey:TEXT,whenUnsatisfiable:TEXT},required:["maxSkew","topologyKey","whenUnsatisfiable"]};
const AzureFileVolumeSource: Schema = {type:"map",fields:{readOnly:FLAG,secretName:TEXT,shareName:TEXT},required:["secretName","shareName"]};
const CephFSVolumeSource: Schema = {type:"map",fields:{monitors:{type:"list",items:TEXT},path:TEXT,readOnly:FLAG,secretFile:TEXT,secretRef:LocalObjectReference,user:TEXT},required:["monitors"]};
const CinderVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,readOnly:FLAG,secretRef:LocalObjectReference,volumeID:TEXT},required:["volumeID"]};
const KeyToPath: Schema = {type:"map",fields:{key:TEXT,mode:INT32,path:TEXT},required:["key","path"]};
const ConfigMapVolumeSource: Schema = {type:"map",fields:{defaultMode:INT32,items:{type:"list",items:KeyToPath},name:TEXT,optional:FLAG}};
const CSIVolumeSource: Schema = {type:"map",fields:{driver:TEXT,fsType:TEXT,nodePublishSecretRef:LocalObjectReference,readOnly:FLAG,volumeAttributes:{type:"map",others:TEXT}},required:["driver"]};
const DownwardAPIVolumeFile: Schema = {type:"map",fields:{fieldRef:ObjectFieldSelector,mode:INT32,path:TEXT,resourceFieldRef:ResourceFieldSelector},required:["path"]};
const DownwardAPIVolumeSource: Schema = {type:"map",fields:{defaultMode:INT32,items:{type:"list",items:DownwardAPIVolumeFile}}};
const EmptyDirVolumeSource: Schema = {type:"map",fields:{medium:TEXT,sizeLimit:QUANTITY}};
const ManagedFieldsEntry: Schema = {type:"map",fields:{apiVersion:TEXT,fieldsType:TEXT,fieldsV1:ANY_MAP,manager:TEXT,operation:TEXT,subresource:TEXT,time:TEXT}};
const OwnerReference: Schema = {type:"map",fields:{apiVersion:TEXT,blockOwnerDeletion:FLAG,controller:FLAG,kind:TEXT,name:TEXT,uid:TEXT},required:["apiVersion","kind","name","uid"]};
const ObjectMeta: Schema = {type:"map",fields:{annotations:{type:"map",others:TEXT},creationTimestamp:TEXT,deletionGracePeriodSeconds:INTEGER,deletionTimestamp:TEXT,finalizers:{type:"list",items:TEXT},generateName:TEXT,generation:INTEGER,labels:{type:"map",others:TEXT},managedFields:{type:"list",items:ManagedFieldsEntry},name:TEXT,namespace:TEXT,ownerReferences:{type:"list",items:OwnerReference},resourceVersion:TEXT,selfLink:TEXT,uid:TEXT}};
const PersistentVolumeClaimTemplate: Schema = {type:"map",fields:{metadata:ObjectMeta,spec:PersistentVolumeClaimSpec},required:["spec"]};
const EphemeralVolumeSource: Schema = {type:"map",fields:{volumeClaimTemplate:PersistentVolumeClaimTemplate}};
const FlexVolumeSource: Schema = {type:"map",fields:{driver:TEXT,fsType:TEXT,options:{type:"map",others:TEXT},readOnly:FLAG,secretRef:LocalObjectReference},required:["driver"]};
const GitRepoVolumeSource: Schema = {type:"map",fields:{directory:TEXT,repository:TEXT,revision:TEXT},required:["repository"]};
const GlusterfsVolumeSource: Schema = {type:"map",fields:{endpoints:TEXT,path:TEXT,readOnly:FLAG},required:["endpoints","path"]};
const ImageVolumeSource: Schema = {type:"map",fields:{pullPolicy:TEXT,reference:TEXT}};
const ISCSIVolumeSource: Schema = {type:"map",fields:{chapAuthDiscovery:FLAG,chapAuthSession:FLAG,fsType:TEXT,initiatorName:TEXT,iqn:TEXT,iscsiInterface:TEXT,lun:INT32,portals:{type:"list",items:TEXT},readOnly:FLAG,secretRef:LocalObjectReference,targetPortal:TEXT},required:["iqn","targetPortal"]};
const PersistentVolumeClaimVolumeSource: Schema = {type:"map",fields:{claimName:TEXT,readOnly:FLAG},required:["claimName"]};
const ClusterTrustBundleProjection: Schema = {type:"map",fields:{labelSelector:LabelSelector,name:TEXT,optional:FLAG,path:TEXT,signerName:TEXT},required:["path"]};
const ConfigMapProjection: Schema = {type:"map",fields:{items:{type:"list",items:KeyToPath},name:TEXT,optional:FLAG}};
const DownwardAPIProjection: Schema = {type:"map",fields:{items:{type:"list",items:DownwardAPIVolumeFile}}};
const PodCertificateProjection: Schema = {type:"map",fields:{certificateChainPath:TEXT,credentialBundlePath:TEXT,keyPath:TEXT,keyType:TEXT,maxExpirationSeconds:INT32,signerName:TEXT,userAnnotations:{type:"map",others:TEXT}},required:["keyType","signerName"],spans:{"userAnnotations":{"addedIn":35}}};
const ServiceAccountTokenProjection: Schema = {type:"map",fields:{audience:TEXT,expirationSeconds:INTEGER,path:TEXT},required:["path"]};
const VolumeProjection: Schema = {type:"map",fields:{clusterTrustBundle:ClusterTrustBundleProjection,configMap:ConfigMapProjection,downwardAPI:DownwardAPIProjection,podCertificate:PodCertificateProjection,secret:ConfigMapProjection,serviceAccountToken:ServiceAccountTokenProjection},spans:{"clusterTrustBundle":{"addedIn":29},"podCertificate":{"addedIn":34}}};
const ProjectedVolumeSource: Schema = {type:"map",fields:{defaultMode:INT32,sources:{type:"list",items:VolumeProjection}}};
const RBDVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,image:TEXT,keyring:TEXT,monitors:{type:"list",items:TEXT},pool:TEXT,readOnly:FLAG,secretRef:LocalObjectReference,user:TEXT},required:["image","monitors"]};
const ScaleIOVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,gateway:TEXT,protectionDomain:TEXT,readOnly:FLAG,secretRef:LocalObjectReference,sslEnabled:FLAG,storageMode:TEXT,storagePool:TEXT,system:TEXT,volumeName:TEXT},required:["gateway","secretRef","system"]};
const SecretVolumeSource: Schema = {type:"map",fields:{defaultMode:INT32,items:{type:"list",items:KeyToPath},optional:FLAG,secretName:TEXT}};
const StorageOSVolumeSource: Schema = {type:"map",fields:{fsType:TEXT,readOnly:FLAG,secretRef:LocalObjectReference,volumeName:TEXT,volumeNamespace:TEXT}};
const Volume: Schema = {type:"map",fields:{awsElasticBlockStore:AWSElasticBlockStoreVolumeSource,azureDisk:AzureDiskVolumeSource,azureFile:AzureFileVolumeSource,cephfs:CephFSVolumeSource,cinder:CinderVolumeSource,configMap:ConfigMapVolumeSource,csi:CSIVolumeSource,downwardAPI:DownwardAPIVolumeSource,emptyDir:EmptyDirVolumeSource,ephemeral:EphemeralVolumeSource,fc:FCVolumeSource,flexVolume:FlexVolumeSource,flocker:FlockerVolumeSource,gcePersistentDisk:GCEPersistentDiskVolumeSource,gitRepo:GitRepoVolumeSource,glusterfs:GlusterfsVolumeSource,hostPath:HostPathVolumeSource,image:ImageVolumeSource,iscsi:ISCSIVolumeSource,name:TEXT,nfs:NFSVolumeSource,persistentVolumeClaim:PersistentVolumeClaimVolumeSource,photonPersistentDisk:PhotonPersistentDiskVolumeSource,portworxVolume:PortworxVolumeSource,projected:ProjectedVolumeSource,quobyte:QuobyteVolumeSource,rbd:RBDVolumeSource,scaleIO:ScaleIOVolumeSource,secret:SecretVolumeSource,storageos:StorageOSVolumeSource,vsphereVolume:VsphereVirtualDiskVolumeSource},required:["name"],spans:{"image":{"addedIn":31}}};
const WorkloadReference: Schema = {type:"map",fields:{name:TEXT,podGroup:TEXT,podGroupReplicaKey:TEXT},required:["name","podGroup"]};
const PodSpec: Schema = {type:"map",fields:{activeDeadlineSeconds:INTEGER,affinity:Affinity,automountServiceAccountToken:FLAG,containers:{type:"list",items:Container},dnsConfig:PodDNSConfig,dnsPolicy:TEXT,enableServiceLinks:FLAG,ephemeralContainers:{type:"list",items:EphemeralContainer},hostAliases:{type:"list",items:HostAlias},hostIPC:FLAG,hostNetwork:FLAG,hostPID:FLAG,hostUsers:FLAG,hostname:TEXT,hostnameOverride:TEXT,imagePullSecrets:{type:"list",items:LocalObjectReference},initContainers:{type:"list",items:Container},nodeName:TEXT,nodeSelector:{type:"map",others:TEXT},os:PodOS,overhead:{type:"map",others:QUANTITY},preemptionPolicy:TEXT,priority:INT32,priorityClassName:TEXT,readinessGates:{type:"list",items:PodReadinessGate},resourceClaims:{type:"list",items:PodResourceClaim},resources:ResourceRequirements,restartPolicy:TEXT,runtimeClassName:TEXT,schedulerName:TEXT,schedulingGates:{type:"list",items:PodOS},schedulingGroup:PodSchedulingGroup,securityContext:PodSecurityContext,serviceAccount:TEXT,serviceAccountName:TEXT,setHostnameAsFQDN:FLAG,shareProcessNamespace:FLAG,subdomain:TEXT,terminationGracePeriodSeconds:INTEGER,tolerations:{type:"list",items:Toleration},topologySpreadConstraints:{type:"list",items:TopologySpreadConstraint},volumes:{type:"list",items:Volume},workloadRef:WorkloadReference},required:["containers"],spans:{"hostnameOverride":{"addedIn":34},"resources":{"addedIn":32},"schedulingGroup":{"addedIn":36},"workloadRef":{"addedIn":35,"removedIn":36}}};
const Pod: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PodSpec,status:ANY,sops:ANY}};
const PodTemplateSpec: Schema = {type:"map",fields:{metadata:ObjectMeta,spec:PodSpec}};
const PodTemplate: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,template:PodTemplateSpec,status:ANY,sops:ANY}};
const ReplicationControllerSpec: Schema = {type:"map",fields:{minReadySeconds:INT32,replicas:INT32,selector:{type:"map",others:TEXT},template:PodTemplateSpec}};
const ReplicationController: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ReplicationControllerSpec,status:ANY,sops:ANY}};
const ScopedResourceSelectorRequirement: Schema = {type:"map",fields:{operator:TEXT,scopeName:TEXT,values:{type:"list",items:TEXT}},required:["operator","scopeName"]};
const ScopeSelector: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:ScopedResourceSelectorRequirement}}};
const ResourceQuotaSpec: Schema = {type:"map",fields:{hard:{type:"map",others:QUANTITY},scopeSelector:ScopeSelector,scopes:{type:"list",items:TEXT}}};
const ResourceQuota: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceQuotaSpec,status:ANY,sops:ANY}};
const Secret: Schema = {type:"map",fields:{apiVersion:ANY,data:{type:"map",others:{type:"text",limits:{isBase64:true}}},immutable:FLAG,kind:ANY,metadata:ANY,stringData:{type:"map",others:TEXT},type:TEXT,status:ANY,sops:ANY}};
const ServicePort: Schema = {type:"map",fields:{appProtocol:TEXT,name:TEXT,nodePort:INT32,port:INT32,protocol:TEXT,targetPort:INTEGER_OR_TEXT},required:["port"]};
const ClientIPConfig: Schema = {type:"map",fields:{timeoutSeconds:INT32}};
const SessionAffinityConfig: Schema = {type:"map",fields:{clientIP:ClientIPConfig}};
const ServiceSpec: Schema = {type:"map",fields:{allocateLoadBalancerNodePorts:FLAG,clusterIP:TEXT,clusterIPs:{type:"list",items:TEXT},externalIPs:{type:"list",items:TEXT},externalName:TEXT,externalTrafficPolicy:TEXT,healthCheckNodePort:INT32,internalTrafficPolicy:TEXT,ipFamilies:{type:"list",items:TEXT},ipFamilyPolicy:TEXT,loadBalancerClass:TEXT,loadBalancerIP:TEXT,loadBalancerSourceRanges:{type:"list",items:TEXT},ports:{type:"list",items:ServicePort},publishNotReadyAddresses:FLAG,selector:{type:"map",others:TEXT},sessionAffinity:TEXT,sessionAffinityConfig:SessionAffinityConfig,trafficDistribution:TEXT,type:TEXT},spans:{"trafficDistribution":{"addedIn":30}}};
const Service: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ServiceSpec,status:ANY,sops:ANY}};
const ServiceAccount: Schema = {type:"map",fields:{apiVersion:ANY,automountServiceAccountToken:FLAG,imagePullSecrets:{type:"list",items:LocalObjectReference},kind:ANY,metadata:ANY,secrets:{type:"list",items:ObjectReference},status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  Binding: {versions:{v1:{schema:Binding}},merged:Binding},
  ComponentStatus: {versions:{v1:{schema:ComponentStatus}},merged:ComponentStatus},
  ConfigMap: {versions:{v1:{schema:ConfigMap}},merged:ConfigMap},
  Endpoints: {versions:{v1:{schema:Endpoints}},merged:Endpoints},
  Event: {versions:{v1:{schema:Event}},merged:Event},
  LimitRange: {versions:{v1:{schema:LimitRange}},merged:LimitRange},
  Namespace: {versions:{v1:{schema:Namespace}},merged:Namespace},
  Node: {versions:{v1:{schema:Node}},merged:Node},
  PersistentVolume: {versions:{v1:{schema:PersistentVolume}},merged:PersistentVolume},
  PersistentVolumeClaim: {versions:{v1:{schema:PersistentVolumeClaim}},merged:PersistentVolumeClaim},
  Pod: {versions:{v1:{schema:Pod}},merged:Pod},
  PodTemplate: {versions:{v1:{schema:PodTemplate}},merged:PodTemplate},
  ReplicationController: {versions:{v1:{schema:ReplicationController}},merged:ReplicationController},
  ResourceQuota: {versions:{v1:{schema:ResourceQuota}},merged:ResourceQuota},
  Secret: {versions:{v1:{schema:Secret}},merged:Secret},
  Service: {versions:{v1:{schema:Service}},merged:Service},
  ServiceAccount: {versions:{v1:{schema:ServiceAccount}},merged:ServiceAccount},
};
