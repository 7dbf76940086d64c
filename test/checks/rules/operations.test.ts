import * as kplus from 'cdk8s-plus-28';
import { judge, object } from './judge';
import { OPERATION_RULES } from '../../../src/checks/rules/operations';
import * as k8s from '../../../src/k8s';
import { findingIds, testApp } from '../../helpers';

const SHOP = object('v1', 'Namespace', 'shop');
const WEB = { matchLabels: { app: 'web' } };

const template = (pod: object = {}, app = 'web') => ({ metadata: { labels: { app } }, spec: { containers: [{ name: 'main' }], ...pod } });
const web = (spec: object = {}, metadata: object = {}) =>
  object('apps/v1', 'Deployment', 'web', { metadata, spec: { template: template(), ...spec } });
const hpa = (spec: object = {}) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }, maxReplicas: 5, ...spec },
  });
const keda = (spec: object = {}) =>
  object('keda.sh/v1alpha1', 'ScaledObject', 'web', { spec: { scaleTargetRef: { name: 'web' }, ...spec } });
const release = object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'other');

const check = (...manifests: object[]) => judge(OPERATION_RULES, [SHOP, ...manifests]);

describe('replicas beside an autoscaler', () => {
  const FIRES = ['replicas-beside-autoscaler'];
  const ignoredByArgoCd = (name: string) =>
    object('argoproj.io/v1alpha1', 'Application', 'shop', {
      spec: { ignoreDifferences: [{ group: 'apps', kind: 'Deployment', name, jsonPointers: ['/spec/replicas'] }] },
    });
  const ignoredByFlux = (path: string) =>
    object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'shop', { spec: { ignore: [{ paths: [path] }] } });
  const two = web({ replicas: 2 });

  test.each<[string, object[], string[]]>([
    ['an autoscaler', [two, hpa()], FIRES],
    ['KEDA, which takes a Deployment by default', [two, keda()], FIRES],
    ['replicas left out', [web(), hpa(), keda()], []],
    ['an autoscaler of another kind of that name', [two, hpa({ scaleTargetRef: { kind: 'StatefulSet', name: 'web' } })], []],
    ['an autoscaler in another namespace', [web({ replicas: 2 }, { namespace: 'other' }), hpa()], []],
    ['an autoscaler that is pinned to that count', [two, hpa({ minReplicas: 2, maxReplicas: 2 })], []],
    ['zero, which pauses an autoscaler', [web({ replicas: 0 }), hpa()], []],
    ['zero, which does not pause KEDA', [web({ replicas: 0 }), keda()], FIRES],
    ['an object from a live cluster', [web({ replicas: 2 }, { uid: '1' }), hpa()], []],
    [
      'an object that Flux applies once',
      [web({ replicas: 2 }, { annotations: { 'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent' } }), hpa()],
      [],
    ],
    ['a field that Argo CD ignores', [two, hpa(), ignoredByArgoCd('web')], []],
    ['a field that Argo CD ignores in another Deployment', [two, hpa(), ignoredByArgoCd('api')], FIRES],
    ['a field that Flux ignores', [two, hpa(), ignoredByFlux('/spec/replicas')], []],
    ['another field that Flux ignores', [two, hpa(), ignoredByFlux('/spec/template')], FIRES],
  ])('%s', (_, manifests, ids) => {
    expect(check(...manifests).ids).toEqual(ids);
  });

  test('is unknown where an overlay may remove the field', () => {
    expect(judge(OPERATION_RULES, [two, hpa()], { isPartial: true }).ids).toEqual(['replicas-beside-autoscaler?']);
  });
});

