// What real Flux does with Keelson's output is in flux-recording.test.ts, and what the API server refuses in updates.ts.
import { annotated, argoCd, flux, headsOf, object, ofManifests, ofOutputs, output, rendered, textOf } from './lost-and-stuck';
import { UPDATES } from './updates';
import * as k8s from '../../../src/k8s';
import { Kit } from '../../recordings/flux/kit';
import { crdSpec, workloadSpec } from '../../specs';

test.each(UPDATES)('$what', ({ before, after, refusal }) => {
  const effects = ofManifests([before], [after]).filter(({ group }) => group === 'stuck');
  expect(effects.map(({ details }) => details![0])).toEqual(refusal ? [expect.stringContaining(refusal)] : []);
});

test.each([
  ['s3.services.k8s.aws/v1alpha1', 'Bucket', 'name'],
  ['bigquery.cnrm.cloud.google.com/v1beta1', 'BigQueryDataset', 'location'],
])('%s %s keeps its %s', (apiVersion, kind, field) => {
  const [before, after] = ['one', 'two'].map((value) => object(apiVersion, kind, { spec: { [field]: value } }));
  expect(textOf(ofManifests([before], [after]))).toContain(`spec.${field} cannot change from "one" to "two"`);
});

test("neither a Secret's keys nor its values are named, nor a value in a template", () => {
  const secret = (pin: string) => object('v1', 'Secret', { immutable: true, stringData: { [`k${pin}`]: pin } });
  const pod = (value: string) => object('v1', 'Pod', { spec: { containers: [{ name: 'a', env: [{ name: 'PIN', value }] }] } });
  const effects = ofManifests([secret('4711'), pod('4711')], [secret('4712'), pod('4712')]);
  expect(effects).toHaveLength(2);
  expect(textOf(effects)).not.toContain('471');
});

describe('a new selector under Argo CD', () => {
  const changed = (options: string, app = 'site') => {
    const marks = annotated({ 'argocd.argoproj.io/sync-options': options });
    const before = output(argoCd(), (kit) => kit.deployment(marks));
    return ofOutputs(
      before,
      output(argoCd(), (kit) => kit.deployment({ app, image: 'example/web:2.0.0', ...marks })),
    );
  };

  test.each([
    ['Replace=true', 'immutable-field'],
    ['Force=true', 'immutable-field'],
    ['Force=true,ServerSideApply=false', 'object-recreated'],
    ['Force=true,Replace=true', 'object-recreated'],
  ])('with %s is %s', (options, id) => {
    expect(changed(options).map((effect) => effect.id)).toEqual([id]);
  });

  test('is not needed for Force and Replace to delete the object', () => {
    expect(headsOf(changed('Force=true,Replace=true', 'web'))).toEqual(['object-recreated Deployment shop/web']);
  });
});

describe.each(Object.entries({ flux, argoCd, rendered }))('under %s', (_, delivery) => {
  const between = (before: (kit: Kit) => unknown, after: (kit: Kit) => unknown) =>
    ofOutputs(output(delivery(), before), output(delivery(), after));

  test("a Job's new image is stuck without the opt-in", () => {
    const newJob = (kit: Kit) => kit.job({ image: 'example/migrate:2.0.0' });
    expect(between((kit) => kit.job(), newJob)).toMatchObject([{ id: 'immutable-field', stops: 'apps' }]);
    expect(
      between(
        (kit) => kit.job(),
        (kit) => k8s.Replacing.onJobChange(newJob(kit)),
      ),
    ).toEqual([]);
  });

  test('a renamed account has two safe commits, and one that leaves with its pods needs none', () => {
    const using = (name: string) => (kit: Kit) => [
      kit.add('v1', 'ServiceAccount', name),
      kit.deployment({ pod: { serviceAccountName: name } }),
    ];
    expect(between(using('a'), using('b')).at(-1)!.safeCommits).toEqual([
      'add ServiceAccount shop/b and switch to it, but keep ServiceAccount shop/a',
      'once the pods have been replaced, remove ServiceAccount shop/a',
    ]);
    expect(between(using('a'), () => undefined).map(({ group }) => group)).toEqual(['lost', 'lost']);
  });
});

test("a ConfigMap that a release's values name is in use too", () => {
  const using = (name: string) => output(flux(), (kit) => [kit.configMap(name), kit.release({ values: { existingConfigMap: name } })]);
  expect(headsOf(ofOutputs(using('a'), using('b')))).toContain('pruned-while-in-use ConfigMap shop/a');
});

