import { ApiObject, Chart, Duration, JsonPatch, Lazy, Testing } from 'cdk8s';
import * as k8s from '../../../src/k8s';
import { addObject, errorOf, findingIds, meshedApp, synth, testApp } from '../../helpers';
import { CLAIM_SPEC, workloadSpec } from '../../specs';

const AGENT = { chart: 'agent', version: '2.4.1', repository: 'https://charts.example.com', namespace: 'default' };
const NOT_FARGATE = { key: 'eks.amazonaws.com/compute-type', operator: 'NotIn', values: ['fargate'] };

function output(props: any = {}, id = 'agent') {
  const { app, chart } = testApp();
  new k8s.HardenedHelmRelease(chart, id, { ...AGENT, ...props });
  return synth(app);
}
const specOf = (props: any) => output(props).get('HelmRelease').spec;
const refusal = (props: any, id?: string) => errorOf(() => output(props, id));

describe('identity', () => {
  test('the construct id is the name, stated so that Flux derives none', () => {
    const { metadata, spec } = output({}, 'node-agent').get('HelmRelease');
    expect([metadata.name, metadata.namespace, spec.releaseName]).toEqual(['node-agent', 'default', 'node-agent']);
  });

  test('53 characters fit and 54 do not', () => {
    expect(output({}, 'a'.repeat(53)).get('HelmRelease').spec.releaseName).toHaveLength(53);
    expect(refusal({}, 'a'.repeat(54))).toMatch(/has 54 characters; use at most 53; change the id or set releaseName/);
  });

  test('an id that is no legal name needs releaseName', () => {
    expect(refusal({}, 'NodeAgent')).toMatch(/\[platform\/NodeAgent\] the construct id "NodeAgent" .* set releaseName/);
    expect(output({ releaseName: 'agent' }, 'NodeAgent').get('HelmRelease').spec.releaseName).toBe('agent');
  });

  test('one name collides in one namespace, and not in two', () => {
    const { app, chart } = testApp();
    new k8s.HardenedHelmRelease(chart, 'agent', AGENT);
    new k8s.HardenedHelmRelease(new Chart(app, 'system'), 'agent', { ...AGENT, namespace: 'kube-system' });
    expect(synth(app).all('HelmRelease')).toHaveLength(2);
    new k8s.HardenedHelmRelease(new Chart(app, 'again'), 'agent', AGENT);
    expect(errorOf(() => app.synth())).toBe(
      '[again/agent] release default/agent collides with the one at [platform/agent]; set releaseName on one of them',
    );
  });

  test("the namespace falls back on the chart's, and is otherwise required", () => {
    expect(
      new k8s.HardenedHelmRelease(new Chart(Testing.app(), 'c', { namespace: 'team' }), 'agent', { ...AGENT, namespace: undefined })
        .namespace,
    ).toBe('team');
    expect(refusal({ namespace: undefined })).toContain('namespace is required');
  });
});

describe('source', () => {
  test.each([
    'latest',
    '1.x',
    '*',
    '1.24',
    '1',
    '^1.2.3',
    '~1.2.3',
    '>=1.2.3',
    '=1.2.3',
    '1.2.3 - 2.0.0',
    '1.2.3 || 1.2.4',
    '1.2.x',
    ' 1.2.3',
    '',
    1.2,
  ])('the version %p is refused', (version) => expect(refusal({ version })).toContain('is not an exact version'));

  test.each(['1.2.3', 'v1.16.2', '1.0.0-rc.1', '1.2.3+up4'])('the version %s is kept', (version) => {
    expect(specOf({ version }).chart.spec.version).toBe(version);
  });

  test('all problems come at once', () => {
    const error = refusal({
      chart: 'bitnami/nginx',
      version: undefined,
      repository: 'http://charts.example.com',
      waitTimeout: 300,
      retries: -1,
    });
    expect(error).toMatch(/^5 problems/);
  });

  test('a login in the address is refused without being repeated', () => {
    const error = refusal({ repository: 'https://me:hunter2@charts.example.com' });
    expect(error).toContain('credentialsSecretName');
    expect(error).not.toContain('hunter2');
  });

  test('an https repository', () => {
    const repository = output({ repository: 'https://charts.example.com/stable/', credentialsSecretName: 'login' });
    expect(repository.get('HelmRepository', 'agent').spec).toMatchObject({
      url: 'https://charts.example.com/stable',
      secretRef: { name: 'login' },
    });
    expect(repository.get('HelmRelease').spec.chart.spec.sourceRef).toEqual({ kind: 'HelmRepository', name: 'agent' });
  });

  test('an oci repository', () => {
    const repository = output({ repository: 'oci://registry.example.com/charts', version: '1.2.3+up4', credentialsSecretName: 'login' });
    expect(repository.get('OCIRepository', 'agent').spec).toMatchObject({
      url: 'oci://registry.example.com/charts/agent',
      ref: { tag: '1.2.3_up4' },
      secretRef: { name: 'login' },
    });
    expect(repository.get('HelmRelease').spec).toMatchObject({ chartRef: { kind: 'OCIRepository', name: 'agent' } });
    expect(repository.get('HelmRelease').spec.chart).toBeUndefined();
  });

  test('an oci address that already ends in the chart warns', () => {
    expect(output({ repository: 'oci://ghcr.io/acme/charts/agent' }).stderr).toContain('(chart-name-repeated)');
    expect(output({ repository: 'oci://public.ecr.aws/agent' }).stderr).not.toContain('warning');
  });

  test('a known chart warns about a version that was not rendered', () => {
    const istiod = { chart: 'istiod', repository: 'https://blob.istio.io/istio-release/charts' };
    expect(output({ ...istiod, version: '1.30.1' }).stderr).toMatch(
      /warning: \[platform\/agent\] istiod 1.30.1 has not been rendered.*\(untested-version\)/,
    );
    expect(output({ ...istiod, version: '1.30.3' }).stderr).not.toContain('warning');
  });
});