describe('disruption budgets', () => {
  const FIRES = ['budget-blocks-drain'];
  const budget = (spec: object, name = 'web') => object('policy/v1', 'PodDisruptionBudget', name, { spec: { selector: WEB, ...spec } });
  const keepOne = budget({ minAvailable: 1 });
  const one = web({ replicas: 1 });

  // test/live/budgets.test.ts holds the arithmetic to the eviction API.
  test.each<[string, object[], string[]]>([
    ['one of one', [one, keepOne], FIRES],
    ['one of two', [web({ replicas: 2 }), keepOne], []],
    ['a share that rounds up to all', [web({ replicas: 3 }), budget({ minAvailable: '67%' })], FIRES],
    ['a share that does not', [web({ replicas: 3 }), budget({ minAvailable: '66%' })], []],
    ['none unavailable', [web({ replicas: 9 }), budget({ maxUnavailable: 0 })], FIRES],
    ['a small share unavailable', [one, budget({ maxUnavailable: '1%' })], []],
    ['the default of one replica', [web(), keepOne], FIRES],
    ['the default, where a release may bring an autoscaler', [web(), keepOne, release], ['budget-blocks-drain?']],
    ['all pods of a namespace that a release adds to', [one, budget({ minAvailable: 1, selector: {} }), release], ['budget-blocks-drain?']],
    ["an autoscaler's minimum of one", [web(), hpa(), keepOne], FIRES],
    ["an autoscaler's minimum of two", [web(), hpa({ minReplicas: 2 }), keepOne], []],
    ["KEDA's first pod", [web(), keda(), keepOne], FIRES],
    ['two workloads of one pod each', [one, web({ replicas: 1 }, { name: 'canary' }), keepOne], []],
    ['no pods', [web({ replicas: 0 }), keepOne], []],
    ['replicas from a variable', [web({ replicas: '${REPLICAS}' }), keepOne], []],
    ['a budget from a variable', [one, budget({ minAvailable: '${KEEP}' })], []],
    ['no selector', [one, budget({ minAvailable: 1, selector: undefined })], []],
    ['a DaemonSet', [object('apps/v1', 'DaemonSet', 'web', { spec: { template: template() } }), keepOne], []],
    ['a Job', [object('batch/v1', 'Job', 'web', { spec: { template: template() } }), budget({ maxUnavailable: 0 })], []],
    [
      'two budgets over one pod',
      [web({ replicas: 3 }), keepOne, budget({ maxUnavailable: 1, selector: {} }, 'all')],
      ['overlapping-budgets'],
    ],
    ['two budgets over different pods', [web({ replicas: 3 }), keepOne, budget({ selector: { matchLabels: { app: 'api' } } }, 'api')], []],
  ])('%s', (_, manifests, ids) => {
    expect(check(...manifests).ids).toEqual(ids);
  });

  test('more replicas are offered only where they would help', () => {
    expect(check(one, keepOne).text).toMatch(/minAvailable 1 for as few as 1 pod of Deployment shop\/web .*or run more replicas$/);
    expect(check(one, budget({ minAvailable: '100%' })).text).toMatch(/use maxUnavailable 1 instead$/);
  });
});

describe('egress without DNS', () => {
  const FIRES = ['egress-without-dns'];
  const policy = (egress: object[], name = 'out') =>
    object('networking.k8s.io/v1', 'NetworkPolicy', name, { spec: { podSelector: WEB, policyTypes: ['Egress'], egress } });
  const inNamespace = (name: string) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } });
  const KUBE_DNS = { podSelector: { matchLabels: { 'k8s-app': 'kube-dns' } } };
  const UDP = [{ port: 53, protocol: 'UDP' }];
  const TO_API = { to: [{ podSelector: { matchLabels: { app: 'api' } } }] };
  const told = (value: string) => web({ template: template({ containers: [{ name: 'main', env: [{ name: 'URL', value }] }] }) });

  test.each<[string, object[], string[]]>([
    ['only a peer', [web(), policy([TO_API])], FIRES],
    ['only HTTPS to anywhere', [web(), policy([{ ports: [{ port: 443 }] }])], FIRES],
    ['port 53 with the default protocol, TCP', [web(), policy([{ ports: [{ port: 53 }] }])], FIRES],
    ["DNS pods in the policy's own namespace", [web(), policy([{ to: [KUBE_DNS], ports: UDP }])], FIRES],
    ['DNS pods in kube-system', [web(), policy([{ to: [{ ...KUBE_DNS, ...inNamespace('kube-system') }], ports: UDP }])], []],
    ['DNS in a second policy', [web(), policy([TO_API]), policy([{ ports: UDP }], 'dns')], []],
    ['DNS at an address', [web(), policy([TO_API, { to: [{ ipBlock: { cidr: '169.254.20.10/32' } }], ports: UDP }])], []],
    ["OpenShift's DNS", [web(), policy([{ to: [inNamespace('openshift-dns')], ports: [{ port: 5353, protocol: 'UDP' }] }])], []],
    ['pods that are shut in', [web(), policy([])], []],
    ['pods that are shut in, and are given a name to call', [told('https://example.com/'), policy([])], FIRES],
    ['pods that are shut in, and call themselves', [told('http://localhost:8080'), policy([])], []],
    ['a single address', [web(), policy([{ to: [{ ipBlock: { cidr: '10.0.0.5/32' } }], ports: [{ port: 5432 }] }])], []],
    ["pods on the node's network", [web({ template: template({ hostNetwork: true }) }), policy([TO_API])], []],
    ['pods with servers of their own', [web({ template: template({ dnsPolicy: 'None' }) }), policy([TO_API])], []],
    ['a release that may bring a policy', [web(), policy([TO_API]), release], ['egress-without-dns?']],
    [
      'a policy for the whole cluster',
      [web(), policy([TO_API]), object('cilium.io/v2', 'CiliumClusterwideNetworkPolicy', 'dns', { metadata: { namespace: undefined } })],
      ['egress-without-dns?'],
    ],
  ])('%s', (_, manifests, ids) => {
    expect(check(...manifests).ids).toEqual(ids);
  });

  test('a policy is reported once, however many workloads it cuts off', () => {
    const { ids, text } = check(web(), web({}, { name: 'canary' }), policy([TO_API]));
    expect(ids).toEqual(FIRES);
    expect(text).toContain('and 1 more');
  });
});