test("in anyone's manifests, a ConfigMap may be renamed with its reader, and not without", () => {
  const settings = (name: string) => object('v1', 'ConfigMap', { metadata: { name } });
  const reader = (name: string) =>
    object('apps/v1', 'Deployment', { spec: workloadSpec('a', { containers: [{ name: 'a', envFrom: [{ configMapRef: { name } }] }] }) });
  const before = [settings('one'), reader('one')];
  expect(headsOf(ofManifests(before, [settings('two'), reader('two')]))).toEqual(['object-deleted ConfigMap shop/one']);
  expect(textOf(ofManifests(before, [settings('two'), reader('one')]))).toContain('is deleted although it stays in use');
});

test("a hook's Job may change", () => {
  const job = (image: string) =>
    object('batch/v1', 'Job', {
      ...annotated({ 'helm.sh/hook': 'pre-upgrade' }),
      spec: { template: { spec: { containers: [{ image }] } } },
    });
  expect(ofManifests([job('a:1')], [job('a:2')])).toEqual([]);
});

describe('a controller that leaves with its objects', () => {
  const release = (chart: string, name = chart) =>
    object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', { metadata: { name }, spec: { interval: '1m', chart: { spec: { chart } } } });
  const stranded = (before: object[], after: object[] = []) => ofManifests(before, after).filter(({ id }) => id === 'finalizer-stranded');

  test.each([
    [
      release('aws-load-balancer-controller', 'lbc'),
      object('v1', 'Service', { spec: { type: 'LoadBalancer', loadBalancerClass: 'service.k8s.aws/nlb' } }),
    ],
    [release('sqs-chart'), object('sqs.services.k8s.aws/v1alpha1', 'Queue')],
    [release('keda'), object('keda.sh/v1alpha1', 'ScaledObject')],
    [object('core.cnrm.cloud.google.com/v1beta1', 'ConfigConnector'), object('bigquery.cnrm.cloud.google.com/v1beta1', 'BigQueryDataset')],
  ])('strands them (%#)', (controller, ward) => {
    expect(stranded([controller, ward]).map(({ resource }) => resource.manifest.kind)).toEqual([ward.kind]);
    expect(stranded([controller, ward], [controller])).toEqual([]);
    expect(stranded([controller, ward], [ward])).toEqual([]);
  });

  test('strands none if another takes its place, or if they have no finalizer', () => {
    expect(stranded([release('keda'), object('keda.sh/v1alpha1', 'ScaledObject')], [release('keda', 'scaler')])).toEqual([]);
    expect(stranded([release('kube-prometheus-stack'), object('monitoring.coreos.com/v1', 'ServiceMonitor')])).toEqual([]);
  });

  test('is known by its rights, if it is in sight', () => {
    const rbac = 'rbac.authorization.k8s.io/v1';
    const operator = (resources: string[]) => [
      object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { spec: crdSpec('Widget', 'example.com') }),
      object(rbac, 'ClusterRole', { rules: [{ apiGroups: ['example.com'], resources, verbs: ['update'] }] }),
      object(rbac, 'ClusterRoleBinding', {
        roleRef: { kind: 'ClusterRole', name: 'a' },
        subjects: [{ kind: 'ServiceAccount', namespace: 'shop', name: 'operator' }],
      }),
      object('apps/v1', 'Deployment', { spec: workloadSpec('a', { serviceAccountName: 'operator' }) }),
      object('example.com/v1', 'Widget'),
    ];
    expect(stranded(operator(['widgets', 'widgets/finalizers']))[0].safeCommits).toEqual([
      'remove Widget shop/a, but keep Deployment shop/a',
      'once the object is gone from the cluster, remove Deployment shop/a',
    ]);
    expect(stranded(operator(['widgets']))).toEqual([]);
  });

  test('keeps running under Argo CD without cascadeDeletes', () => {
    const ids = (cascadeDeletes: boolean) => {
      const before = output(argoCd({ cascadeDeletes }), (kit) => kit.platform({ hasController: true, hasEntrypoint: true }));
      return ofOutputs(
        before,
        output(argoCd({ cascadeDeletes }), (kit) => kit.platform({})),
      ).map(({ id }) => id);
    };
    expect(ids(true)).toContain('finalizer-stranded');
    expect(ids(false)).not.toContain('finalizer-stranded');
  });
});

describe("Argo CD's root Application", () => {
  test('must be led to a new path', () => {
    const effects = ofOutputs(output(argoCd()), output(argoCd({ path: 'clusters/new' })));
    expect(headsOf(effects)).toEqual(['root-application-moved Application argocd/keelson']);
    expect(effects[0].safeCommits).toHaveLength(2);
  });

  test('stays beside one of a new name, and the releases are renamed with it', () => {
    const named = (name: string) => output(argoCd({ name, cascadeDeletes: true }), (kit) => kit.release());
    expect(headsOf(ofOutputs(named('old'), named('new')))).toEqual([
      'release-uninstalled Application argocd/old-shop.store',
      'root-application-renamed Application argocd/old',
    ]);
  });
});
