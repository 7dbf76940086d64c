// The unit tests hold the rules to these tables, and test/live/validation.test.ts holds the tables to the API server.
import * as fs from 'fs';
import * as path from 'path';
import * as yaml from 'js-yaml';

export const SOUND = yaml.loadAll(fs.readFileSync(path.join(__dirname, 'sound.yaml'), 'utf8')) as any[];

/** A sound object, as `Kind` or `Kind/name`, with one field set, or removed by `undefined`. A key with dots in it goes in a value. */
export function changed(object: string, field: string, value: unknown): any {
  const [kind, name] = object.split('/');
  const original = SOUND.find((manifest) => manifest.kind === kind && (!name || manifest.metadata.name === name));
  const manifest = JSON.parse(JSON.stringify(original));
  const steps = field.split('.');
  const last = steps.pop()!;
  const parent = steps.reduce((map, step) => (map[step] ??= {}), manifest);
  parent[last] = value;
  return JSON.parse(JSON.stringify(manifest));
}

export const POD = 'spec.template.spec';
export const WEB = `${POD}.containers.0`;
const PATH = 'spec.rules.0.http.paths.0';

/** The object, the field, a value that is refused, its harmless twin, and part of the message. */
type Slip = [string, string, unknown, unknown, string];

// prettier-ignore
export const SLIPS: Slip[] = [
  ['Deployment', 'metadata.labels', { 'team name': 'a' }, { 'example.com/Team_name': 'a' }, 'the key "team name" in metadata.labels'],
  ['CronJob', 'spec.jobTemplate.spec.activeDeadlineSeconds', -1, 2 ** 60, 'of at least 0'],
  ['Deployment', 'metadata.labels.branch', 'feature/cart', '', '"feature/cart" at metadata.labels.branch, which is not a legal label value'],
  ['Deployment', 'metadata.labels.commit', 'a'.repeat(64), 'a'.repeat(63), 'has 64 characters'],
  ['Deployment', 'metadata.annotations', { 'a/b/c': '' }, { 'A.b/c': 'a/b/c' }, 'the key "a/b/c"'],
  ['ConfigMap', 'metadata.annotations', { a: 'x'.repeat(262144) }, { a: 'x'.repeat(262143) }, '262145 bytes'],
  ['CronJob', 'metadata.name', 'a'.repeat(53), 'a'.repeat(52), 'use at most 52'],
  ['Job', 'metadata.name', 'a'.repeat(64), 'a'.repeat(61), 'use at most 63'],
  ['StatefulSet', 'metadata.name', 'db.main', 'db-main', 'has a name that is not'],

  ['Deployment', 'spec.selector.matchLabels.app', 'website', 'web', 'selects pods by "app=website", but its template has the labels "app=web,tier=front"'],
  ['Deployment', 'spec.selector', {}, { matchLabels: { tier: 'front' } }, 'an empty spec.selector'],
  ['DaemonSet', 'spec.selector.matchExpressions.0.operator', 'NotIn', 'In', 'by its matchExpressions'],
  ['Deployment', 'spec.replicas', -1, 0, 'at least 0'],
  ['Deployment', 'spec.strategy.type', 'Recreate', undefined, 'rollingUpdate, which is not allowed with the type Recreate'],
  ['Deployment', 'spec.strategy.rollingUpdate.maxSurge', '0%', '200%', '0 for both'],
  ['Deployment', 'spec.strategy.rollingUpdate.maxUnavailable', '1', 1, 'without quotes'],
  ['Deployment', 'spec.minReadySeconds', 600, 599, 'progress deadline of 600'],
  ['DaemonSet', 'spec.updateStrategy.rollingUpdate', { maxSurge: 1 }, { maxSurge: 1, maxUnavailable: 0 }, 'exactly one of them to 0'],
  ['StatefulSet', 'spec.volumeClaimTemplates.0.metadata.name', 'date', 'data', 'write "date"'],
  ['Deployment', `${POD}.restartPolicy`, 'Never', 'Always', 'use Always'],
  ['Deployment', `${POD}.activeDeadlineSeconds`, 60, undefined, 'pods that keep running'],

  ['Deployment', `${POD}.containers`, [], [{ name: 'a', image: 'a' }], `no ${POD}.containers`],
  ['Deployment', `${WEB}.image`, undefined, 'web', `no ${POD}.containers[0].image`],
  ['Deployment', `${WEB}.name`, 'migrate', 'main', 'the container "migrate" twice'],
  ['Deployment', `${WEB}.imagePullPolicy`, 'always', '', 'write "Always"'],
  ['Deployment', `${WEB}.ports.1.name`, 'prometheus-metrics', 'http-prometheus', 'has 18 characters'],
  ['Deployment', `${WEB}.ports.1.name`, 'http', undefined, 'the name "http" twice'],
  ['Deployment', `${WEB}.ports.1.containerPort`, 65536, 65535, 'from 1 to 65535'],
  ['DaemonSet', `${WEB}.ports.0.hostPort`, 9101, 0, 'maps the host port 9101 to 9100'],
  ['Deployment', `${WEB}.env.0.name`, 'A=b', '1 a', 'illegal name of a variable'],
  ['Deployment', `${WEB}.env.1.value`, 'a', '', 'value and valueFrom together'],
  ['Deployment', `${WEB}.env.1.valueFrom.fieldRef.fieldPath`, 'status.podIp', 'status.podIP', 'write "status.podIP"'],
  ['Deployment', `${WEB}.env.3.valueFrom.resourceFieldRef.divisor`, '2Mi', '1024Ki', 'divisor'],
  ['Deployment', `${WEB}.resources.requests.cpu`, '501m', '500m', 'requests 501m of cpu'],
  ['Deployment', `${WEB}.resources.requests.memory`, '1.1G', '1.07G', 'above its limit of 1Gi'],
  ['Deployment', `${WEB}.resources.limits`, { memroy: '1Gi' }, { 'ephemeral-storage': '1Gi' }, 'write "memory"'],
  ['Deployment', `${WEB}.resources`, { requests: { 'example.com/gpu': 1 } }, { limits: { 'example.com/gpu': 1 } }, 'cannot be overcommitted'],
  ['Deployment', `${WEB}.volumeMounts.0.name`, 'conifg', 'scratch', 'write "config"'],
  ['Deployment', `${WEB}.volumeMounts.0.mountPath`, '/tmp', '/tmp/', 'the mountPath "/tmp" twice'],
  ['Deployment', `${WEB}.volumeMounts.0.subPath`, '/web.conf', 'a..b', 'not a relative path'],
  ['DaemonSet', `${WEB}.securityContext.privileged`, false, true, 'Bidirectional'],
  ['Deployment', `${WEB}.securityContext.privileged`, true, false, 'forbids privilege escalation'],
  ['Deployment', `${WEB}.livenessProbe.httpGet.port`, '8080', 8080, 'remove the quotes'],
  ['Deployment', `${WEB}.livenessProbe.exec`, { command: ['a'] }, null, 'exec and httpGet together'],
  ['Deployment', `${WEB}.livenessProbe.httpGet`, undefined, { port: 1 }, 'sets none of exec'],
  ['Deployment', `${WEB}.livenessProbe.successThreshold`, 2, 0, 'readiness probes only'],
  ['Deployment', `${WEB}.lifecycle.preStop.sleep.seconds`, 46, 45, 'grace period of 45'],
  ['Deployment', `${POD}.initContainers.1.restartPolicy`, undefined, 'Always', 'startupProbe on an init container'],
  ['Deployment', `${POD}.volumes.0.configMap.defaultMode`, 644, 0o644, 'not a file mode'],
  ['Deployment', `${POD}.volumes.1.secret`, { secretName: 'a' }, null, 'only one source'],
  ['Deployment', `${POD}.volumes.2.projected.sources.0`, { secret: { name: 'a', items: [{ key: 'a', path: 'labels' }] } }, { secret: { name: 'a' } }, 'the path "labels" twice'],
  ['Deployment', `${POD}.tolerations.0.operator`, 'Exists', undefined, 'not allowed with the operator Exists'],
  ['Deployment', `${POD}.tolerations.0.tolerationSeconds`, 0, undefined, 'without the effect NoExecute'],
  ['Deployment', `${POD}.topologySpreadConstraints.0.maxSkew`, 0, 2, 'at least 1'],
  ['Deployment', `${POD}.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution.0.weight`, 101, 100, 'from 1 to 100'],
  ['Deployment', `${POD}.securityContext.seccompProfile.type`, 'Localhost', 'Unconfined', 'localhostProfile'],
  ['Pod', 'spec.dnsPolicy', 'None', 'Default', 'no spec.dnsConfig.nameservers'],

  ['Job', `${POD}.restartPolicy`, undefined, 'Never', 'set it to OnFailure or Never'],
  ['Job', 'spec.completions', undefined, 1, 'the mode is Indexed'],
  ['Job', 'spec.selector', { matchLabels: { app: 'import' } }, undefined, 'which Kubernetes makes for a Job'],
  ['CronJob', `spec.jobTemplate.${POD}.restartPolicy`, 'Always', 'Never', 'one of OnFailure, Never'],
  ['CronJob', 'spec.schedule', '0 0 3 * * *', ' 0  3 * * ? ', 'five fields'],
  ['CronJob', 'spec.schedule', '0 3 * * 7', '0 3 * dec 0,6', '"7" for the day of the week'],
  ['CronJob', 'spec.schedule', '0 22-2 * * *', '5/10 2-22/2 * * *', '"22-2" for the hour'],
  ['CronJob', 'spec.schedule', '*/0 * * * *', '*/90 * * * *', '"*/0" for the minute'],
  ['CronJob', 'spec.schedule', '@dayly', '@daily', 'write "@daily"'],
  ['CronJob', 'spec.schedule', '@every 1d', '@every 1h30m', 'not a schedule'],
  ['CronJob', 'spec.timeZone', 'Europe/paris', 'Asia/Kolkata', 'write "Europe/Paris"'],
  ['CronJob', 'spec.timeZone', 'PST', 'Etc/UTC', 'not a time zone'],
  ['CronJob', 'spec.timeZone', 'UTC+1', 'Etc/GMT+1', 'not a time zone'],

  ['HorizontalPodAutoscaler', 'spec.minReplicas', 11, 10, 'above its maxReplicas of 10'],
  ['HorizontalPodAutoscaler', 'spec.scaleTargetRef.apiVersion', 'v1', 'argoproj.io/v1alpha1', 'names no group'],
  ['HorizontalPodAutoscaler', 'spec.metrics.0.resource.target.averageValue', '1', undefined, 'averageUtilization and averageValue together'],
  ['HorizontalPodAutoscaler', 'spec.metrics.0.resource', undefined, { name: 'memory', target: { type: 'AverageValue', averageValue: '1Gi' } }, 'the type is Resource'],
  ['PodDisruptionBudget', 'spec.minAvailable', 0, null, 'minAvailable and maxUnavailable together'],
  ['PodDisruptionBudget', 'spec.maxUnavailable', '101%', '100%', 'at most 100%'],

  ['Service', 'spec.ports.1.name', undefined, 'a-name-of-more-than-fifteen', 'name each port'],
  ['Service', 'spec.ports.1.protocol', undefined, 'SCTP', 'the port "80/TCP" twice'],
  ['Service', 'spec.ports.0.nodePort', 30080, 0, 'not allowed for the type ClusterIP'],
  ['Service', 'spec.ports.0.targetPort', 'HTTP', 0, 'not a legal port name'],
  ['Service', 'spec.type', 'Loadbalancer', 'NodePort', 'write "LoadBalancer"'],
  ['Service', 'spec.externalTrafficPolicy', 'Local', '', 'externalTrafficPolicy, which is not allowed'],
  ['Service/db', 'spec.clusterIP', undefined, 'None', 'no spec.ports'],
  ['Service/edge', 'spec.clusterIP', 'None', '', 'is headless'],
  ['Service/edge', 'spec.loadBalancerSourceRanges.0', '10.0.0.1', ' 10.0.0.1/32', 'not a CIDR block'],
  ['Service/mail', 'spec.externalName', 'https://mail.example.com', 'mail', 'not a legal name'],

  ['Ingress', 'spec.rules.0.host', 'shop.example.com:443', '', 'not a host name'],
  ['Ingress', 'spec.rules.0.host', '10.0.0.1', '*.example.com', 'is an IP address'],
  ['Ingress', `${PATH}.path`, 'cart', '/cart/', 'not an absolute path'],
  ['Ingress', `${PATH}.path`, '/a/../b', '/a/..b', 'has "/../" in it'],
  ['Ingress', `${PATH}.backend.service.port.number`, 80, 0, 'name and number together'],
  ['Ingress', 'spec.rules', [], [{ host: 'a' }], 'none of rules, defaultBackend'],
  ['NetworkPolicy', 'spec.egress.0.to.0.ipBlock.except.0', '10.0.0.0/8', '10.0.0.0/9', 'excepts 10.0.0.0/8 from 10.0.0.0/8'],
  ['NetworkPolicy', 'spec.egress.0.to.0.podSelector', {}, null, 'in the same peer as an ipBlock'],
  ['NetworkPolicy', 'spec.ingress.0.from.0', {}, { podSelector: {} }, 'sets none of podSelector'],
  ['NetworkPolicy', 'spec.egress.0.ports.0.endPort', 4999, 5000, 'ends at 4999'],
  ['NetworkPolicy', 'spec.ingress.0', { from: [null] }, { ports: [null] }, 'sets none of podSelector'],
  ['NetworkPolicy', 'spec.policyTypes.1', 'egress', 'Ingress', 'write "Egress"'],

  ['PersistentVolumeClaim', 'spec.accessModes.1', 'ReadWriteOncePod', 'ReadOnlyMany', 'beside another mode'],
  ['PersistentVolumeClaim', 'spec.resources', { limits: { storage: '1Gi' } }, { requests: { storage: 1 } }, 'no spec.resources.requests.storage'],
  ['PersistentVolume', 'spec.csi', undefined, { driver: 'a', volumeHandle: 'a' }, 'no source'],
  ['StorageClass', 'reclaimPolicy', 'Recycle', 'Delete', 'one of Delete, Retain'],
  ['ConfigMap', 'data', { 'conf/web': '' }, { '.Web_conf': '' }, 'not a legal data key'],
  ['ConfigMap', 'data', { 'logo.png': '' }, { logo: '' }, 'in both data and binaryData'],
  ['ConfigMap', 'data', { a: 'é'.repeat(524287) }, { a: 'é'.repeat(524286) }, 'holds 1048577 bytes'],
  ['Secret', 'stringData', {}, { 'tls.key': '' }, 'has no key tls.key'],
  ['Secret/registry', 'stringData', { '.dockerconfigjson': 'e30=' }, { '.dockerconfigjson': '{}' }, 'no JSON object'],

  ['Role', 'rules.0.apiGroups', undefined, ['*'], 'with "" for the core group'],
  ['Role', 'rules.0.nonResourceURLs', ['/metrics'], [], 'outside a ClusterRole'],
  ['RoleBinding', 'subjects.0.apiGroup', 'rbac.authorization.k8s.io', '', 'not allowed for a ServiceAccount'],
  ['RoleBinding', 'roleRef.apiGroup', 'rbac.authorization.k8s.io/v1', '', 'use rbac.authorization.k8s.io'],
  ['ClusterRoleBinding', 'roleRef.kind', 'Role', 'ClusterRole', 'use ClusterRole'],
  ['ClusterRoleBinding', 'subjects.0.namespace', undefined, 'other', 'no subjects[0].namespace'],
  ['ResourceQuota', 'spec.hard', { 'request.cpu': 1 }, { 'count/jobs.batch': 1 }, 'write "requests.cpu"'],
  ['LimitRange', 'spec.limits.1.max', {}, { storage: null }, 'bounds no storage'],
  ['LimitRange', 'spec.limits.0.default.cpu', 5, 4, 'above the max of 4'],
  ['ValidatingAdmissionPolicy', 'spec.matchConstraints.resourceRules.0.operations.1', 'PATCH', 'UPDATE', 'one of CREATE, UPDATE'],
  ['ValidatingAdmissionPolicy', 'spec.matchConstraints.resourceRules.0.apiGroups.1', '*', '', '"*" beside other items'],
  ['ValidatingAdmissionPolicy', 'spec.validations.0.message', 'too\nmany', 'too many\n', 'several lines'],
  ['ValidatingAdmissionPolicyBinding', 'spec.validationActions.1', 'Warn', 'Audit', 'both Deny and Warn'],
];

