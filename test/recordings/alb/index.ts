// Groups of Ingresses, and what the real load balancer controller said of each. test/live/alb-groups.test.ts makes the recording.
import * as fs from 'fs';
import * as path from 'path';
import * as yaml from 'js-yaml';

/** An Ingress. Its keys are annotations without their prefix, except for these, which shape its spec. */
export interface Member {
  /** `legacy` stands for the annotation that came before IngressClasses. */
  readonly $class?: string;
  /** `service:port`, or `bucket` for a backend that is no Service. */
  readonly $backend?: string;
  /** `pathType path`. */
  readonly $path?: string;
  readonly $defaultBackend?: string;
  readonly [annotation: string]: string | undefined;
}

export interface Group {
  readonly name: string;
  readonly members: readonly Member[];
}

export interface Judged extends Group {
  /** The controller's error. Absent if it built its model. */
  readonly refusal?: string;
}

const FILE = path.join(__dirname, 'groups.yaml');
const HEADER = '# Written by a run of test/live/alb-groups.test.ts with KEELSON_RECORD=1. Never edit it.\n';

export const loadGroups = () => yaml.load(fs.readFileSync(FILE, 'utf8')) as Judged[];

export function writeGroups(groups: Judged[]): void {
  // Objects from the lab's process are not plain ones to jest's js-yaml.
  const plain = JSON.parse(JSON.stringify(groups));
  fs.writeFileSync(FILE, HEADER + yaml.dump(plain, { flowLevel: 1, lineWidth: -1 }));
}

function prefixed(annotations: Record<string, string | undefined>) {
  const own = Object.entries(annotations).filter(([name]) => !name.startsWith('$'));
  return Object.fromEntries(own.map(([name, value]) => [`alb.ingress.kubernetes.io/${name}`, value]));
}

function backendOf(text: string) {
  if (text === 'bucket') return { resource: { apiGroup: 'example.com', kind: 'Bucket', name: 'assets' } };
  const [name, port] = text.split(':');
  return { service: { name, port: Number(port) ? { number: Number(port) } : { name: port } } };
}

export function ingressesOf({ name, members }: Group, namespace: string) {
  return members.map((member, index) => {
    const { $class = 'alb', $backend = 'web:80', $path = 'Prefix /', $defaultBackend } = member;
    const [pathType, urlPath] = $path.split(' ');
    const annotations = prefixed({ 'group.name': name, 'target-type': 'ip', ...member });
    const isLegacy = $class === 'legacy';
    if (isLegacy) annotations['kubernetes.io/ingress.class'] = 'alb';
    return {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      metadata: { name: `${name}-${index}`, namespace, annotations },
      spec: {
        ingressClassName: isLegacy ? undefined : $class,
        defaultBackend: $defaultBackend && backendOf($defaultBackend),
        rules: [{ host: `host${index}.example.com`, http: { paths: [{ path: urlPath, pathType, backend: backendOf($backend) }] } }],
      },
    };
  });
}

function classWith(name: string, spec: object) {
  const parameters = { apiGroup: 'elbv2.k8s.aws', kind: 'IngressClassParams', name };
  return [
    { apiVersion: 'elbv2.k8s.aws/v1beta1', kind: 'IngressClassParams', metadata: { name }, spec },
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'IngressClass',
      metadata: { name },
      spec: { controller: 'ingress.k8s.aws/alb', parameters },
    },
  ];
}

export const CLASSES = [
  ...classWith('alb', {}),
  ...classWith('public', { scheme: 'internet-facing', tags: [{ key: 'team', value: 'a' }] }),
  ...classWith('placed', { subnets: { tags: { Name: ['edge-a', 'edge-b'] } } }),
  ...classWith('tagged', { subnets: { tags: { Name: ['edge-a', 'edge-c'] } } }),
  ...classWith('guarded', { wafv2AclName: 'one' }),
  ...classWith('tuned', {
    loadBalancerAttributes: [{ key: 'a', value: '3' }],
    listeners: [{ protocol: 'HTTP', port: 80, listenerAttributes: [{ key: 'a', value: '3' }] }],
    minimumLoadBalancerCapacity: { capacityUnits: 300 },
    ipamConfiguration: { ipv4IPAMPoolId: 'ipam-pool-3' },
  }),
];

/** What the groups of a namespace can refer to. */
export function surroundingsIn(namespace: string) {
  const ports = [
    { name: 'http', port: 80, targetPort: 8080 },
    { name: 'admin', port: 81, targetPort: 'admin' },
  ];
  const service = (name: string, spec: object = {}, annotations = {}) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace, annotations: prefixed(annotations) },
    spec: { ports, ...spec },
  });
  const secret = (name: string, stringData: object) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, stringData });
  return [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    service('web'),
    service('nodes', { type: 'NodePort' }),
    service('outside', { type: 'ExternalName', externalName: 'example.com', ports: undefined }),
    service('tuned', {}, { 'healthcheck-interval-seconds': '20', 'backend-protocol': 'HTTPS' }),
    service('mistuned', {}, { 'healthy-threshold-count': 'two' }),
    service('mistagged', {}, { tags: 'team' }),
    secret('login', { clientID: 'a', clientSecret: 'b' }),
    secret('half-login', { clientID: 'a' }),
  ];
}