describe('behaviour', () => {
  test('defaults', () => {
    const action = { crds: 'CreateReplace', remediation: { retries: 3 } };
    expect(specOf({})).toMatchObject({ timeout: '5m', install: action, upgrade: action, driftDetection: { mode: 'enabled' } });
    expect(specOf({ chart: 'istiod', repository: 'oci://ghcr.io/istio/release/charts' }).timeout).toBe('8m');
  });

  test('options', () => {
    expect(
      specOf({
        waitTimeout: Duration.seconds(90),
        retries: 0,
        skipSchemaValidation: true,
        ignoreDrift: [{ kind: 'Deployment', name: 'a.b', paths: ['/spec/replicas'] }],
        valuesFrom: [{ secretName: 'db', key: 'password', targetPath: 'auth.password' }],
      }),
    ).toMatchObject({
      timeout: '90s',
      upgrade: { remediation: { retries: 0 }, disableSchemaValidation: true },
      driftDetection: { ignore: [{ paths: ['/spec/replicas'], target: { kind: 'Deployment', name: 'a\\.b' } }] },
      valuesFrom: [{ kind: 'Secret', name: 'db', valuesKey: 'password', targetPath: 'auth.password' }],
    });
  });

  test.each([
    [{ excludeFargate: true }, 'excludeFargate would be ignored because daemonSet is not true'],
    [{ daemonSet: true, excludeFargate: false, affinityPaths: ['a'] }, 'affinityPaths would be ignored'],
    [{ driftDetection: false, ignoreDrift: [] }, 'ignoreDrift would be ignored'],
  ])('%j is refused', (props, message) => expect(refusal(props)).toContain(message));

  test('a patch reaches a field that the bindings do not know', () => {
    const { app, chart } = testApp();
    ApiObject.of(new k8s.HardenedHelmRelease(chart, 'agent', AGENT)).addJsonPatch(JsonPatch.add('/spec/future', true));
    expect(synth(app).get('HelmRelease').spec.future).toBe(true);
  });

  test('a stage may take as long as its slowest chain of releases', () => {
    const { app, chart } = testApp();
    const first = new k8s.HardenedHelmRelease(chart, 'first', { ...AGENT, namespace: 'kube-system', waitTimeout: Duration.minutes(10) });
    new k8s.HardenedHelmRelease(chart, 'second', { ...AGENT, dependsOn: [first] });
    new k8s.HardenedHelmRelease(chart, 'late', { ...AGENT, dependsOn: [first], stage: k8s.Stage.APPS });
    const repository = synth(app);
    expect(repository.get('HelmRelease', 'second').spec.dependsOn).toEqual([{ name: 'first', namespace: 'kube-system' }]);
    expect(['controllers', 'apps', 'base'].map((stage) => repository.read(`${stage}.yaml`).spec.timeout)).toEqual(['20m', '10m', '5m']);
    expect(repository.stageOf('HelmRepository', 'late')).toBe('apps');
  });

  test('a cycle is refused', () => {
    const { chart } = testApp();
    const first = new k8s.HardenedHelmRelease(chart, 'first', AGENT);
    const second = new k8s.HardenedHelmRelease(chart, 'second', { ...AGENT, dependsOn: [first] });
    const third = new k8s.HardenedHelmRelease(chart, 'third', { ...AGENT, dependsOn: [second] });
    expect(() => first.addDependsOn(third)).toThrow('neither would ever be installed');
  });
});

describe('values', () => {
  const values = {
    a: null,
    b: k8s.HardenedHelmRelease.NULL,
    c: undefined,
    d: [null, { e: null }],
    f: {},
    g: { constructor: 'x', value: 1 },
    h: Lazy.any({ produce: () => ({ i: null }) }),
  };
  const expected = { a: null, b: null, d: [null, { e: null }], f: {}, g: { constructor: 'x', value: 1 }, h: { i: null } };

  test('come through whole, nulls included', () => expect(specOf({ values }).values).toEqual(expected));

  test('also in an ordinary app', () => {
    const chart = Testing.chart();
    new k8s.HardenedHelmRelease(chart, 'agent', { ...AGENT, values });
    expect(Testing.synth(chart).find(({ kind }) => kind === 'HelmRelease').spec.values).toEqual(expected);
  });

  test.each([
    [{ a: { b: new Date(0) } }, 'values.a.b is a Date'],
    [{ a: [NaN] }, 'values.a[0] is NaN'],
    [{ a: [undefined] }, 'values.a[0] is undefined'],
    ['a: 1', 'values is not a map'],
  ])('%p is refused', (bad, message) => expect(refusal({ values: bad })).toContain(message));
});