/** What only server-side apply refuses: a field of the Deployment, its value, the harmless twin, and part of the message. */
// prettier-ignore
export const REPEATS: [string, unknown, unknown, string][] = [
  [`${WEB}.env.1.name`, 'MODE', 'Mode', 'the variable "MODE" twice in the container web'],
  [`${WEB}.ports.1`, { containerPort: 8080, protocol: 'TCP' }, { containerPort: 8080, protocol: 'UDP' }, 'the port 8080/TCP twice'],
  [`${POD}.imagePullSecrets`, [{ name: 'a' }, { name: 'a' }], [{ name: 'a' }, { name: 'b' }], 'the image pull secret "a" twice'],
  [`${POD}.hostAliases.1`, { ip: '10.0.0.7' }, { ip: '10.0.0.8' }, 'the host alias "10.0.0.7" twice'],
];

const sized = (resources: object) => ({ name: 'app', image: 'example.com/app:1', resources });
const range = (type: string, bounds: object) => ({ kind: 'LimitRange', spec: { limits: [{ type, ...bounds }] } });
const quota = (hard: object) => ({ kind: 'ResourceQuota', spec: { hard } });
const only = (resources: object) => ({ containers: [sized(resources)] });
const besideInit = (init: object) => ({
  ...only({ limits: { cpu: 1 } }),
  initContainers: [{ ...sized({ limits: { cpu: 1 } }), name: 'init', ...init }],
});

