// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, INT32, KindSchemas, QUANTITY, Schema, TEXT } from '../schema';
const HPAScalingPolicy: Schema = {type:"map",fields:{periodSeconds:INT32,type:TEXT,value:INT32},required:["periodSeconds","type","value"]};
const HPAScalingRules: Schema = {type:"map",fields:{policies:{type:"list",items:HPAScalingPolicy},selectPolicy:TEXT,stabilizationWindowSeconds:INT32,tolerance:QUANTITY},spans:{"tolerance":{"addedIn":33}}};
const HorizontalPodAutoscalerBehavior: Schema = {type:"map",fields:{scaleDown:HPAScalingRules,scaleUp:HPAScalingRules}};
const MetricTarget: Schema = {type:"map",fields:{averageUtilization:INT32,averageValue:QUANTITY,type:TEXT,value:QUANTITY},required:["type"]};
const ContainerResourceMetricSource: Schema = {type:"map",fields:{container:TEXT,name:TEXT,target:MetricTarget},required:["container","name","target"]};
const LabelSelectorRequirement: Schema = {type:"map",fields:{key:TEXT,operator:TEXT,values:{type:"list",items:TEXT}},required:["key","operator"]};
const LabelSelector: Schema = {type:"map",fields:{matchExpressions:{type:"list",items:LabelSelectorRequirement},matchLabels:{type:"map",others:TEXT}}};
const MetricIdentifier: Schema = {type:"map",fields:{name:TEXT,selector:LabelSelector},required:["name"]};
const ExternalMetricSource: Schema = {type:"map",fields:{metric:MetricIdentifier,target:MetricTarget},required:["metric","target"]};
const CrossVersionObjectReference: Schema = {type:"map",fields:{apiVersion:TEXT,kind:TEXT,name:TEXT},required:["kind","name"]};
const ObjectMetricSource: Schema = {type:"map",fields:{describedObject:CrossVersionObjectReference,metric:MetricIdentifier,target:MetricTarget},required:["describedObject","metric","target"]};
const ResourceMetricSource: Schema = {type:"map",fields:{name:TEXT,target:MetricTarget},required:["name","target"]};
const MetricSpec: Schema = {type:"map",fields:{containerResource:ContainerResourceMetricSource,external:ExternalMetricSource,object:ObjectMetricSource,pods:ExternalMetricSource,resource:ResourceMetricSource,type:TEXT},required:["type"]};
const HorizontalPodAutoscalerSpec: Schema = {type:"map",fields:{behavior:HorizontalPodAutoscalerBehavior,maxReplicas:INT32,metrics:{type:"list",items:MetricSpec},minReplicas:INT32,scaleTargetRef:CrossVersionObjectReference},required:["maxReplicas","scaleTargetRef"]};
const HorizontalPodAutoscaler: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:HorizontalPodAutoscalerSpec,status:ANY,sops:ANY}};
const HorizontalPodAutoscalerSpec2: Schema = {type:"map",fields:{maxReplicas:INT32,minReplicas:INT32,scaleTargetRef:CrossVersionObjectReference,targetCPUUtilizationPercentage:INT32},required:["maxReplicas","scaleTargetRef"]};
const HorizontalPodAutoscaler2: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:HorizontalPodAutoscalerSpec2,status:ANY,sops:ANY}};
const HorizontalPodAutoscalerSpec3: Schema = {type:"map",fields:{behavior:HorizontalPodAutoscalerBehavior,maxReplicas:INT32,metrics:{type:"list",items:MetricSpec},minReplicas:INT32,scaleTargetRef:CrossVersionObjectReference,targetCPUUtilizationPercentage:INT32},required:["maxReplicas","scaleTargetRef"]};
const HorizontalPodAutoscaler3: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:HorizontalPodAutoscalerSpec3,status:ANY,sops:ANY}};
const ScaleSpec: Schema = {type:"map",fields:{replicas:INT32}};
const Scale: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ScaleSpec,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  HorizontalPodAutoscaler: {versions:{v2:{schema:HorizontalPodAutoscaler},v1:{schema:HorizontalPodAutoscaler2}},merged:HorizontalPodAutoscaler3},
  Scale: {versions:{v1:{schema:Scale}},merged:Scale},
};
