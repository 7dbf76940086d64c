// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, ANY_MAP, FLAG, INT32, INTEGER, KindSchemas, QUANTITY, Schema, TEXT } from '../schema';
const OpaqueDeviceConfiguration: Schema = {type:"map",fields:{driver:TEXT,parameters:ANY_MAP},required:["driver","parameters"]};
const DeviceClassConfiguration: Schema = {type:"map",fields:{opaque:OpaqueDeviceConfiguration}};
const CELDeviceSelector: Schema = {type:"map",fields:{expression:TEXT},required:["expression"]};
const DeviceSelector: Schema = {type:"map",fields:{cel:CELDeviceSelector}};
const DeviceClassSpec: Schema = {type:"map",fields:{config:{type:"list",items:DeviceClassConfiguration},extendedResourceName:TEXT,selectors:{type:"list",items:DeviceSelector}}};
const DeviceClass: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:DeviceClassSpec,status:ANY,sops:ANY},required:["spec"]};
const DeviceClassSpec2: Schema = {type:"map",fields:{config:{type:"list",items:DeviceClassConfiguration},extendedResourceName:TEXT,selectors:{type:"list",items:DeviceSelector}},spans:{"extendedResourceName":{"addedIn":34}}};
const DeviceClass2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:DeviceClassSpec2,status:ANY,sops:ANY},required:["spec"]};
const NodeSelectorRequirement: Schema = {type:"map",fields:{key:TEXT,operator:TEXT,values:{type:"list",items:TEXT}},required:["key","operator"]};
const NodeSelectorTerm: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:NodeSelectorRequirement},matchFields:{type:"list",items:NodeSelectorRequirement}}};
const NodeSelector: Schema = {type:"map",fields:{nodeSelectorTerms:{type:"list",items:NodeSelectorTerm}},required:["nodeSelectorTerms"]};
const DeviceClassSpec3: Schema = {type:"map",fields:{config:{type:"list",items:DeviceClassConfiguration},selectors:{type:"list",items:DeviceSelector},suitableNodes:NodeSelector},spans:{"suitableNodes":{"removedIn":32}}};
const DeviceClass3: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:DeviceClassSpec3,status:ANY,sops:ANY},required:["spec"]};
const DeviceClaimConfiguration: Schema = {type:"map",fields:{opaque:OpaqueDeviceConfiguration,requests:{type:"list",items:TEXT}}};
const DeviceConstraint: Schema = {type:"map",fields:{distinctAttribute:TEXT,matchAttribute:TEXT,requests:{type:"list",items:TEXT}}};
const CapacityRequirements: Schema = {type:"map",fields:{requests:{type:"map",others:QUANTITY}}};
const DeviceToleration: Schema = {type:"map",fields:{effect:TEXT,key:TEXT,operator:TEXT,tolerationSeconds:INTEGER,value:TEXT}};
const ExactDeviceRequest: Schema = {type:"map",fields:{adminAccess:FLAG,allocationMode:TEXT,capacity:CapacityRequirements,count:INTEGER,deviceClassName:TEXT,selectors:{type:"list",items:DeviceSelector},tolerations:{type:"list",items:DeviceToleration}},required:["deviceClassName"]};
const DeviceSubRequest: Schema = {type:"map",fields:{allocationMode:TEXT,capacity:CapacityRequirements,count:INTEGER,deviceClassName:TEXT,name:TEXT,selectors:{type:"list",items:DeviceSelector},tolerations:{type:"list",items:DeviceToleration}},required:["deviceClassName","name"]};
const DeviceRequest: Schema = {type:"map",fields:{exactly:ExactDeviceRequest,firstAvailable:{type:"list",items:DeviceSubRequest},name:TEXT},required:["name"]};
const DeviceClaim: Schema = {type:"map",fields:{config:{type:"list",items:DeviceClaimConfiguration},constraints:{type:"list",items:DeviceConstraint},requests:{type:"list",items:DeviceRequest}}};
const ResourceClaimSpec: Schema = {type:"map",fields:{devices:DeviceClaim}};
const ResourceClaim: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimSpec,status:ANY,sops:ANY},required:["spec"]};
const DeviceConstraint2: Schema = {type:"map",fields:{distinctAttribute:TEXT,matchAttribute:TEXT,requests:{type:"list",items:TEXT}},spans:{"distinctAttribute":{"addedIn":34}}};
const ExactDeviceRequest2: Schema = {type:"map",fields:{adminAccess:FLAG,allocationMode:TEXT,capacity:CapacityRequirements,count:INTEGER,deviceClassName:TEXT,selectors:{type:"list",items:DeviceSelector},tolerations:{type:"list",items:DeviceToleration}},required:["deviceClassName"],spans:{"capacity":{"addedIn":34}}};
const DeviceSubRequest2: Schema = {type:"map",fields:{allocationMode:TEXT,capacity:CapacityRequirements,count:INTEGER,deviceClassName:TEXT,name:TEXT,selectors:{type:"list",items:DeviceSelector},tolerations:{type:"list",items:DeviceToleration}},required:["deviceClassName","name"],spans:{"capacity":{"addedIn":34}}};
const DeviceRequest2: Schema = {type:"map",fields:{exactly:ExactDeviceRequest2,firstAvailable:{type:"list",items:DeviceSubRequest2},name:TEXT},required:["name"]};
const DeviceClaim2: Schema = {type:"map",fields:{config:{type:"list",items:DeviceClaimConfiguration},constraints:{type:"list",items:DeviceConstraint2},requests:{type:"list",items:DeviceRequest2}}};
const ResourceClaimSpec2: Schema = {type:"map",fields:{devices:DeviceClaim2}};
const ResourceClaim2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimSpec2,status:ANY,sops:ANY},required:["spec"]};
const DeviceRequest3: Schema = {type:"map",fields:{adminAccess:FLAG,allocationMode:TEXT,capacity:CapacityRequirements,count:INTEGER,deviceClassName:TEXT,firstAvailable:{type:"list",items:DeviceSubRequest2},name:TEXT,selectors:{type:"list",items:DeviceSelector},tolerations:{type:"list",items:DeviceToleration}},required:["name"],spans:{"capacity":{"addedIn":34},"firstAvailable":{"addedIn":33},"tolerations":{"addedIn":33}}};
const DeviceClaim3: Schema = {type:"map",fields:{config:{type:"list",items:DeviceClaimConfiguration},constraints:{type:"list",items:DeviceConstraint2},requests:{type:"list",items:DeviceRequest3}}};
const ResourceClaimSpec3: Schema = {type:"map",fields:{devices:DeviceClaim3}};
const ResourceClaim3: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimSpec3,status:ANY,sops:ANY},required:["spec"]};
const DeviceConstraint3: Schema = {type:"map",fields:{matchAttribute:TEXT,requests:{type:"list",items:TEXT}}};
const DeviceSubRequest3: Schema = {type:"map",fields:{allocationMode:TEXT,count:INTEGER,deviceClassName:TEXT,name:TEXT,selectors:{type:"list",items:DeviceSelector},tolerations:{type:"list",items:DeviceToleration}},required:["deviceClassName","name"]};
const DeviceRequest4: Schema = {type:"map",fields:{adminAccess:FLAG,allocationMode:TEXT,count:INTEGER,deviceClassName:TEXT,firstAvailable:{type:"list",items:DeviceSubRequest3},name:TEXT,selectors:{type:"list",items:DeviceSelector},tolerations:{type:"list",items:DeviceToleration}},required:["name"],spans:{"firstAvailable":{"addedIn":33},"tolerations":{"addedIn":33}}};
const DeviceClaim4: Schema = {type:"map",fields:{config:{type:"list",items:DeviceClaimConfiguration},constraints:{type:"list",items:DeviceConstraint3},requests:{type:"list",items:DeviceRequest4}}};
const ResourceClaimSpec4: Schema = {type:"map",fields:{devices:DeviceClaim4,controller:TEXT},spans:{"controller":{"removedIn":32}}};
const ResourceClaim4: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimSpec4,status:ANY,sops:ANY},required:["spec"]};
const ResourceClaimParametersReference: Schema = {type:"map",fields:{apiGroup:TEXT,kind:TEXT,name:TEXT},required:["kind","name"]};
const ResourceClaimSpec5: Schema = {type:"map",fields:{allocationMode:TEXT,parametersRef:ResourceClaimParametersReference,resourceClassName:TEXT},required:["resourceClassName"]};
const ResourceClaim5: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimSpec5,status:ANY,sops:ANY},required:["spec"]};
const ManagedFieldsEntry: Schema = {type:"map",fields:{apiVersion:TEXT,fieldsType:TEXT,fieldsV1:ANY_MAP,manager:TEXT,operation:TEXT,subresource:TEXT,time:TEXT}};
const OwnerReference: Schema = {type:"map",fields:{apiVersion:TEXT,blockOwnerDeletion:FLAG,controller:FLAG,kind:TEXT,name:TEXT,uid:TEXT},required:["apiVersion","kind","name","uid"]};
const ObjectMeta: Schema = {type:"map",fields:{annotations:{type:"map",others:TEXT},creationTimestamp:TEXT,deletionGracePeriodSeconds:INTEGER,deletionTimestamp:TEXT,finalizers:{type:"list",items:TEXT},generateName:TEXT,generation:INTEGER,labels:{type:"map",others:TEXT},managedFields:{type:"list",items:ManagedFieldsEntry},name:TEXT,namespace:TEXT,ownerReferences:{type:"list",items:OwnerReference},resourceVersion:TEXT,selfLink:TEXT,uid:TEXT}};
const ResourceClaimTemplateSpec: Schema = {type:"map",fields:{metadata:ObjectMeta,spec:ResourceClaimSpec},required:["spec"]};
const ResourceClaimTemplate: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimTemplateSpec,status:ANY,sops:ANY},required:["spec"]};
const ResourceClaimTemplateSpec2: Schema = {type:"map",fields:{metadata:ObjectMeta,spec:ResourceClaimSpec2},required:["spec"]};
const ResourceClaimTemplate2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimTemplateSpec2,status:ANY,sops:ANY},required:["spec"]};
const ResourceClaimTemplateSpec3: Schema = {type:"map",fields:{metadata:ObjectMeta,spec:ResourceClaimSpec3},required:["spec"]};
const ResourceClaimTemplate3: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimTemplateSpec3,status:ANY,sops:ANY},required:["spec"]};
const ResourceClaimTemplateSpec4: Schema = {type:"map",fields:{metadata:ObjectMeta,spec:ResourceClaimSpec4},required:["spec"]};
const ResourceClaimTemplate4: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimTemplateSpec4,status:ANY,sops:ANY},required:["spec"]};
const ResourceClaimTemplateSpec5: Schema = {type:"map",fields:{metadata:ObjectMeta,spec:ResourceClaimSpec5},required:["spec"]};
const ResourceClaimTemplate5: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceClaimTemplateSpec5,status:ANY,sops:ANY},required:["spec"]};
const DeviceAttribute: Schema = {type:"map",fields:{bool:FLAG,bools:{type:"list",items:FLAG},int:INTEGER,ints:{type:"list",items:INTEGER},string:TEXT,strings:{type:"list",items:TEXT},version:TEXT,versions:{type:"list",items:TEXT}},spans:{"bools":{"addedIn":36},"ints":{"addedIn":36},"strings":{"addedIn":36},"versions":{"addedIn":36}}};
const CapacityRequestPolicyRange: Schema = {type:"map",fields:{max:QUANTITY,min:QUANTITY,step:QUANTITY},required:["min"]};
const CapacityRequestPolicy: Schema = {type:"map",fields:{default:QUANTITY,validRange:CapacityRequestPolicyRange,validValues:{type:"list",items:QUANTITY}}};
const DeviceCapacity: Schema = {type:"map",fields:{requestPolicy:CapacityRequestPolicy,value:QUANTITY},required:["value"]};
const Counter: Schema = {type:"map",fields:{value:QUANTITY},required:["value"]};
const DeviceCounterConsumption: Schema = {type:"map",fields:{counterSet:TEXT,counters:{type:"map",others:Counter}},required:["counterSet","counters"]};
const NodeAllocatableResourceMapping: Schema = {type:"map",fields:{allocationMultiplier:QUANTITY,capacityKey:TEXT}};
const DeviceTaint: Schema = {type:"map",fields:{effect:TEXT,key:TEXT,timeAdded:TEXT,value:TEXT},required:["effect","key"]};
const Device: Schema = {type:"map",fields:{allNodes:FLAG,allowMultipleAllocations:FLAG,attributes:{type:"map",others:DeviceAttribute},bindingConditions:{type:"list",items:TEXT},bindingFailureConditions:{type:"list",items:TEXT},bindsToNode:FLAG,capacity:{type:"map",others:DeviceCapacity},consumesCounters:{type:"list",items:DeviceCounterConsumption},name:TEXT,nodeAllocatableResourceMappings:{type:"map",others:NodeAllocatableResourceMapping},nodeName:TEXT,nodeSelector:NodeSelector,taints:{type:"list",items:DeviceTaint}},required:["name"],spans:{"nodeAllocatableResourceMappings":{"addedIn":36}}};
const ResourcePool: Schema = {type:"map",fields:{generation:INTEGER,name:TEXT,resourceSliceCount:INTEGER},required:["generation","name","resourceSliceCount"]};
const CounterSet: Schema = {type:"map",fields:{counters:{type:"map",others:Counter},name:TEXT},required:["counters","name"]};
const ResourceSliceSpec: Schema = {type:"map",fields:{allNodes:FLAG,devices:{type:"list",items:Device},driver:TEXT,nodeName:TEXT,nodeSelector:NodeSelector,perDeviceNodeSelection:FLAG,pool:ResourcePool,sharedCounters:{type:"list",items:CounterSet}},required:["driver","pool"]};
const ResourceSlice: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceSliceSpec,status:ANY,sops:ANY},required:["spec"]};
const DeviceCapacity2: Schema = {type:"map",fields:{requestPolicy:CapacityRequestPolicy,value:QUANTITY},required:["value"],spans:{"requestPolicy":{"addedIn":34}}};
const Device2: Schema = {type:"map",fields:{allNodes:FLAG,allowMultipleAllocations:FLAG,attributes:{type:"map",others:DeviceAttribute},bindingConditions:{type:"list",items:TEXT},bindingFailureConditions:{type:"list",items:TEXT},bindsToNode:FLAG,capacity:{type:"map",others:DeviceCapacity2},consumesCounters:{type:"list",items:DeviceCounterConsumption},name:TEXT,nodeAllocatableResourceMappings:{type:"map",others:NodeAllocatableResourceMapping},nodeName:TEXT,nodeSelector:NodeSelector,taints:{type:"list",items:DeviceTaint}},required:["name"],spans:{"allowMultipleAllocations":{"addedIn":34},"bindingConditions":{"addedIn":34},"bindingFailureConditions":{"addedIn":34},"bindsToNode":{"addedIn":34},"nodeAllocatableResourceMappings":{"addedIn":36}}};
const ResourceSliceSpec2: Schema = {type:"map",fields:{allNodes:FLAG,devices:{type:"list",items:Device2},driver:TEXT,nodeName:TEXT,nodeSelector:NodeSelector,perDeviceNodeSelection:FLAG,pool:ResourcePool,sharedCounters:{type:"list",items:CounterSet}},required:["driver","pool"]};
const ResourceSlice2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceSliceSpec2,status:ANY,sops:ANY},required:["spec"]};
const BasicDevice: Schema = {type:"map",fields:{allNodes:FLAG,allowMultipleAllocations:FLAG,attributes:{type:"map",others:DeviceAttribute},bindingConditions:{type:"list",items:TEXT},bindingFailureConditions:{type:"list",items:TEXT},bindsToNode:FLAG,capacity:{type:"map",others:DeviceCapacity2},consumesCounters:{type:"list",items:DeviceCounterConsumption},nodeAllocatableResourceMappings:{type:"map",others:NodeAllocatableResourceMapping},nodeName:TEXT,nodeSelector:NodeSelector,taints:{type:"list",items:DeviceTaint}},spans:{"allNodes":{"addedIn":33},"allowMultipleAllocations":{"addedIn":34},"bindingConditions":{"addedIn":34},"bindingFailureConditions":{"addedIn":34},"bindsToNode":{"addedIn":34},"consumesCounters":{"addedIn":33},"nodeAllocatableResourceMappings":{"addedIn":36},"nodeName":{"addedIn":33},"nodeSelector":{"addedIn":33},"taints":{"addedIn":33}}};
const Device3: Schema = {type:"map",fields:{basic:BasicDevice,name:TEXT},required:["name"]};
const ResourceSliceSpec3: Schema = {type:"map",fields:{allNodes:FLAG,devices:{type:"list",items:Device3},driver:TEXT,nodeName:TEXT,nodeSelector:NodeSelector,perDeviceNodeSelection:FLAG,pool:ResourcePool,sharedCounters:{type:"list",items:CounterSet}},required:["driver","pool"],spans:{"perDeviceNodeSelection":{"addedIn":33},"sharedCounters":{"addedIn":33}}};
const ResourceSlice3: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceSliceSpec3,status:ANY,sops:ANY},required:["spec"]};
const DeviceAttribute2: Schema = {type:"map",fields:{bool:FLAG,int:INTEGER,string:TEXT,version:TEXT}};
const BasicDevice2: Schema = {type:"map",fields:{allNodes:FLAG,attributes:{type:"map",others:DeviceAttribute2},capacity:{type:"map",others:QUANTITY},consumesCounters:{type:"list",items:DeviceCounterConsumption},nodeName:TEXT,nodeSelector:NodeSelector,taints:{type:"list",items:DeviceTaint}},spans:{"allNodes":{"addedIn":33},"consumesCounters":{"addedIn":33},"nodeName":{"addedIn":33},"nodeSelector":{"addedIn":33},"taints":{"addedIn":33}}};
const Device4: Schema = {type:"map",fields:{basic:BasicDevice2,name:TEXT},required:["name"]};
const ResourceSliceSpec4: Schema = {type:"map",fields:{allNodes:FLAG,devices:{type:"list",items:Device4},driver:TEXT,nodeName:TEXT,nodeSelector:NodeSelector,perDeviceNodeSelection:FLAG,pool:ResourcePool,sharedCounters:{type:"list",items:CounterSet}},required:["driver","pool"],spans:{"perDeviceNodeSelection":{"addedIn":33},"sharedCounters":{"addedIn":33}}};
const ResourceSlice4: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourceSliceSpec4,status:ANY,sops:ANY},required:["spec"]};
const NamedResourcesIntSlice: Schema = {type:"map",fields:{ints:{type:"list",items:INTEGER}},required:["ints"]};
const NamedResourcesStringSlice: Schema = {type:"map",fields:{strings:{type:"list",items:TEXT}},required:["strings"]};
const NamedResourcesAttribute: Schema = {type:"map",fields:{bool:FLAG,int:INTEGER,intSlice:NamedResourcesIntSlice,name:TEXT,quantity:QUANTITY,string:TEXT,stringSlice:NamedResourcesStringSlice,version:TEXT},required:["name"]};
const NamedResourcesInstance: Schema = {type:"map",fields:{attributes:{type:"list",items:NamedResourcesAttribute},name:TEXT},required:["name"]};
const NamedResourcesResources: Schema = {type:"map",fields:{instances:{type:"list",items:NamedResourcesInstance}},required:["instances"]};
const ResourceSlice5: Schema = {type:"map",fields:{apiVersion:ANY,driverName:TEXT,kind:ANY,metadata:ANY,namedResources:NamedResourcesResources,nodeName:TEXT,status:ANY,sops:ANY},required:["driverName"]};
const DeviceTaintSelector: Schema = {type:"map",fields:{device:TEXT,driver:TEXT,pool:TEXT}};
const DeviceTaintRuleSpec: Schema = {type:"map",fields:{deviceSelector:DeviceTaintSelector,taint:DeviceTaint},required:["taint"]};
const DeviceTaintRule: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:DeviceTaintRuleSpec,status:ANY,sops:ANY},required:["spec"]};
const DeviceTaintSelector2: Schema = {type:"map",fields:{device:TEXT,driver:TEXT,pool:TEXT,deviceClassName:TEXT,selectors:{type:"list",items:DeviceSelector}},spans:{"deviceClassName":{"removedIn":35},"selectors":{"removedIn":35}}};
const DeviceTaintRuleSpec2: Schema = {type:"map",fields:{deviceSelector:DeviceTaintSelector2,taint:DeviceTaint},required:["taint"]};
const DeviceTaintRule2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:DeviceTaintRuleSpec2,status:ANY,sops:ANY},required:["spec"],spans:{"status":{"addedIn":35}}};
const ResourcePoolStatusRequestSpec: Schema = {type:"map",fields:{driver:TEXT,limit:INT32,poolName:TEXT},required:["driver"]};
const ResourcePoolStatusRequest: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ResourcePoolStatusRequestSpec,status:ANY,sops:ANY},required:["spec"]};
const PodSchedulingContextSpec: Schema = {type:"map",fields:{potentialNodes:{type:"list",items:TEXT},selectedNode:TEXT}};
const PodSchedulingContext: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:PodSchedulingContextSpec,status:ANY,sops:ANY},required:["spec"]};
const NamedResourcesRequest: Schema = {type:"map",fields:{selector:TEXT},required:["selector"]};
const ResourceRequest: Schema = {type:"map",fields:{namedResources:NamedResourcesRequest,vendorParameters:ANY_MAP}};
const DriverRequests: Schema = {type:"map",fields:{driverName:TEXT,requests:{type:"list",items:ResourceRequest},vendorParameters:ANY_MAP}};
const ResourceClaimParameters: Schema = {type:"map",fields:{apiVersion:ANY,driverRequests:{type:"list",items:DriverRequests},generatedFrom:ResourceClaimParametersReference,kind:ANY,metadata:ANY,shareable:FLAG,status:ANY,sops:ANY}};
const ResourceClassParametersReference: Schema = {type:"map",fields:{apiGroup:TEXT,kind:TEXT,name:TEXT,namespace:TEXT},required:["kind","name"]};
const ResourceClass: Schema = {type:"map",fields:{apiVersion:ANY,driverName:TEXT,kind:ANY,metadata:ANY,parametersRef:ResourceClassParametersReference,structuredParameters:FLAG,suitableNodes:NodeSelector,status:ANY,sops:ANY},required:["driverName"],spans:{"structuredParameters":{"addedIn":30}}};
const ResourceFilter: Schema = {type:"map",fields:{driverName:TEXT,namedResources:NamedResourcesRequest}};
const VendorParameters: Schema = {type:"map",fields:{driverName:TEXT,parameters:ANY_MAP}};
const ResourceClassParameters: Schema = {type:"map",fields:{apiVersion:ANY,filters:{type:"list",items:ResourceFilter},generatedFrom:ResourceClassParametersReference,kind:ANY,metadata:ANY,vendorParameters:{type:"list",items:VendorParameters},status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  DeviceClass: {versions:{v1:{addedIn:34,schema:DeviceClass},v1beta2:{addedIn:33,schema:DeviceClass2},v1beta1:{addedIn:32,schema:DeviceClass2},v1alpha3:{addedIn:31,removedIn:34,schema:DeviceClass3}},merged:DeviceClass},
  ResourceClaim: {versions:{v1:{addedIn:34,schema:ResourceClaim},v1beta2:{addedIn:33,schema:ResourceClaim2},v1beta1:{addedIn:32,schema:ResourceClaim3},v1alpha3:{addedIn:31,removedIn:34,schema:ResourceClaim4},v1alpha2:{removedIn:31,schema:ResourceClaim5}},merged:ResourceClaim},
  ResourceClaimTemplate: {versions:{v1:{addedIn:34,schema:ResourceClaimTemplate},v1beta2:{addedIn:33,schema:ResourceClaimTemplate2},v1beta1:{addedIn:32,schema:ResourceClaimTemplate3},v1alpha3:{addedIn:31,removedIn:34,schema:ResourceClaimTemplate4},v1alpha2:{removedIn:31,schema:ResourceClaimTemplate5}},merged:ResourceClaimTemplate},
  ResourceSlice: {versions:{v1:{addedIn:34,schema:ResourceSlice},v1beta2:{addedIn:33,schema:ResourceSlice2},v1beta1:{addedIn:32,schema:ResourceSlice3},v1alpha3:{addedIn:31,removedIn:34,schema:ResourceSlice4},v1alpha2:{addedIn:30,removedIn:31,schema:ResourceSlice5}},merged:ResourceSlice},
  DeviceTaintRule: {versions:{v1beta2:{addedIn:36,schema:DeviceTaintRule},v1alpha3:{addedIn:33,schema:DeviceTaintRule2}},merged:DeviceTaintRule},
  ResourcePoolStatusRequest: {versions:{v1alpha3:{addedIn:36,schema:ResourcePoolStatusRequest}},merged:ResourcePoolStatusRequest},
  PodSchedulingContext: {versions:{v1alpha3:{addedIn:31,removedIn:32,schema:PodSchedulingContext},v1alpha2:{removedIn:31,schema:PodSchedulingContext}},merged:PodSchedulingContext},
  ResourceClaimParameters: {versions:{v1alpha2:{addedIn:30,removedIn:31,schema:ResourceClaimParameters}},merged:ResourceClaimParameters},
  ResourceClass: {versions:{v1alpha2:{removedIn:31,schema:ResourceClass}},merged:ResourceClass},
  ResourceClassParameters: {versions:{v1alpha2:{addedIn:30,removedIn:31,schema:ResourceClassParameters}},merged:ResourceClassParameters},
};
