import { LABELS, REFERENCE, SELECTOR, TEXTS } from './common';
import { POD_CONTROLLER, POD_SPEC, POD_TEMPLATE } from './pod';
import { Typed } from './shape';
import { CRD, INGRESS, NETWORK_POLICY } from '../kinds';

/** `serviceName` and `servicePort` are from before v1. */
const INGRESS_BACKEND = {
  serviceName: 'text',
  servicePort: 'port',
  service: { name: 'text', port: { name: 'text', number: 'integer' } },
} as const;

const NETWORK_PEER = { podSelector: SELECTOR, namespaceSelector: SELECTOR, ipBlock: { cidr: 'text', except: TEXTS } } as const;
const NETWORK_PORT = { protocol: 'text', port: 'port', endPort: 'integer' } as const;
const NETWORK_RULE = { from: [NETWORK_PEER], to: [NETWORK_PEER], ports: [NETWORK_PORT] } as const;

const ROLE_RULE = { apiGroups: TEXTS, resources: TEXTS, verbs: TEXTS, resourceNames: TEXTS, nonResourceURLs: TEXTS } as const;
const ROLE = { rules: [ROLE_RULE] } as const;
const BINDING = { roleRef: REFERENCE, subjects: [REFERENCE] } as const;

export const KUBERNETES_SPECS = {
  Pod: POD_SPEC,
  ReplicationController: { replicas: 'integer', selector: LABELS, template: POD_TEMPLATE },
  'Deployment.apps': POD_CONTROLLER,
  'ReplicaSet.apps': POD_CONTROLLER,
  'StatefulSet.apps': POD_CONTROLLER,
  'DaemonSet.apps': POD_CONTROLLER,
  'Job.batch': POD_CONTROLLER,
  'CronJob.batch': { jobTemplate: { spec: POD_CONTROLLER } },
  'HorizontalPodAutoscaler.autoscaling': { scaleTargetRef: REFERENCE, maxReplicas: 'integer' },
  Service: {
    type: 'text',
    clusterIP: 'text',
    externalName: 'text',
    loadBalancerClass: 'text',
    loadBalancerSourceRanges: TEXTS,
    selector: LABELS,
    ports: [{ name: 'text', protocol: 'text', appProtocol: 'text', port: 'integer', targetPort: 'port' }],
  },
  [INGRESS]: {
    backend: INGRESS_BACKEND,
    defaultBackend: INGRESS_BACKEND,
    ingressClassName: 'text',
    tls: [{ hosts: TEXTS, secretName: 'text' }],
    rules: [{ host: 'text', http: { paths: [{ path: 'text', pathType: 'text', backend: INGRESS_BACKEND }] } }],
  },
  'IngressClass.networking.k8s.io': { controller: 'text', parameters: REFERENCE },
  [NETWORK_POLICY]: { podSelector: SELECTOR, policyTypes: TEXTS, ingress: [NETWORK_RULE], egress: [NETWORK_RULE] },
  [CRD]: { group: 'text', scope: 'text', names: { kind: 'text', plural: 'text' }, versions: [{ name: 'text' }] },
} as const;

/** The kinds that have no `spec`, and keep their fields beside `metadata`. */
export const SPECLESS = {
  PodTemplate: { template: POD_TEMPLATE },
  Secret: { type: 'text', data: LABELS, stringData: LABELS, sops: 'map' },
  ConfigMap: { data: LABELS },
  'Role.rbac.authorization.k8s.io': ROLE,
  'ClusterRole.rbac.authorization.k8s.io': ROLE,
  'RoleBinding.rbac.authorization.k8s.io': BINDING,
  'ClusterRoleBinding.rbac.authorization.k8s.io': BINDING,
} as const;

export type IngressBackendSpec = Typed<typeof INGRESS_BACKEND>;
export type NetworkPeer = Typed<typeof NETWORK_PEER>;
export type NetworkPort = Typed<typeof NETWORK_PORT>;
export type RoleRule = Typed<typeof ROLE_RULE>;
