import { LABELS, METADATA, REQUIREMENT, SELECTOR, TEXTS } from './common';
import { Typed } from './shape';

const PROFILE = { type: 'text', localhostProfile: 'text' } as const;

/** The fields of a pod's security context and of a container's, together. */
export const SECURITY_CONTEXT = {
  privileged: 'flag',
  allowPrivilegeEscalation: 'flag',
  runAsNonRoot: 'flag',
  readOnlyRootFilesystem: 'flag',
  runAsUser: 'integer',
  runAsGroup: 'integer',
  fsGroup: 'integer',
  seccompProfile: PROFILE,
  appArmorProfile: PROFILE,
  seLinuxOptions: { user: 'text', role: 'text', type: 'text', level: 'text' },
  procMount: 'text',
  capabilities: { add: TEXTS, drop: TEXTS },
  windowsOptions: { hostProcess: 'flag' },
  sysctls: [{ name: 'text', value: 'text' }],
} as const;

const ADDRESS = { host: 'text', path: 'text', port: 'port' } as const;
const HANDLER = { httpGet: ADDRESS, tcpSocket: ADDRESS } as const;

/** A ConfigMap or a Secret that a pod reads. */
const SOURCE = { name: 'text', optional: 'flag' } as const;

const CONTAINER = {
  name: 'text',
  image: 'text',
  imagePullPolicy: 'text',
  restartPolicy: 'text',
  command: TEXTS,
  args: TEXTS,
  livenessProbe: HANDLER,
  readinessProbe: HANDLER,
  startupProbe: HANDLER,
  lifecycle: { postStart: HANDLER, preStop: HANDLER },
  ports: [{ name: 'text', protocol: 'text', containerPort: 'integer', hostPort: 'integer' }],
  env: [{ name: 'text', value: 'text', valueFrom: { secretKeyRef: SOURCE, configMapKeyRef: SOURCE } }],
  envFrom: [{ secretRef: SOURCE, configMapRef: SOURCE }],
  volumeMounts: [{ name: 'text' }],
  securityContext: SECURITY_CONTEXT,
} as const;

const VOLUME = {
  name: 'text',
  image: { reference: 'text' },
  secret: { secretName: 'text', optional: 'flag' },
  configMap: SOURCE,
  persistentVolumeClaim: { claimName: 'text' },
  projected: { sources: [{ secret: SOURCE, configMap: SOURCE }] },
} as const;

const NODE_TERM = { matchExpressions: [REQUIREMENT], matchFields: [REQUIREMENT] } as const;
const TOLERATION = { key: 'text', operator: 'text', value: 'text', effect: 'text' } as const;

export const POD_SPEC = {
  containers: [CONTAINER],
  initContainers: [CONTAINER],
  ephemeralContainers: [CONTAINER],
  serviceAccountName: 'text',
  serviceAccount: 'text',
  hostNetwork: 'flag',
  hostPID: 'flag',
  hostIPC: 'flag',
  hostUsers: 'flag',
  automountServiceAccountToken: 'flag',
  securityContext: SECURITY_CONTEXT,
  os: { name: 'text' },
  volumes: [VOLUME],
  nodeName: 'text',
  nodeSelector: LABELS,
  tolerations: [TOLERATION],
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [NODE_TERM] } } },
} as const;

export const POD_TEMPLATE = { metadata: METADATA, spec: POD_SPEC } as const;

/** A Deployment, or anything else that keeps a pod template in its spec. */
export const POD_CONTROLLER = { replicas: 'integer', selector: SELECTOR, template: POD_TEMPLATE } as const;

export type Container = Typed<typeof CONTAINER>;
export type NodeTerm = Typed<typeof NODE_TERM>;
export type PodSpec = Typed<typeof POD_SPEC>;
export type PodTemplate = Typed<typeof POD_TEMPLATE>;
export type SecurityContext = Typed<typeof SECURITY_CONTEXT>;
export type Toleration = Typed<typeof TOLERATION>;
