// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, ANY_MAP, FLAG, KindSchemas, Schema, TEXT } from '../schema';
const ConstraintTemplateSpecCrdSpecNames: Schema = {type:"map",fields:{kind:TEXT,shortNames:{type:"list",items:TEXT}}};
const ConstraintTemplateSpecCrdSpecValidation: Schema = {type:"map",fields:{legacySchema:FLAG,openAPIV3Schema:ANY_MAP}};
const ConstraintTemplateSpecCrdSpec: Schema = {type:"map",fields:{names:ConstraintTemplateSpecCrdSpecNames,validation:ConstraintTemplateSpecCrdSpecValidation}};
const ConstraintTemplateSpecCrd: Schema = {type:"map",fields:{spec:ConstraintTemplateSpecCrdSpec}};
const ConstraintTemplateSpecTargetsCode: Schema = {type:"map",fields:{engine:TEXT,source:ANY},required:["engine","source"]};
const ConstraintTemplateSpecTargets: Schema = {type:"map",fields:{code:{type:"list",items:ConstraintTemplateSpecTargetsCode,limits:{uniqueBy:["engine"]}},libs:{type:"list",items:TEXT},operations:{type:"list",items:{type:"text",limits:{allowed:["*","CREATE","DELETE","UPDATE","CONNECT"]}}},rego:TEXT,target:TEXT}};
const ConstraintTemplateSpec: Schema = {type:"map",fields:{crd:ConstraintTemplateSpecCrd,targets:{type:"list",items:ConstraintTemplateSpecTargets}}};
const ConstraintTemplate: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ConstraintTemplateSpec,status:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  ConstraintTemplate: {versions:{v1:{schema:ConstraintTemplate},v1beta1:{schema:ConstraintTemplate},v1alpha1:{schema:ConstraintTemplate}},merged:ConstraintTemplate},
};
