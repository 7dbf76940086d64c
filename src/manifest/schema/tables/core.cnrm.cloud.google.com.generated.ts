// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, KindSchemas, Schema, TEXT } from '../schema';
const ConfigConnectorSpecExperimentsMultiClusterLease: Schema = {type:"map",fields:{clusterCandidateIdentity:TEXT,leaseName:TEXT,namespace:TEXT,resourceReplicationMode:{type:"text",limits:{allowed:["Status","Full","Disabled"]}}},required:["clusterCandidateIdentity","leaseName","namespace"]};
const ConfigConnectorSpecExperimentsResourceSettingsResources: Schema = {type:"map",fields:{group:TEXT,kind:TEXT},required:["group"]};
const ConfigConnectorSpecExperimentsResourceSettings: Schema = {type:"map",fields:{mode:TEXT,resources:{type:"list",items:ConfigConnectorSpecExperimentsResourceSettingsResources}}};
const ConfigConnectorSpecExperiments: Schema = {type:"map",fields:{multiClusterLease:ConfigConnectorSpecExperimentsMultiClusterLease,resourceSettings:ConfigConnectorSpecExperimentsResourceSettings}};
const ConfigConnectorSpec: Schema = {type:"map",fields:{actuationMode:{type:"text",limits:{allowed:["Reconciling","Paused"]}},credentialSecretName:TEXT,experiments:ConfigConnectorSpecExperiments,googleServiceAccount:TEXT,mode:{type:"text",limits:{allowed:["cluster","namespaced"]}},stateIntoSpec:{type:"text",limits:{allowed:["Absent","Merge"]}}}};
const ConfigConnector: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ConfigConnectorSpec,status:ANY,sops:ANY}};
const ConfigConnectorContextSpecExperiments: Schema = {type:"map",fields:{controllerOverrides:{type:"map",others:TEXT},resourceSettings:ConfigConnectorSpecExperimentsResourceSettings}};
const ConfigConnectorContextSpec: Schema = {type:"map",fields:{actuationMode:{type:"text",limits:{allowed:["Reconciling","Paused"]}},billingProject:TEXT,experiments:ConfigConnectorContextSpecExperiments,googleServiceAccount:TEXT,managerNamespace:TEXT,requestProjectPolicy:{type:"text",limits:{allowed:["SERVICE_ACCOUNT_PROJECT","RESOURCE_PROJECT","BILLING_PROJECT"]}},stateIntoSpec:{type:"text",limits:{allowed:["Absent","Merge"]}},version:TEXT},required:["googleServiceAccount"]};
const ConfigConnectorContext: Schema = {type:"map",fields:{apiVersion:ANY,kind:ANY,metadata:ANY,spec:ConfigConnectorContextSpec,status:ANY,sops:ANY},required:["spec"]};
export const KINDS: Record<string, KindSchemas> = {
  ConfigConnector: {versions:{v1beta1:{schema:ConfigConnector}},merged:ConfigConnector},
  ConfigConnectorContext: {versions:{v1beta1:{schema:ConfigConnectorContext}},merged:ConfigConnectorContext},
};