describe("a Service that also selects a job's pods", () => {
  const FIRES = ['service-selects-job'];
  const service = (targetPort: number | string = 8080) =>
    object('v1', 'Service', 'web', { spec: { selector: { app: 'web' }, ports: [{ port: 80, targetPort }] } });
  const job = (pod: object = {}, app = 'web') => object('batch/v1', 'Job', 'migrate', { spec: { template: template(pod, app) } });
  const cronJob = object('batch/v1', 'CronJob', 'report', { spec: { jobTemplate: { spec: { template: template() } } } });
  const running = (container: object) => job({ containers: [{ name: 'main', ...container }] });

  test.each<[string, object[], string[]]>([
    ['a Job', [web(), service(), job()], FIRES],
    ['a CronJob', [web(), service(), cronJob], FIRES],
    ['other labels', [web(), service(), job({}, 'migrate')], []],
    ['a named port, which the job lacks', [web(), service('http'), job()], []],
    ['a job that serves the port', [web(), service(), running({ ports: [{ containerPort: 8080 }] })], []],
    ['a job that a probe keeps out', [web(), service(), running({ readinessProbe: { tcpSocket: { port: 8080 } } })], []],
    ['a job that takes its DNS names from the Service', [web(), service(), job({ subdomain: 'web' })], []],
    ['a Service for the job alone', [service(), job()], []],
  ])('%s', (_, manifests, ids) => {
    expect(check(...manifests).ids).toEqual(ids);
  });
});

describe('cdk8s-plus', () => {
  function shop() {
    const { app, chart } = testApp();
    new k8s.HardenedNamespace(chart, 'shop');
    const metadata = { namespace: 'shop' };
    const deployment = (id: string) => new kplus.Deployment(chart, id, { metadata, containers: [{ image: 'app:1', portNumber: 8080 }] });
    const found = () => findingIds(app).filter((id) => OPERATION_RULES.some((rule) => rule.id === id));
    return { chart, metadata, deployment, found };
  }

  test('its autoscaler, and a job beside its Service, are sound', () => {
    const { chart, metadata, deployment, found } = shop();
    const target = deployment('web');
    target.exposeViaService();
    new kplus.HorizontalPodAutoscaler(chart, 'hpa', { metadata, target, maxReplicas: 3 });
    new kplus.Job(chart, 'migrate', { metadata, containers: [{ image: 'app:1' }] });
    expect(found()).toEqual([]);
  });

  test('allowTo cuts the caller off from DNS until that is allowed too', () => {
    const { chart, deployment, found } = shop();
    const caller = deployment('web');
    caller.connections.allowTo(deployment('api'));
    expect(found()).toEqual(['egress-without-dns']);

    const namespaces = kplus.Namespaces.select(chart, 'system', { names: ['kube-system'] });
    const dns = kplus.Pods.select(chart, 'dns', { namespaces, labels: { 'k8s-app': 'kube-dns' } });
    caller.connections.allowTo(dns, { ports: [kplus.NetworkPolicyPort.udp(53)], isolation: kplus.PodConnectionsIsolation.POD });
    expect(found()).toEqual([]);
  });
});

