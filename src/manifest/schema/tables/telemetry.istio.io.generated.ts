// Generated from the pinned upstream schemas by `npm run import`. Do not edit.
import { ANY, FLAG, KindSchemas, Schema, TEXT } from '../schema';
const TelemetrySpecAccessLoggingFilter: Schema = {type:"map",fields:{expression:TEXT}};
const TelemetrySpecAccessLoggingMatch: Schema = {type:"map",fields:{mode:{type:"text",limits:{allowed:["CLIENT_AND_SERVER","CLIENT","SERVER"]}}}};
const TelemetrySpecAccessLoggingProviders: Schema = {type:"map",fields:{name:{type:"text",limits:{minSize:1}}},required:["name"]};
const TelemetrySpecAccessLogging: Schema = {type:"map",fields:{disabled:FLAG,filter:TelemetrySpecAccessLoggingFilter,match:TelemetrySpecAccessLoggingMatch,providers:{type:"list",items:TelemetrySpecAccessLoggingProviders}}};
const TelemetrySpecMetricsOverridesMatch: Schema = {type:"map",fields:{customMetric:{type:"text",limits:{minSize:1}},metric:{type:"text",limits:{allowed:["ALL_METRICS","REQUEST_COUNT","REQUEST_DURATION","REQUEST_SIZE","RESPONSE_SIZE","TCP_OPENED_CONNECTIONS","TCP_CLOSED_CONNECTIONS","TCP_SENT_BYTES","TCP_RECEIVED_BYTES","GRPC_REQUEST_MESSAGES","GRPC_RESPONSE_MESSAGES"]}},mode:{type:"text",limits:{allowed:["CLIENT_AND_SERVER","CLIENT","SERVER"]}}},limits:{presence:{"oneOf":[{"not":{"anyOf":[{"required":["metric"]},{"required":["customMetric"]}]}},{"required":["metric"]},{"required":["customMetric"]}]}}};
const TelemetrySpecMetricsOverridesTagOverrides: Schema = {type:"map",fields:{operation:{type:"text",limits:{allowed:["UPSERT","REMOVE"]}},value:TEXT}};
const TelemetrySpecMetricsOverrides: Schema = {type:"map",fields:{disabled:FLAG,match:TelemetrySpecMetricsOverridesMatch,tagOverrides:{type:"map",others:TelemetrySpecMetricsOverridesTagOverrides}}};
const TelemetrySpecMetrics: Schema = {type:"map",fields:{overrides:{type:"list",items:TelemetrySpecMetricsOverrides},providers:{type:"list",items:TelemetrySpecAccessLoggingProviders},reportingInterval:TEXT}};
const TelemetrySpecSelector: Schema = {type:"map",fields:{matchLabels:{type:"map",others:{type:"text",limits:{maxSize:63}},limits:{maxSize:4096}}}};
const TelemetrySpecTargetRef: Schema = {type:"map",fields:{group:{type:"text",limits:{maxSize:253,pattern:/^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/}},kind:{type:"text",limits:{minSize:1,maxSize:63,pattern:/^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$/}},name:{type:"text",limits:{minSize:1,maxSize:253}},namespace:TEXT},required:["kind","name"]};
const TelemetrySpecTracingCustomTagsEnvironment: Schema = {type:"map",fields:{defaultValue:TEXT,name:{type:"text",limits:{minSize:1}}},required:["name"]};
const TelemetrySpecTracingCustomTagsFormatter: Schema = {type:"map",fields:{value:{type:"text",limits:{minSize:1}}},required:["value"]};
const TelemetrySpecTracingCustomTags: Schema = {type:"map",fields:{environment:TelemetrySpecTracingCustomTagsEnvironment,formatter:TelemetrySpecTracingCustomTagsFormatter,header:TelemetrySpecTracingCustomTagsEnvironment,literal:TelemetrySpecTracingCustomTagsFormatter}};
const TelemetrySpecTracing: Schema = {type:"map",fields:{customTags:{type:"map",others:TelemetrySpecTracingCustomTags},disableContextPropagation:FLAG,disableSpanReporting:FLAG,enableIstioTags:FLAG,match:TelemetrySpecAccessLoggingMatch,providers:{type:"list",items:TelemetrySpecAccessLoggingProviders},randomSamplingPercentage:{type:"number",limits:{minimum:0,maximum:100}},useRequestIdForTraceSampling:FLAG}};
const TelemetrySpec: Schema = {type:"map",fields:{accessLogging:{type:"list",items:TelemetrySpecAccessLogging},metrics:{type:"list",items:TelemetrySpecMetrics},selector:TelemetrySpecSelector,targetRef:TelemetrySpecTargetRef,targetRefs:{type:"list",items:TelemetrySpecTargetRef,limits:{maxSize:16}},tracing:{type:"list",items:TelemetrySpecTracing}}};
const Telemetry: Schema = {type:"map",fields:{spec:TelemetrySpec,status:ANY,apiVersion:ANY,kind:ANY,metadata:ANY,sops:ANY}};
export const KINDS: Record<string, KindSchemas> = {
  Telemetry: {versions:{v1:{schema:Telemetry},v1alpha1:{schema:Telemetry}},merged:Telemetry},
};