describe('the Fargate exclusion', () => {
  const affinity = (nodeSelectorTerms: any) => ({
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
  });
  const pool = (name: string) => ({ key: 'pool', operator: 'In', values: [name] });
  const byName = { matchFields: [{ key: 'metadata.name', operator: 'In', values: ['n'] }] };

  test('is the only term when there is none', () => {
    expect(specOf({ daemonSet: true }).values).toEqual({ affinity: affinity([{ matchExpressions: [NOT_FARGATE] }]) });
    expect(specOf({ daemonSet: true, excludeFargate: false }).values).toEqual({});
  });

  test("goes inside every term, once, and leaves the caller's values alone", () => {
    const values = {
      affinity: { ...affinity([{ matchExpressions: [pool('a')] }, byName, { matchExpressions: [NOT_FARGATE] }]), podAffinity: {} },
    };
    const before = JSON.stringify(values);
    expect(specOf({ daemonSet: true, values }).values.affinity).toEqual({
      ...affinity([
        { matchExpressions: [pool('a'), NOT_FARGATE] },
        { ...byName, matchExpressions: [NOT_FARGATE] },
        { matchExpressions: [NOT_FARGATE] },
      ]),
      podAffinity: {},
    });
    expect(JSON.stringify(values)).toBe(before);
  });

  test('goes to each configured path', () => {
    const excluded = { affinity: affinity([{ matchExpressions: [NOT_FARGATE] }]) };
    expect(specOf({ daemonSet: true, affinityPaths: ['node.affinity', 'windows.affinity'] }).values).toEqual({
      node: excluded,
      windows: excluded,
    });
  });

  test('warns when the values suggest another path', () => {
    expect(output({ daemonSet: true, values: { node: { affinity: {} } } }).stderr).toMatch(/values has node.affinity.*affinity-path-unset/);
  });

  test.each([
    [affinity([{}]), 'matches no node'],
    [affinity('{{ tpl }}'), 'is not a list'],
    [null, 'is not a map'],
  ])('refuses %j', (given, message) => expect(refusal({ daemonSet: true, values: { affinity: given } })).toContain(message));
});

describe('stages', () => {
  test('a release in a meshed namespace must be in apps', () => {
    const { app, chart } = meshedApp();
    const release = new k8s.HardenedHelmRelease(chart, 'agent', { ...AGENT, namespace: 'production' });
    expect(errorOf(() => app.synth())).toMatch(/meshed namespace production.*set its stage to Stage.APPS \(release-races-injector\)/);
    k8s.Staging.assign(release, k8s.Stage.APPS);
    expect(findingIds(app)).toEqual([]);
  });

  test('so must the workloads that a release was rendered to', () => {
    const { app, chart } = meshedApp();
    const spec = workloadSpec('agent');
    k8s.Staging.assign(addObject(chart, 'apps/v1', 'Deployment', 'agent', { namespace: 'production', spec }), k8s.Stage.CONTROLLERS);
    expect(findingIds(app)).toEqual(['release-races-injector']);
  });

  test.each<[string, (chart: Chart) => any]>([
    ['a release', (chart) => ({ dependsOn: [new k8s.HardenedHelmRelease(chart, 'late', { ...AGENT, stage: k8s.Stage.APPS })] })],
    [
      'a Secret with values',
      (chart) => (k8s.Staging.assign(addObject(chart, 'v1', 'Secret', 's'), k8s.Stage.APPS), { valuesFrom: [{ secretName: 's' }] }),
    ],
    [
      'an ExternalSecret with its login',
      (chart) => (
        addObject(chart, 'external-secrets.io/v1', 'ExternalSecret', 's', { namespace: 'default' }),
        { credentialsSecretName: 's' }
      ),
    ],
    [
      'a volume named in its values',
      (chart) => (
        addObject(chart, 'v1', 'PersistentVolumeClaim', 'data', { spec: CLAIM_SPEC }),
        { values: { persistence: { existingClaim: 'data' } } }
      ),
    ],
    ['its namespace', (chart) => (k8s.Staging.assign(new k8s.HardenedNamespace(chart, 'late'), k8s.Stage.APPS), { namespace: 'late' })],
  ])('a release cannot need %s from a later stage', (_, arrange) => {
    const { app, chart } = testApp();
    const release = new k8s.HardenedHelmRelease(chart, 'agent', { ...AGENT, ...arrange(chart) });
    expect(errorOf(() => app.synth())).toMatch(/is in the stage controllers but needs .* from apps/);
    k8s.Staging.assign(release, k8s.Stage.APPS);
    expect(findingIds(app)).toEqual([]);
  });

  test('a namespace that nothing declares warns once', () => {
    expect(output({ namespace: 'tools' }).stderr.match(/undeclared-namespace/g)).toHaveLength(1);
  });
});
