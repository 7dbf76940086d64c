import { judge, object } from './judge';
import { daemonSetOnFargate } from '../../../src/checks/rules/workloads/fargate';
import { mutableImageTag } from '../../../src/checks/rules/workloads/mutable-image';
import { podSecurity, podSecurityLabel, podSecuritySidecar } from '../../../src/checks/rules/workloads/pod-security';
import * as k8s from '../../../src/k8s';
import { addObject, errorOf, findingIds, meshedApp, testApp } from '../../helpers';
import { workloadSpec } from '../../specs';

const POD_SECURITY = [podSecurity, podSecuritySidecar, podSecurityLabel];
const PS = 'pod-security.kubernetes.io/';
const SECCOMP = { seccompProfile: { type: 'RuntimeDefault' } };
const WEB = {
  name: 'web',
  image: 'web:1',
  securityContext: { allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: { drop: ['ALL'] }, ...SECCOMP },
};
const namespace = (level: string, labels: object = {}) =>
  object('v1', 'Namespace', 'shop', { metadata: { labels: { [`${PS}enforce`]: level, ...labels } } });
const deployment = (spec: object = {}, metadata: object = {}, name = 'web') =>
  object('apps/v1', 'Deployment', name, { spec: { template: { metadata, spec: { containers: [WEB], ...spec } } } });
const ids = (manifests: object[], cluster = {}) => judge(POD_SECURITY, manifests, cluster).ids;

describe('Pod Security', () => {
  const template = { spec: { hostPID: true, containers: [WEB] } };

  test.each([
    ['v1', 'Pod', template],
    ['v1', 'ReplicationController', { spec: { template } }],
    ...['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet'].map((kind): [string, string, object] => [
      'apps/v1',
      kind,
      { spec: { template } },
    ]),
    ['batch/v1', 'Job', { spec: { template } }],
    ['batch/v1', 'CronJob', { spec: { jobTemplate: { spec: { template } } } }],
  ])('covers %s %s', (apiVersion, kind, body) => {
    expect(['baseline', 'privileged'].map((level) => ids([namespace(level), object(apiVersion, kind, 'web', body)]))).toEqual([
      ['pod-security'],
      [],
    ]);
  });

  test("uses the older of the namespace's version and the cluster's", () => {
    const probing = deployment({ containers: [{ ...WEB, livenessProbe: { httpGet: { host: 'db' } } }] });
    expect(ids([namespace('baseline'), probing])).toEqual(['pod-security']);
    expect(ids([namespace('baseline'), probing], { kubernetesVersion: '1.33' })).toEqual([]);
    expect(ids([namespace('baseline', { [`${PS}enforce-version`]: 'v1.33' }), probing], { kubernetesVersion: '1.34' })).toEqual([]);
  });

  test('an unseen namespace is unknown, once', () => {
    expect(ids([deployment(template.spec), deployment({}, {}, 'other')])).toEqual(['pod-security?']);
  });

  test("a dump's ReplicaSet does not repeat its Deployment", () => {
    const owned = object('apps/v1', 'ReplicaSet', 'web-1', {
      metadata: { ownerReferences: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }] },
      spec: { template },
    });
    expect(ids([namespace('baseline'), deployment(template.spec), owned])).toEqual(['pod-security']);
    expect(ids([namespace('baseline'), owned])).toEqual(['pod-security']);
  });

  test.each([{ [`${PS}enforce`]: 'strict' }, { [`${PS}warn-version`]: '1.34' }, { [`${PS}enforced`]: 'baseline' }])(
    'refuses the label %j',
    (labels) => {
      expect(ids([namespace('baseline', labels)])).toEqual(['pod-security-label']);
    },
  );
});

