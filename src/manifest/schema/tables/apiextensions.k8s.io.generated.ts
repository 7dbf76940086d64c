// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, ANY_MAP, FLAG, INT32, KindSchemas, Schema, TEXT } from '../schema';
const ServiceReference: Schema = {type:"map",fields:{name:TEXT,namespace:TEXT,path:TEXT,port:INT32},required:["name","namespace"]};
const WebhookClientConfig: Schema = {type:"map",fields:{caBundle:{type:"text",limits:{isBase64:true}},service:ServiceReference,url:TEXT}};
const WebhookConversion: Schema = {type:"map",fields:{clientConfig:WebhookClientConfig,conversionReviewVersions:{type:"list",items:TEXT}},required:["conversionReviewVersions"]};
const CustomResourceConversion: Schema = {type:"map",fields:{strategy:TEXT,webhook:WebhookConversion},required:["strategy"]};
const CustomResourceDefinitionNames: Schema = {type:"map",fields:{categories:{type:"list",items:TEXT},kind:TEXT,listKind:TEXT,plural:TEXT,shortNames:{type:"list",items:TEXT},singular:TEXT},required:["kind","plural"]};
const CustomResourceColumnDefinition: Schema = {type:"map",fields:{description:TEXT,format:TEXT,jsonPath:TEXT,name:TEXT,priority:INT32,type:TEXT},required:["jsonPath","name","type"]};
const CustomResourceValidation: Schema = {type:"map",fields:{openAPIV3Schema:ANY_MAP}};
const SelectableField: Schema = {type:"map",fields:{jsonPath:TEXT},required:["jsonPath"]};
const CustomResourceSubresourceScale: Schema = {type:"map",fields:{labelSelectorPath:TEXT,specReplicasPath:TEXT,statusReplicasPath:TEXT},required:["specReplicasPath","statusReplicasPath"]};
const CustomResourceSubresources: Schema = {type:"map",fields:{scale:CustomResourceSubresourceScale,status:{type:"map"}}};
const CustomResourceDefinitionVersion: Schema = {type:"map",fields:{additionalPrinterColumns:{type:"list",items:CustomResourceColumnDefinition},deprecated:FLAG,deprecationWarning:TEXT,name:TEXT,schema:CustomResourceValidation,selectableFields:{type:"list",items:SelectableField},served:FLAG,storage:FLAG,subresources:CustomResourceSubresources},required:["name"],spans:{"selectableFields":{"addedIn":30}}};
const CustomResourceDefinitionSpec: Schema = {type:"map",fields:{conversion:CustomResourceConversion,group:TEXT,names:CustomResourceDefinitionNames,preserveUnknownFields:FLAG,scope:TEXT,versions:{type:"list",items:CustomResourceDefinitionVersion}},required:["group","names","scope","versions"]};
const CustomResourceDefinition: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:CustomResourceDefinitionSpec,status:ANY,sops:ANY},required:["spec"]};
export const KINDS: Record<string, KindSchemas> = {
  CustomResourceDefinition: {versions:{v1:{schema:CustomResourceDefinition}},merged:CustomResourceDefinition},
};