describe('pods that share a disk', () => {
  const FIRES = ['pods-share-disk'];
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const db = (spec: object = {}, pod: object = {}) => web({ template: template({ volumes, ...pod }), ...spec });
  const rolling = (rollingUpdate: object) => db({ strategy: { rollingUpdate } });
  const claim = (spec: object = {}) => object('v1', 'PersistentVolumeClaim', 'data', { spec: { accessModes: ['ReadWriteOnce'], ...spec } });
  const ofClass = (provisioner: string, spec: object = {}) => [
    claim({ storageClassName: 'own', ...spec }),
    object('storage.k8s.io/v1', 'StorageClass', 'own', { metadata: { namespace: undefined }, provisioner }),
  ];
  const ofVolume = (spec: object) => [
    claim({ volumeName: 'own' }),
    object('v1', 'PersistentVolume', 'own', { metadata: { namespace: undefined }, spec }),
  ];
  const set = (replicas: number, spec: object = {}) =>
    object('apps/v1', 'StatefulSet', 'web', { spec: { ...spec, replicas, template: template({ volumes }) } });

  test.each<[string, object[], string[]]>([
    ['the default update', [db(), claim()], FIRES],
    ['an update that takes no pod down', [rolling({ maxUnavailable: 0 }), claim()], FIRES],
    ['a percentage that rounds down to none', [rolling({ maxUnavailable: '99%' }), claim()], FIRES],
    ['the remedy', [rolling({ maxSurge: 0, maxUnavailable: 1 }), claim()], []],
    ['no surge alone', [rolling({ maxSurge: 0 }), claim()], []],
    ['all pods unavailable', [rolling({ maxUnavailable: '100%' }), claim()], []],
    ['Recreate', [db({ strategy: { type: 'Recreate' } }), claim()], []],
    ['Recreate with two pods', [db({ replicas: 2, strategy: { type: 'Recreate' } }), claim()], FIRES],
    ['no pods', [db({ replicas: 0 }), claim()], []],
    ['a StatefulSet of one', [set(1), claim()], []],
    ['a StatefulSet of two', [set(2), claim()], FIRES],
    ['a template that replaces the volume', [set(2, { volumeClaimTemplates: [{ metadata: { name: 'data' } }] }), claim()], []],
    ['pods that are kept on one node', [db({}, { nodeSelector: { 'kubernetes.io/hostname': 'a' } }), claim()], []],
    ['a claim for many nodes', [db(), claim({ accessModes: ['ReadWriteOnce', 'ReadOnlyMany'] })], []],
    ['a claim that is not in sight', [db()], []],
    ['a class of EBS', [db(), ...ofClass('ebs.csi.aws.com')], FIRES],
    ['a class of EFS', [db(), ...ofClass('efs.csi.aws.com')], []],
    ['a claim for one pod, of any class', [db(), ...ofClass('efs.csi.aws.com', { accessModes: ['ReadWriteOncePod'] })], FIRES],
    ['gp3, which is not in sight', [db(), claim({ storageClassName: 'gp3' })], FIRES],
    ['another class that is not in sight', [db(), claim({ storageClassName: 'fast' })], ['pods-share-disk?']],
    ['a volume of EBS', [db(), ...ofVolume({ csi: { driver: 'ebs.csi.aws.com', volumeHandle: 'vol-1' } })], FIRES],
    ['a local volume', [db(), ...ofVolume({ local: { path: '/data' } })], []],
  ])('%s', (_, manifests, ids) => {
    expect(check(...manifests).ids).toEqual(ids);
  });

  test('the remedy fits the cause', () => {
    expect(check(db(), claim()).text).toMatch(/keeps its old pod.*only one node can mount PersistentVolumeClaim shop\/data.*maxSurge to 0/);
    expect(check(db({ replicas: 3 }), claim()).text).toMatch(/runs 3 pods.*volumeClaimTemplates/);
  });
});