describe('what Istio injects', () => {
  const istiod = (values: object, name = 'istiod') =>
    object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, { spec: { chart: { spec: { chart: 'istiod' } }, values } });
  const meshed = (level: string) => namespace(level, { 'istio-injection': 'enabled' });
  const CNI = { cni: { enabled: true } };
  const annotated = (name: string, value: string) =>
    deployment({ securityContext: SECCOMP }, { annotations: { [`sidecar.istio.io/${name}`]: value } });

  test.each<[string, string, object, object, string | undefined]>([
    ['no CNI', 'baseline', {}, deployment(), 'istio-init adds the capability NET_ADMIN'],
    ['no CNI and no sidecar', 'baseline', {}, deployment({}, { labels: { 'sidecar.istio.io/inject': 'false' } }), undefined],
    ['no CNI and no interception', 'restricted', {}, annotated('interceptionMode', 'NONE'), undefined],
    ['no CNI, for a gateway', 'restricted', {}, deployment({ containers: [{ ...WEB, name: 'istio-proxy', image: 'auto' }] }), undefined],
    ['CNI', 'baseline', { pilot: CNI }, deployment(), undefined],
    ['no profile for the proxy', 'restricted', CNI, deployment(), 'istio-validation lacks securityContext.seccompProfile'],
    ["the pod's profile", 'restricted', CNI, deployment({ securityContext: SECCOMP }), undefined],
    ["the injector's profile", 'restricted', { ...CNI, global: { proxy: SECCOMP } }, deployment(), undefined],
    ['a profile that 1.27 ignores', 'restricted', { ...CNI, global: { proxy: SECCOMP, tag: '1.27.9' } }, deployment(), 'seccompProfile'],
    ['TPROXY', 'baseline', CNI, annotated('interceptionMode', 'TPROXY'), 'istio-proxy adds the capability NET_ADMIN'],
    ['low ports', 'restricted', CNI, annotated('capNetBindService', 'true'), 'runAsUser to 0'],
    [
      'a harmless override',
      'restricted',
      CNI,
      deployment({ securityContext: SECCOMP, containers: [WEB, { name: 'istio-proxy', image: 'auto' }] }),
      undefined,
    ],
    [
      'a privileged override',
      'baseline',
      CNI,
      deployment({ containers: [WEB, { name: 'istio-proxy', image: 'auto', securityContext: { privileged: true } }] }),
      'is privileged',
    ],
  ])('%s under %s', (_, level, values, workload, breach) => {
    const found = judge(POD_SECURITY, [meshed(level), istiod(values), workload]);
    expect(found.ids).toEqual(breach ? ['pod-security-sidecar'] : []);
    expect(found.text).toContain(breach ?? '');
  });

  test('an unseen injector is unknown, once', () => {
    expect(ids([meshed('baseline'), deployment(), deployment({}, {}, 'other')])).toEqual(['pod-security-sidecar?']);
  });

  test("the namespace's revision chooses the injector", () => {
    const planes = [istiod({ revision: 'old' }, 'old'), istiod({ ...CNI, revision: 'new', revisionTags: ['stable'] }, 'new'), deployment()];
    expect(
      ['old', 'new', 'stable', 'other'].map((revision) => ids([namespace('baseline', { 'istio.io/rev': revision }), ...planes])),
    ).toEqual([['pod-security-sidecar'], [], [], ['pod-security-sidecar?']]);
  });

  test.each([
    ['1.27.9', ['pod-security-sidecar']],
    ['1.30.3', []],
  ])("a restricted namespace in Keelson's mesh at %s", (version, expected) => {
    const { app, chart, mesh } = meshedApp({ version });
    new k8s.HardenedNamespace(chart, 'shop', { mesh, podSecurity: k8s.PodSecurity.RESTRICTED });
    addObject(chart, 'apps/v1', 'Deployment', 'web', deployment());
    expect(findingIds(app).filter((id) => id.startsWith('pod-security'))).toEqual(expected);
  });
});

test.each([
  ...['web', 'web:latest', 'registry.example.com:5000/web', 'web:main', 'nginx:alpine', 'web:1.2-latest'].map(
    (image) => [image, 1] as const,
  ),
  ...['web:1.2.3', 'registry.example.com:5000/web:v2', 'web:latest@sha256:ab', 'web:deadbeef', 'auto', 'web:${TAG}'].map(
    (image) => [image, 0] as const,
  ),
])('the image %s has %d findings', (image, count) => {
  expect(judge([mutableImageTag], [deployment({ initContainers: [{ name: 'init', image }] })]).ids).toHaveLength(count);
});

describe('Fargate', () => {
  const KEY = 'eks.amazonaws.com/compute-type';
  const daemonSet = (spec: object) => ({ ...deployment({ tolerations: [{ operator: 'Exists' }], ...spec }), kind: 'DaemonSet' });
  const terms = (...all: object[]) => ({
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: all.map((one) => ({ matchExpressions: [one] })) },
      },
    },
  });
  const EXCLUDED = { key: KEY, operator: 'NotIn', values: ['fargate'] };

  test.each<[string, object, number]>([
    ['tolerates everything', {}, 1],
    ['tolerates the taint by name', { tolerations: [{ key: KEY, value: 'fargate' }] }, 1],
    [
      'tolerates other taints',
      {
        tolerations: [
          { operator: 'Exists', effect: 'NoExecute' },
          { key: 'gpu', operator: 'Exists' },
        ],
      },
      0,
    ],
    ['selects Linux', { nodeSelector: { 'kubernetes.io/os': 'linux' } }, 1],
    ['selects a node group', { nodeSelector: { pool: 'a' } }, 0],
    ['excludes Fargate', terms(EXCLUDED), 0],
    ['excludes it in one term of two', terms(EXCLUDED, { key: 'pool', operator: 'NotIn', values: ['a'] }), 1],
  ])('a DaemonSet that %s', (_, spec, count) => {
    expect(judge([daemonSetOnFargate], [daemonSet(spec)], { fargate: true }).ids).toHaveLength(count);
  });

  test.each([
    [true, ['daemonset-on-fargate']],
    [undefined, []],
  ])('an app whose fargate is %s', (fargate, expected) => {
    const { app, chart } = testApp({ fargate });
    addObject(chart, 'apps/v1', 'DaemonSet', 'agent', { spec: workloadSpec('agent', { tolerations: [{ operator: 'Exists' }] }) });
    expect(findingIds(app)).toEqual(expected);
  });

  test('the prop must be a boolean', () => {
    expect(errorOf(() => testApp({ fargate: 'no' as never }))).toContain('fargate');
  });
});
