import { ApiObject, Chart, Duration, JsonPatch, Lazy } from 'cdk8s';
import { fixture, object } from './fixture';
import * as k8s from '../../../../src/k8s';
import { errorOf, findingIds, synth } from '../../../helpers';
import { crdSpec, workloadSpec } from '../../../specs';

const crd = (kind: string, spec = {}) =>
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${kind.toLowerCase()}s.cert-manager.io`, {
    spec: crdSpec(kind, 'cert-manager.io', spec),
  });
const workload = (kind: string, name: string, pod = {}) => object('apps/v1', kind, name, { spec: workloadSpec(name, pod) });
const hook = (apiVersion: string, kind: string, name: string, events: string, policy = 'before-hook-creation') =>
  object(apiVersion, kind, name, { metadata: { annotations: { 'helm.sh/hook': events, 'helm.sh/hook-delete-policy': policy } } });
const child = (release: k8s.HardenedHelmRelease, id: string) => release.node.findChild(id) as ApiObject;

describe('objects', () => {
  test('each is a patchable child, and loses and gains nothing on its way through cdk8s', () => {
    const spec = { none: null, constructor: { value: 1, other: 2 }, empty: {} };
    const { app, release } = fixture({
      agent: [
        {
          apiVersion: 'v1',
          kind: 'List',
          items: [object('a.example.com/v1', 'Gateway', 'main', { spec }), object('b.example.com/v1', 'Gateway', 'main')],
        },
        object('v1', 'ConfigMap', 'main', {
          metadata: { namespace: 'default', labels: { team: 'own', constructor: 'x' }, annotations: null },
        }),
        object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'main', { metadata: { namespace: 'stray' } }),
      ],
    }).start();
    const agent = release('agent', {}, new Chart(app, 'labelled', { namespace: 'elsewhere', labels: { team: 'chart' } }));
    expect(agent.node.children.map(({ node }) => node.id)).toEqual([
      'Gateway.a.example.com:main',
      'Gateway.b.example.com:main',
      'ConfigMap:main@default',
      'ClusterRole.rbac.authorization.k8s.io:main',
    ]);
    child(agent, 'Gateway.a.example.com:main').addJsonPatch(JsonPatch.add('/spec/empty/added', 1));
    child(agent, 'ConfigMap:main@default').metadata.addLabel('added', 'yes');

    const { all, get, files } = synth(app);
    expect(all('Gateway')[0]).toEqual(
      object('a.example.com/v1', 'Gateway', 'main', { metadata: { namespace: 'kube-system' }, spec: { ...spec, empty: { added: 1 } } }),
    );
    expect(get('ConfigMap').metadata).toEqual({
      name: 'main',
      namespace: 'default',
      labels: { team: 'own', constructor: 'x', added: 'yes' },
    });
    expect(get('ClusterRole').metadata).toEqual({ name: 'main' });
    expect(synth(app).files).toEqual(files);
  });

  test.each([
    [['a: 1\nb: 2\na: 3'], 'agent/templates/all.yaml:3: the key "a" is repeated'],
    [['just: text'], 'agent/templates/all.yaml:1: the document has no apiVersion and kind'],
    [['apiVersion: v1\nkind: ConfigMap'], 'the ConfigMap has no metadata.name'],
    [[object('v1', 'ConfigMap', 'a'), object('v1', 'ConfigMap', 'a', { data: {} })], 'ConfigMap a is rendered twice'],
  ])('bad output is refused: %j', (output, message) => {
    expect(() => fixture({ agent: output }).start().release('agent')).toThrow(message);
  });

  test('two charts may ship one CRD, unless it differs', () => {
    const { app, release } = fixture({ a: [crd('Issuer')], b: [crd('Issuer')], c: [crd('Issuer', { scope: 'Cluster' })] }).start();
    release('a');
    release('b');
    expect(synth(app).all('CustomResourceDefinition')).toHaveLength(1);
    release('c');
    expect(findingIds(app)).toEqual(['duplicate-object']);
  });

  test('test hooks are dropped, hooks that only have to exist are kept, and the rest are refused by name', () => {
    const { app, release } = fixture({
      agent: [
        hook('v1', 'Pod', 'test-RUN', 'test'),
        hook('v1', 'ConfigMap', 'kept', 'pre-install, pre-upgrade'),
        hook('batch/v1', 'Job', 'migrate', 'pre-upgrade'),
        hook('v1', 'ConfigMap', 'farewell', 'pre-delete'),
        hook('v1', 'ServiceAccount', 'temporary', 'pre-install', 'hook-succeeded'),
      ],
    }).start();
    const agent = release('agent');
    expect(
      k8s.Findings.of(app)
        .list()
        .map(({ id, severity, message }) => `${severity} ${id} ${message.split(' is ')[0]}`),
    ).toEqual(['Job migrate', 'ConfigMap farewell', 'ServiceAccount temporary'].map((name) => `error chart-hook-refused ${name}`));
    k8s.Findings.of(agent).acknowledge('chart-hook-refused', 'a test');
    expect(synth(app).objects.map(({ manifest }) => manifest.metadata)).toEqual([{ name: 'kept', namespace: 'kube-system' }]);
  });
});

describe('values', () => {
  test('they are resolved, and reach helm on stdin alone', () => {
    const { start, seen } = fixture({ agent: [] });
    const resolvers = [{ resolve: (context: any) => context.value === 'placeholder' && context.replaceValue('resolved') }];
    start({}, { resolvers }).release('agent', {
      values: { a: 'placeholder', b: Lazy.any({ produce: () => 'lazy' }), c: null, d: undefined, constructor: 1 },
    });
    expect(seen('stdin')).toBe('a: resolved\nb: lazy\nc: null\nconstructor: 1\n');
    expect(seen('calls')).toMatch(/^template agent \S+ --namespace=kube-system --kube-version=v1.34.0 --include-crds --values=-$/m);
  });

  test('one that changes after the render stops synth', () => {
    const { app, release } = fixture({ agent: [] }).start();
    const hosts = ['a'];
    release('agent', { values: { hosts: Lazy.any({ produce: () => hosts }) } });
    hosts.push('b');
    expect(errorOf(() => app.synth())).toContain('values.hosts.1 changed after the chart was rendered');
  });

  test('a CDK token never reaches a template', () => {
    expect(() =>
      fixture({ agent: [] })
        .start()
        .release('agent', { values: { role: '${Token[TOKEN.1]}' } }),
    ).toThrow('values.role is an AWS CDK token');
  });
});

describe('stages', () => {
  const { start } = fixture({
    issuer: [
      crd('Certificate'),
      object('v1', 'ServiceAccount', 'issuer'),
      object('cert-manager.io/v1', 'ClusterIssuer', 'issuer'),
      workload('Deployment', 'issuer'),
      object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'issuer', {
        webhooks: [
          {
            name: 'webhook.cert-manager.io',
            clientConfig: { url: 'https://issuer.example.com' },
            sideEffects: 'None',
            admissionReviewVersions: ['v1'],
            rules: [{ apiGroups: ['cert-manager.io', 'apps'], apiVersions: ['*'], operations: ['CREATE'], resources: ['*'] }],
          },
        ],
      }),
    ],
    user: [
      object('cert-manager.io/v1', 'Certificate', 'serving', { spec: { secretName: 'tls' } }),
      workload('Deployment', 'user', {
        containers: [{ name: 'user', image: 'user:1', volumeMounts: [{ name: 'tls', mountPath: '/tls' }] }],
        volumes: [{ name: 'tls', secret: { secretName: 'tls' } }],
      }),
    ],
  });

  test.each([
    [undefined, ['base', 'base', 'controllers', 'config']],
    [k8s.Stage.BASE, ['base', 'base', 'base', 'config']],
    [k8s.Stage.APPS, ['base', 'apps', 'apps', 'apps']],
  ])('of a release in the stage %s', (stage, expected) => {
    const { app, release } = start();
    release('issuer', { stage });
    const { stageOf } = synth(app);
    expect(['CustomResourceDefinition', 'ServiceAccount', 'Deployment', 'ClusterIssuer'].map((kind) => stageOf(kind))).toEqual(expected);
  });

  test('a custom resource waits for its webhook, and a workload that would wait for it for ever is reported', () => {
    const { app, release } = start();
    release('user', { waitTimeout: Duration.minutes(2) });
    expect(synth(app).stageOf('Certificate')).toBe('controllers');
    const issuer = release('issuer');
    expect(errorOf(() => app.synth())).toMatch(
      /Deployment kube-system\/user is in the stage controllers but needs Certificate .* from config.*Stage.BASE.*\(staged-too-early\)$/,
    );

    k8s.Staging.assign(issuer, k8s.Stage.BASE);
    const { stageOf, files } = synth(app);
    expect(stageOf('Certificate')).toBe('controllers');
    expect(files['apply.sh'].slice(files['apply.sh'].indexOf('apply base')).split('\n').filter(Boolean)).toEqual([
      'apply base "$@"',
      'kubectl "$@" wait --for=condition=Established --timeout=60s \\',
      '  crd/certificates.cert-manager.io',
      'kubectl "$@" rollout status --namespace=kube-system deployment.apps/issuer --timeout=300s',
      'apply controllers "$@"',
      'kubectl "$@" rollout status --namespace=kube-system deployment.apps/user --timeout=120s',
      'apply config "$@"',
    ]);
  });
});

describe('Fargate', () => {
  const key = 'eks.amazonaws.com/compute-type';
  const terms = (...expressions: object[]) => {
    const nodeSelectorTerms = expressions.map((one) => ({ matchExpressions: [one] }));
    return { affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } } };
  };
  const excluded = { key, operator: 'NotIn', values: ['fargate'] };

  test.each([
    ['no affinity', {}, false],
    ['the exclusion', terms(excluded), true],
    ['the exclusion in one of two terms', terms(excluded, { key: 'pool', operator: 'Exists' }), false],
    ['the exclusion of other nodes', terms({ ...excluded, values: ['auto'] }), false],
    ['a choice of other nodes', terms({ key, operator: 'In', values: ['auto'] }), true],
    ['a selector for other nodes', { nodeSelector: { [key]: 'auto' } }, true],
  ])('a DaemonSet with %s', (_, pod, passes) => {
    const { start } = fixture({ agent: [workload('DaemonSet', 'agent', pod)] });
    expect(findingIds(start().release('agent', { daemonSet: true }))).toEqual(passes ? [] : ['daemonset-on-fargate']);
    expect(findingIds(start().release('agent', { daemonSet: true, excludeFargate: false }))).toEqual([]);
  });

  test('a patch mends it', () => {
    const agent = fixture({ agent: [workload('DaemonSet', 'agent')] })
      .start()
      .release('agent', { daemonSet: true });
    child(agent, 'DaemonSet.apps:agent').addJsonPatch(JsonPatch.add('/spec/template/spec/affinity', terms(excluded).affinity));
    expect(findingIds(agent)).toEqual([]);
  });
});

test('props that cannot be honoured are reported', () => {
  const { start } = fixture({ agent: [object('apps/v1', 'Deployment', 'agent', { spec: { ...workloadSpec('agent'), replicas: 1 } })] });
  const ignoring = (pointer: string) => ({ ignoreDrift: [{ kind: 'Deployment', paths: [pointer] }] });
  for (const props of [{ retries: 1 }, { driftDetection: false }, { credentialsSecretName: 'login' }, ignoring('/spec/replicas')]) {
    expect(findingIds(start().release('agent', props))).toEqual(['prop-not-honoured']);
  }
  expect(findingIds(start().release('agent', ignoring('/spec/paused')))).toEqual([]);
  expect(() => start().release('agent', { valuesFrom: [{ secretName: 'values' }] })).toThrow('valuesFrom cannot be honoured by kubectl');
});
