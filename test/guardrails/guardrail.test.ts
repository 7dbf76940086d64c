import { App, Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { Action, Condition, Engine, Field, Guardrail, GuardrailProps } from '../../src/guardrails';
import { Delivery, Findings } from '../../src/k8s';
import { addObject, errorOf, findingIds, scratch, synth, testApp } from '../helpers';
import { crdSpec, workloadSpec } from '../specs';

const guard = (scope: Construct, props: Partial<GuardrailProps> = {}, id = 'owned') =>
  new Guardrail(scope, id, {
    kinds: [{ apiGroup: '', kind: 'ConfigMap' }],
    condition: Condition.present(Field.label('example.com/team')),
    message: 'name the team',
    ...props,
  });
const offender = (scope: Construct, rest = {}) => addObject(scope, 'v1', 'ConfigMap', 'settings', { namespace: 'default', ...rest });

test('a finding names the object, the field and the guardrail', () => {
  const { app, chart } = testApp();
  guard(chart);
  const { node } = offender(chart);
  const message =
    'ConfigMap default/settings breaks a guardrail (metadata.labels["example.com/team"] is missing), so the cluster would refuse it; name the team';
  expect(Findings.of(app).list()).toEqual([{ id: 'owned', severity: 'error', path: node.path, message }]);
});

test.each<[Partial<GuardrailProps>, string, string[]]>([
  [{}, 'error', ['useless-acknowledgement', 'owned']],
  [{ engines: [] }, 'error', []],
  [{ action: Action.WARN }, 'warning', []],
  [{ action: Action.AUDIT }, 'warning', []],
])('with %j a finding is an %s, and acknowledging it leaves %j', (props, severity, left) => {
  const { app, chart } = testApp();
  guard(chart, props);
  offender(chart);
  expect(Findings.of(app).list()).toMatchObject([{ severity }]);
  Findings.of(chart).acknowledge('owned', 'it predates the rule');
  expect(findingIds(app)).toEqual(left);
});

test('an object that is being deleted is exempt', () => {
  const { app, chart } = testApp();
  guard(chart);
  offender(chart, { metadata: { deletionTimestamp: '2026-01-01T00:00:00Z' } });
  expect(findingIds(app)).toEqual([]);
});

test('in an ordinary App it judges objects that Keelson did not make, even late ones', () => {
  const app = new App({ outdir: scratch() });
  const chart = new Chart(app, 'chart');
  guard(chart, { engines: [] });
  app.synth();
  offender(chart);
  expect(errorOf(() => app.synth())).toContain('name the team (owned)');
});

test('by default it emits an admission policy that spares the system and the delivery', () => {
  const { app, chart } = testApp({ delivery: Delivery.flux({ path: 'platform', namespace: 'gitops' }) });
  guard(chart, { excludedNamespaces: ['legacy'] });
  const output = synth(app);
  expect(output.objects.map(({ manifest }) => manifest.kind).sort()).toEqual([
    'ValidatingAdmissionPolicy',
    'ValidatingAdmissionPolicyBinding',
  ]);
  expect(output.get('ValidatingAdmissionPolicy').spec.matchConstraints.namespaceSelector.matchExpressions[0].values).toEqual([
    'kube-system',
    'gatekeeper-system',
    'gitops',
    'legacy',
  ]);
});

test('under Argo CD, templates have distinct names and come a wave before their Constraints', () => {
  const { app, chart } = testApp({ delivery: Delivery.argoCd({ repoUrl: 'https://example.com/platform.git', path: 'platform' }) });
  const names = ['a-b', 'ab', 'a'.repeat(63), 'a'.repeat(62)];
  for (const name of names) guard(chart, { engines: [Engine.GATEKEEPER], action: Action.AUDIT }, name);
  const output = synth(app);
  const wave = ({ metadata }: any) => Number(metadata.annotations['argocd.argoproj.io/sync-wave']);
  expect(output.all('ConstraintTemplate')).toHaveLength(names.length);
  for (const template of output.all('ConstraintTemplate')) {
    const { kind } = template.spec.crd.spec.names;
    const constraint = output.get(kind);
    expect(template.metadata.name).toBe(kind.toLowerCase());
    expect(`${kind}List`.length).toBeLessThanOrEqual(63);
    expect([output.stageOf('ConstraintTemplate', template.metadata.name), output.stageOf(kind)]).toEqual(['config', 'policy']);
    expect(wave(constraint)).toBeGreaterThan(wave(template));
    expect(constraint.metadata.annotations['argocd.argoproj.io/sync-options']).toBe('SkipDryRunOnMissingResource=true');
    expect(constraint.spec).toMatchObject({
      enforcementAction: 'dryrun',
      match: { excludedNamespaces: expect.arrayContaining(['argocd']) },
    });
  }
});

test('a plural that a CRD of the app contradicts stops synth', () => {
  const { app, chart } = testApp();
  guard(chart, { kinds: [{ apiGroup: 'example.com', kind: 'Mouse' }] });
  addObject(chart, 'apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'mice.example.com', {
    spec: crdSpec('Mouse', 'example.com', { names: { kind: 'Mouse', plural: 'mice' } }),
  });
  expect(errorOf(() => app.synth())).toContain('set plural to "mice"');
});

const present = Condition.present(Field.path('spec.a'));
test.each<[string, Partial<GuardrailProps>]>([
  ['kinds [] is not a list with something', { kinds: [] }],
  ['leave out the version', { kinds: [{ apiGroup: 'apps/v1', kind: 'Deployment' }] }],
  ['has no regular plural', { kinds: [{ apiGroup: 'elbv2.k8s.aws', kind: 'IngressClassParams' }] }],
  ['is taken', { name: 'unresolved-token' }],
  ['one line', { message: 'a\nb' }],
  ['namespaces [] is not a list with something', { namespaces: [] }],
  ['would be ignored', { namespaces: ['a'], excludedNamespaces: ['b'] }],
  ['outside every and some', { condition: Condition.present(Field.element()) }],
  ['too large', { condition: Condition.allOf(Array(1500).fill(present)) }],
  [
    'nested 21 deep',
    {
      condition: Array(20)
        .fill(0)
        .reduce((inner) => Condition.every(Field.path('spec'), inner), present),
    },
  ],
])('refuses props: %s', (message, props) => expect(() => guard(testApp().chart, props)).toThrow(message));

test('refuses an admission policy on a cluster that has none', () => {
  expect(() => guard(testApp({ kubernetesVersion: '1.29' }).chart)).toThrow('needs Kubernetes 1.30');
});

test('a kind in the wrong group warns, since it would pass everything', () => {
  const { app, chart } = testApp();
  addObject(chart, 'apps/v1', 'Deployment', 'api', { spec: workloadSpec('api') });
  new Guardrail(chart, 'owned', {
    kinds: [{ apiGroup: '', kind: 'Deployment' }],
    condition: Condition.present(Field.label('team')),
    message: 'name a team',
  });
  expect(findingIds(app)).toEqual(['guardrail-kind']);
});

test('the reason is given also when it is only that a field is set', () => {
  const { app, chart } = testApp();
  addObject(chart, 'v1', 'ConfigMap', 'settings', { immutable: true });
  guard(chart, { condition: Condition.absent(Field.path('immutable')) });
  expect(errorOf(() => app.synth())).toContain('breaks a guardrail (immutable is set)');
});
