import { bounded, changed, OVERRUNS, POD, REPEATS, SLIPS, SOUND, WEB } from './slips';
import { runRules } from '../../../../src/checks/rule';
import { illegalName } from '../../../../src/checks/rules/objects/illegal-name';
import { SCHEMA_RULES } from '../../../../src/checks/rules/schemas';
import { VALIDATION_RULES } from '../../../../src/checks/rules/validation';
import { Resource } from '../../../../src/manifest/resource';
import { ClusterFacts, Snapshot } from '../../../../src/manifest/snapshot';
import { mutants } from '../../../lab/mutation/mutate';
import { snapshotOf } from '../../../snapshot';
import { judge, object } from '../judge';

const RULES = [illegalName, ...VALIDATION_RULES];

function statuses(manifests: any[], facts: ClusterFacts = {}, more: Partial<Resource> = {}): string[] {
  const resources = snapshotOf(manifests).resources.map((resource) => ({ ...resource, ...more }));
  return runRules(RULES, new Snapshot(resources, facts)).map(({ status }) => status);
}

describe('validation', () => {
  test.each([undefined, '1.33', '1.36'])('sound objects draw no finding on Kubernetes %s', (kubernetesVersion) => {
    expect(judge([...SCHEMA_RULES, ...RULES], SOUND, { kubernetesVersion }).text).toBe('');
  });

  test.each(SLIPS)('a slip in %s at %s is an error, and its twin is not', (kind, field, bad, good, message) => {
    expect(judge(RULES, [changed(kind, field, bad)]).text).toContain(message);
    expect(statuses([changed(kind, field, bad)])).toContain('error');
    expect(judge([...SCHEMA_RULES, ...RULES], [changed(kind, field, good)]).text).toBe('');
  });

  test.each(REPEATS)('a repeat at %s is a warning, and its twin is not', (field, bad, good, message) => {
    expect(judge(RULES, [changed('Deployment', field, bad)]).text).toContain(message);
    expect(statuses([changed('Deployment', field, bad)])).toEqual(['warning']);
    expect(statuses([changed('Deployment', field, good)])).toEqual([]);
  });

  test('a message has the object, the value, the field and the remedy', () => {
    expect(judge(RULES, [changed('Service', 'spec.ports.1.protocol', 'udp')]).text).toBe(
      'Service shop/web has "udp" at spec.ports[1].protocol, which is not allowed there, so the API server would refuse it; write "UDP"',
    );
  });

  test('an autoscaler that a feature gate would let scale to zero is a warning that names the gate', () => {
    const toZero = changed('HorizontalPodAutoscaler', 'spec.minReplicas', 0);
    const external = { metric: { name: 'queued' }, target: { type: 'Value', value: '1' } };
    const waking = { ...toZero, spec: { ...toZero.spec, metrics: [{ type: 'External', external }] } };
    const byCpu = { ...toZero, spec: { ...toZero.spec, metrics: undefined } };
    expect([statuses([waking]), statuses([byCpu])]).toEqual([['warning'], ['error']]);
    expect(judge(RULES, [waking]).text).toContain('acknowledge this if the cluster has the feature gate HPAScaleToZero');
    expect(judge(RULES, [byCpu]).text).not.toContain('HPAScaleToZero');
  });

  test('no mutant makes a rule throw, or print a value that is not there', () => {
    const texts = mutants(SOUND, 'unit', 500).map(({ manifest }) => judge(RULES, [manifest]).text);
    expect(texts.filter((text) => text !== '').length).toBeGreaterThan(100);
    expect(texts.filter((text) => /undefined|NaN|\[object/.test(text))).toEqual([]);
  });

  test.each([
    ['Secret', 'stringData', { 'tls.key': '', 'password hunter2': '' }],
    ['Secret/registry', 'stringData', { '.dockerconfigjson': 'hunter2' }],
    ['Deployment', `${WEB}.env.0.name`, 'PASSWORD=hunter2'],
    ['Deployment', `${WEB}.env.1.value`, 'hunter2'],
  ])('a slip in %s at %s is reported without the secret', (kind, field, value) => {
    const { ids, text } = judge(RULES, [changed(kind, field, value)]);
    expect(ids).toEqual(['invalid-spec']);
    expect(text).not.toContain('hunter2');
  });

  test.each([
    ['Deployment', 'metadata.labels.version', '${VERSION}'],
    ['Deployment', 'spec.selector.matchLabels.app', '${APP}'],
    ['Deployment', `${WEB}.ports.0.containerPort`, '${PORT}'],
    ['Deployment', `${WEB}.resources.requests.cpu`, '${CPU}'],
    ['Deployment', `${WEB}.volumeMounts.0.name`, '${APP}-config'],
    ['Deployment', `${POD}.volumes`, '${VOLUMES}'],
    ['Deployment', `${POD}.terminationGracePeriodSeconds`, '${GRACE}'],
    ['Ingress', 'spec.rules.0.host', 'shop.${DOMAIN}'],
    ['Ingress', 'spec.rules.0.http.paths.1.backend.service.port.number', '${PORT}'],
    ['CronJob', 'spec.schedule', '$(SCHEDULE)'],
    ['Service/edge', 'spec.type', '${TYPE}'],
    ['Service/db', 'spec.clusterIP', '${ADDRESS}'],
    ['Secret/registry', 'stringData', { '.dockerconfigjson': 'ENC[AES256_GCM,data:abc]' }],
  ])('a placeholder in %s at %s is not judged', (kind, field, value) => {
    expect(judge(RULES, [changed(kind, field, value)]).text).toBe('');
  });

  test('a name in a file may hold a variable', () => {
    const named = [changed('ConfigMap', 'metadata', { name: '${APP}-config', namespace: '${TEAM}' })];
    expect(statuses(named, {}, { origin: { file: 'a.yaml', line: 1 } })).toEqual([]);
    expect(statuses(named)).toEqual(['error', 'error']);
  });

  test('what a kustomization may change is not missing, and is wrong only as a warning', () => {
    expect(statuses([changed('Deployment', `${WEB}.image`, undefined)], {}, { mayBeChanged: true })).toEqual([]);
    expect(statuses([changed('Deployment', 'spec.template.metadata', {})], {}, { mayBeChanged: true })).toEqual([]);
    expect(statuses([changed('Ingress', 'spec.rules.0.host', 'PATCH_ME')], {}, { mayBeChanged: true })).toEqual(['warning']);
  });

  test('an object that is applied over an existing one need not be complete', () => {
    const partial = (metadata: object) => [{ ...changed('Deployment', `${WEB}.image`, undefined), metadata }];
    expect(statuses(partial({ name: 'coredns', namespace: 'kube-system' }))).toEqual([]);
    expect(statuses(partial({ name: 'web', annotations: { 'kustomize.toolkit.fluxcd.io/ssa': 'merge' } }))).toEqual([]);
    expect(statuses(partial({ name: 'coredns', namespace: 'shop' }))).toEqual(['error']);
  });

  test('what the schema reports is not reported again', () => {
    const rules = [...SCHEMA_RULES, ...RULES];
    expect(judge(rules, [changed('Deployment', 'spec.selector', undefined)]).ids).toEqual(['missing-field']);
    expect(judge(rules, [changed('Pod', 'spec.containers.0', { name: 'a', imgae: 'a' })]).ids).toEqual(['unknown-field']);
  });

  test.each([
    ['Deployment', `${WEB}.env.0.name`, '1st', { '1.31': ['warning'], '1.32': [], unset: [] }],
    ['Deployment', `${WEB}.restartPolicy`, 'Never', { '1.34': ['warning'], '1.35': [], unset: [] }],
    ['CronJob', 'spec.schedule', 'CRON_TZ=UTC 0 3 * * *', { '1.28': [], '1.29': ['warning'], unset: ['warning'] }],
    ['Service', 'metadata.name', '3d', { '1.35': ['error'], '1.36': [], unset: ['warning'] }],
    ['Service/edge', 'spec.ports.0.nodePort', 443, { unset: ['warning'] }],
    ['CronJob', 'spec.timeZone', 'Atlantic/Atlantis', { unset: ['warning'] }],
  ])('only some clusters refuse %s with %s set to %s', (kind, field, value, expected) => {
    for (const [version, found] of Object.entries(expected)) {
      const kubernetesVersion = version === 'unset' ? undefined : version;
      expect([version, statuses([changed(kind, field, value)], { kubernetesVersion })]).toEqual([version, found]);
    }
  });

  test("a CRD's name is its plural and its group", () => {
    const crd = (name: string) =>
      object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', name, { spec: { group: 'example.com', names: { plural: 'cats' } } });
    expect(judge(RULES, [crd('cat.example.com')]).text).toContain('its plural and its group, cats.example.com');
    expect(judge(RULES, [crd('cats.example.com')]).ids).toEqual([]);
  });
});

describe("a namespace's limits and quota", () => {
  const namespace = object('v1', 'Namespace', 'shop');
  const quota = (hard: object, more = {}) => object('v1', 'ResourceQuota', 'team', { spec: { hard, ...more } });
  const range = (name: string, limit: object) => object('v1', 'LimitRange', name, { spec: { limits: [limit] } });
  const sound = (kind: string) => SOUND.find((manifest) => manifest.kind === kind);
  const replicas = (count: number) => changed('Deployment', 'spec.replicas', count);
  const smallDefaults = range('defaults', { type: 'Container', default: { cpu: '10m' } });

  test.each(OVERRUNS)('row %# is an error, and its twin is not', (bounds, bad, good, message) => {
    expect(judge(RULES, bounded('shop', bounds, bad)).text).toContain(message);
    expect(statuses(bounded('shop', bounds, bad))).toEqual(['error']);
    expect(judge(RULES, bounded('shop', bounds, good)).text).toBe('');
  });

  test('they hold only in their own namespace and scope', () => {
    const elsewhere = { ...quota({ 'limits.cpu': 1 }), metadata: { name: 'team', namespace: 'other' } };
    expect(statuses([namespace, elsewhere, sound('Pod')])).toEqual([]);
    expect(statuses([namespace, quota({ 'limits.cpu': 1 }, { scopes: ['Terminating'] }), sound('Pod')])).toEqual([]);
    expect(statuses([namespace, quota({ 'limits.cpu': 1 }), sound('Pod')])).toEqual(['error']);
  });

  test('a LimitRange that is out of sight may supply what a quota demands', () => {
    expect(statuses([quota({ 'limits.cpu': 1 }), sound('Pod')])).toEqual(['unknown']);
  });

  test('of two defaults that differ, neither is assumed', () => {
    const pod = changed('Pod', 'spec.containers.0.resources', { requests: { cpu: 1 } });
    expect(statuses([smallDefaults, pod])).toEqual(['error']);
    expect(statuses([smallDefaults, range('more', { type: 'Container', default: { cpu: 2 } }), pod])).toEqual([]);
  });

  test("a range must admit Istio's sidecar too", () => {
    const meshed = object('v1', 'Namespace', 'shop', { metadata: { labels: { 'istio-injection': 'enabled' } } });
    const istiod = (resources?: object) =>
      object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'istiod', {
        metadata: { namespace: 'istio-system' },
        spec: { chart: { spec: { chart: 'istiod' } }, values: { global: { proxy: { resources } } } },
      });
    const tight = range('tight', { type: 'Container', max: { cpu: 1 } });
    const annotated = changed('Pod', 'metadata.annotations', { 'sidecar.istio.io/proxyCPULimit': '1' });

    expect(judge(RULES, [meshed, istiod(), tight, sound('Pod')]).text).toContain(
      'sidecar, which has a cpu limit of 2000m, above the maximum of 1',
    );
    expect(statuses([meshed, istiod(), tight, sound('Pod'), sound('Job')])).toEqual(['warning']);
    expect(statuses([meshed, istiod({ limits: { cpu: 1 } }), tight, sound('Pod')])).toEqual([]);
    expect(statuses([meshed, istiod({ limits: null }), tight, sound('Pod')])).toEqual([]);
    expect(statuses([meshed, istiod(), tight, annotated])).toEqual([]);
    expect(statuses([namespace, istiod(), tight, sound('Pod')])).toEqual([]);
  });

  test('a workload with no pods draws only a warning', () => {
    const tight = range('tight', { type: 'Container', max: { memory: '512Mi' } });
    expect(statuses([tight, replicas(1)])).toEqual(['error']);
    expect(statuses([tight, replicas(0)])).toEqual(['warning']);
  });

  test('replicas add up, or the fewest of an autoscaler', () => {
    const bounds = [namespace, smallDefaults, quota({ 'requests.cpu': '220m' })];
    expect(judge(RULES, [...bounds, replicas(3)]).text).toContain(
      'allows 220m of requests.cpu, and the objects of its namespace need at least 330m',
    );
    expect(statuses([...bounds, replicas(3)])).toEqual(['warning']);
    expect(statuses([...bounds, replicas(2)])).toEqual([]);
    expect(statuses([...bounds, replicas(3), sound('HorizontalPodAutoscaler')])).toEqual([]);
  });

  test.each([
    ['requests.storage', '34Gi', '35Gi'],
    ['persistentvolumeclaims', 3, 4],
    ['services', 3, 4],
    ['count/secrets', 1, 2],
    ['services.loadbalancers', 0, 1],
    ['services.nodeports', 0, 1],
    ['pods', 5, 6],
  ])('%s are counted', (entry, tooFew, enough) => {
    expect(judge(RULES, [...SOUND, quota({ [entry]: tooFew })]).ids).toEqual(['resource-quota']);
    expect(judge(RULES, [...SOUND, quota({ [entry]: enough })]).ids).toEqual([]);
  });

  test('claims keep within a range, those of a StatefulSet too', () => {
    const claims = [sound('PersistentVolumeClaim'), sound('StatefulSet')];
    const between = (min: string, max: string) =>
      range('sizes', { type: 'PersistentVolumeClaim', min: { storage: min }, max: { storage: max } });
    const { text } = judge(RULES, [between('6Gi', '9Gi'), ...claims]);
    expect(text).toContain('PersistentVolumeClaim shop/files claims 5Gi of storage, below the minimum of 6Gi');
    expect(text).toContain('StatefulSet shop/db claims 10Gi of storage, above the maximum of 9Gi');
    expect(statuses([between('5Gi', '10Gi'), ...claims])).toEqual([]);
  });
});