/** What bounds a namespace, a pod that it refuses, a pod that it admits, and part of the message. */
type Overrun = [{ kind: string; spec: any }[], object, object, string];

// prettier-ignore
export const OVERRUNS: Overrun[] = [
  [[range('Container', { max: { memory: '1Gi' } })], only({ limits: { memory: '1025Mi' } }), only({}), 'a memory limit of 1025Mi, above the maximum of 1Gi'],
  [[range('Container', { min: { cpu: '100m' } })], only({ limits: { cpu: '50m' } }), only({ limits: { cpu: 0.1 } }), 'a cpu request of 50m, below the minimum of 100m'],
  [[range('Container', { default: { cpu: '500m' } })], only({ requests: { cpu: 1 } }), only({ limits: { cpu: 1 } }), 'no limit, above the default limit of 500m'],
  [[range('Container', { default: { cpu: 1 }, maxLimitRequestRatio: { cpu: 4 } })], only({ requests: { cpu: '249m' } }), only({ requests: { cpu: '250m' } }), 'the ratio of 4'],
  [[range('Pod', { max: { cpu: '1500m' } })], besideInit({ restartPolicy: 'Always' }), besideInit({}), 'may use 2 of cpu, above the maximum of 1500m'],
  [[quota({ 'limits.memory': '4Gi' })], only({ requests: { memory: '1Gi' } }), only({ limits: { memory: '1Gi' } }), 'the container app no limits.memory'],
  [[quota({ cpu: 4 })], besideInit({ resources: {} }), besideInit({}), 'the container init no requests.cpu'],
  [[quota({ 'requests.memory': '1Gi' })], only({ limits: { memory: '2Gi' } }), only({ requests: { memory: '1Gi' } }), 'needs 2Gi of requests.memory for one pod'],
  [[quota({ 'limits.cpu': 2, 'requests.cpu': 2 }), range('Container', { default: { cpu: 1 } })], only({ requests: { cpu: 1 }, limits: { cpu: 3 } }), only({}), 'needs 3 of limits.cpu'],
];

/** A namespace with its bounds, and last a pod in it. */
export function bounded(namespace: string, bounds: readonly object[], pod: object): any[] {
  const placed = [...bounds, { kind: 'Pod', spec: pod }].map((object) => ({
    apiVersion: 'v1',
    metadata: { name: 'one', namespace },
    ...object,
  }));
  return [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }, ...placed];
}
