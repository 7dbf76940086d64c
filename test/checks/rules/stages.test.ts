import * as fs from 'fs';
import * as path from 'path';
import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import * as k8s from '../../../src/k8s';
import { reportOn } from '../../cli/run';
import { addObject, synth, testApp } from '../../helpers';
import { fixture, object } from '../../k8s/gitops/rendered/fixture';
import { CLAIM_SPEC, crdSpec, workloadSpec } from '../../specs';

const { BASE, CONTROLLERS, CONFIG, APPS } = k8s.Stage;
const IDS = ['claim-before-pods', 'nodes-after-pods', 'staged-before-crd', 'staged-too-early'];
const WAVE = 'argocd.argoproj.io/sync-wave';

type Tool = 'flux' | 'argoCd' | 'rendered';
type Build = (chart: Chart) => unknown;

const deploymentOf = (name: string) => object('apps/v1', 'Deployment', name, { spec: workloadSpec(name) });
const crdOf = (kind: string, group: string) =>
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${kind.toLowerCase()}s.${group}`, { spec: crdSpec(kind, group) });

const CHARTS = fixture({
  karpenter: [deploymentOf('karpenter')],
  widgets: [crdOf('Gadget', 'example.com'), deploymentOf('widgets')],
  metrics: [deploymentOf('metrics')],
});
const TOOLS = { cacheDir: CHARTS.cacheDir, helm: path.join(CHARTS.cacheDir, '../helm') };

function appOf(tool: Tool) {
  if (tool === 'rendered') return CHARTS.start();
  const options = { path: 'platform', ...TOOLS };
  const argoCd = k8s.Delivery.argoCd({ repoUrl: 'https://git.example.com/fleet.git', ...options });
  return testApp({ delivery: tool === 'flux' ? k8s.Delivery.flux(options) : argoCd });
}

/** The findings about stages, as `status id`, at synth and by `keelson check` on the output. Only the latter lists the unknown. */
function judged(tool: Tool, build: Build) {
  const { app, chart } = appOf(tool);
  new k8s.HardenedNamespace(chart, 'shop', { podSecurity: k8s.PodSecurity.BASELINE });
  build(chart);
  const found = k8s.Findings.of(app).list();

  // An app with errors is written only if they are acknowledged, which the output must then forget.
  for (const { id } of found) k8s.Findings.of(app).acknowledge(id, 'to see the output');
  for (const [file, text] of Object.entries(synth(app).files)) {
    fs.writeFileSync(path.join(app.outdir, file), text.replaceAll('acknowledge.keelson/', 'example.com/'));
  }
  const checked: { id: string; status: string; message: string }[] = reportOn(app.outdir).findings;

  const about = <Found extends { id: string }>(findings: Found[]) => findings.filter(({ id }) => IDS.includes(id));
  return {
    atSynth: [...new Set(about(found).map(({ severity, id }) => `${severity} ${id}`))],
    ofOutput: [...new Set(about(checked).map(({ status, id }) => `${status} ${id}`))],
    text: [...about(found), ...about(checked)].map(({ message }) => message).join('\n'),
  };
}

type Status = 'error' | 'warning' | 'unknown' | 'fine';

/** A test for each delivery that a row names. */
function cases(id: string, rows: [title: string, build: Build, statuses: Partial<Record<Tool, Status>>, text?: RegExp][]) {
  describe.each(rows)('%s', (...[, build, statuses, text]) => {
    test.each(Object.entries(statuses))('under %s is %s', (tool, status) => {
      const result = judged(tool as Tool, build);
      expect(result.ofOutput).toEqual(status === 'fine' ? [] : [`${status} ${id}`]);
      expect(result.atSynth).toEqual(status === 'unknown' ? [] : result.ofOutput);
      if (status === 'error' || status === 'warning') expect(result.text).toMatch(text ?? /; \w/);
    });
  });
}

const FINE = { flux: 'fine', argoCd: 'fine', rendered: 'fine' } as const;

function inStage<Scope extends Construct>(stage: k8s.Stage, scope: Scope): Scope {
  k8s.Staging.assign(scope, stage);
  return scope;
}

function release(chart: Chart, name: string, props: Partial<k8s.HardenedHelmReleaseProps> = {}) {
  return new k8s.HardenedHelmRelease(chart, name, {
    chart: name,
    version: '1.0.0',
    repository: 'https://127.0.0.1:1',
    namespace: 'shop',
    ...props,
  });
}

function workload(chart: Chart, pod: object = {}, { kind = 'Deployment', spec = {}, metadata = {} } = {}) {
  return addObject(chart, 'apps/v1', kind, 'web', { namespace: 'shop', metadata, spec: { ...workloadSpec('web', pod), ...spec } });
}

const MOUNTS = { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] };

describe('a claim', () => {
  const storageClass = (chart: Chart, more: object = {}) =>
    addObject(chart, 'storage.k8s.io/v1', 'StorageClass', 'disk', {
      provisioner: 'ebs.csi.aws.com',
      volumeBindingMode: 'WaitForFirstConsumer',
      ...more,
    });
  const claim = (chart: Chart, stage: k8s.Stage, spec: object = { storageClassName: 'disk' }, name = 'data') =>
    inStage(stage, addObject(chart, 'v1', 'PersistentVolumeClaim', name, { namespace: 'shop', spec: { ...CLAIM_SPEC, ...spec } }));
  const isDefault = { metadata: { annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } } };
  const unlessRendered = (status: Status) => ({ flux: status, argoCd: status, rendered: 'fine' }) as const;
  const replicated = {
    kind: 'StatefulSet',
    spec: { serviceName: 'web', volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: CLAIM_SPEC }] },
  };
  const reserved = {
    ...CLAIM_SPEC,
    resources: undefined,
    capacity: { storage: '1Gi' },
    hostPath: { path: '/data' },
    claimRef: { namespace: 'shop', name: 'data' },
  };

  cases('claim-before-pods', [
    ['in base', (c) => [storageClass(c), claim(c, BASE), workload(c, MOUNTS)], unlessRendered('error'), /class disk.*move it to apps/],
    ['with its pods', (c) => [storageClass(c), claim(c, APPS), workload(c, MOUNTS)], FINE],
    [
      'with the first of its pods',
      (c) => [storageClass(c), claim(c, CONTROLLERS), workload(c, MOUNTS), release(c, 'metrics', { values: { existingClaim: 'data' } })],
      FINE,
    ],
    ['of the default class', (c) => [storageClass(c, isDefault), claim(c, CONFIG, {}), workload(c, MOUNTS)], unlessRendered('error')],
    [
      'of a class that binds at once',
      (c) => [storageClass(c, { volumeBindingMode: 'Immediate' }), claim(c, BASE), workload(c, MOUNTS)],
      FINE,
    ],
    ["of the cluster's default class", (c) => [claim(c, BASE, {}), workload(c, MOUNTS)], unlessRendered('warning')],
    ["of EKS's class", (c) => [claim(c, BASE, { storageClassName: 'gp2' }), workload(c, MOUNTS)], { flux: 'warning' }],
    ['of a class out of sight', (c) => [claim(c, BASE), workload(c, MOUNTS)], { flux: 'unknown' }],
    [
      'that names its volume',
      (c) => [storageClass(c), claim(c, BASE, { storageClassName: 'disk', volumeName: 'v' }), workload(c, MOUNTS)],
      { flux: 'fine' },
    ],
    ['of no class', (c) => [claim(c, BASE, { storageClassName: '' }), workload(c, MOUNTS)], { flux: 'fine' }],
    [
      'that a volume is reserved for',
      (c) => [
        storageClass(c),
        claim(c, BASE),
        inStage(BASE, addObject(c, 'v1', 'PersistentVolume', 'v', { spec: reserved })),
        workload(c, MOUNTS),
      ],
      { flux: 'fine' },
    ],
    [
      'before its release',
      (c) => [storageClass(c), claim(c, BASE), release(c, 'metrics', { values: { persistence: { existingClaim: 'data' } } })],
      unlessRendered('error'),
      /move it to controllers/,
    ],
    [
      'that a release may use',
      (c) => [storageClass(c), claim(c, CONTROLLERS), release(c, 'metrics'), workload(c, MOUNTS)],
      { flux: 'unknown' },
    ],
    [
      "before a StatefulSet's template",
      (c) => [storageClass(c), claim(c, BASE, undefined, 'data-web-0'), workload(c, {}, replicated)],
      { flux: 'error' },
    ],
    ['that nothing uses', (c) => [storageClass(c), claim(c, BASE), release(c, 'metrics')], unlessRendered('warning'), /no pod here does/],
    ['of an unseen class that nothing uses, in the last stage', (c) => claim(c, APPS, {}), FINE],
    [
      'a wave before its pods',
      (c) => [storageClass(c), claim(c, APPS), workload(c, MOUNTS, { metadata: { annotations: { [WAVE]: '700' } } })],
      { flux: 'fine', argoCd: 'error' },
      /move it to apps \(sync wave 499\)/,
    ],
  ]);

  cases('staged-too-early', [
    [
      'after its pods',
      (c) => [claim(c, APPS), inStage(CONFIG, workload(c, MOUNTS))],
      { flux: 'error', argoCd: 'error', rendered: 'error' },
      /what it needs to config/,
    ],
    ['after a workload without pods', (c) => [claim(c, APPS), inStage(CONFIG, workload(c, MOUNTS, { spec: { replicas: 0 } }))], FINE],
  ]);
});

describe('a custom resource', () => {
  const custom = (chart: Chart, apiVersion: string, kind: string) => addObject(chart, apiVersion, kind, 'one', { namespace: 'shop' });
  const monitor = (chart: Chart) => custom(chart, 'monitoring.coreos.com/v1', 'PodMonitor');
  const prometheus = (chart: Chart, props: object = {}) => release(chart, 'kube-prometheus-stack', { stage: APPS, ...props });
  const template = (chart: Chart) =>
    addObject(chart, 'templates.gatekeeper.sh/v1', 'ConstraintTemplate', 'owned', {
      spec: { crd: { spec: { names: { kind: 'Owned' } } } },
    });
  const constraint = (chart: Chart) => addObject(chart, 'constraints.gatekeeper.sh/v1beta1', 'Owned', 'all');

  cases('staged-before-crd', [
    [
      'beside its release',
      (c) => [prometheus(c), monitor(c)],
      { flux: 'error', argoCd: 'fine' },
      /; give the release the stage controllers$/,
    ],
    ['after its release', (c) => [prometheus(c, { stage: CONTROLLERS }), monitor(c)], { flux: 'fine', argoCd: 'fine' }],
    ['before its release', (c) => [prometheus(c), inStage(CONFIG, monitor(c))], { flux: 'error', argoCd: 'error' }],
    [
      'in controllers',
      (c) => [prometheus(c, { stage: CONTROLLERS }), inStage(CONTROLLERS, monitor(c))],
      { flux: 'error' },
      /; move it to config or later/,
    ],
    ['in base', (c) => [prometheus(c), inStage(BASE, monitor(c))], { flux: 'error' }, /stage controllers, and move it to config/],
    [
      'beside a release that waits for another',
      (c) => [prometheus(c, { dependsOn: [release(c, 'metrics')] }), monitor(c)],
      { argoCd: 'error' },
      /sync wave 1/,
    ],
    ['whose CRDs an earlier release has', (c) => [prometheus(c), release(c, 'prometheus-operator-crds'), monitor(c)], { flux: 'fine' }],
    ['beside a release without its CRDs', (c) => [prometheus(c, { values: { crds: { enabled: false } } }), monitor(c)], { flux: 'fine' }],
    ['beside a release of something else', (c) => [release(c, 'metrics', { stage: APPS }), monitor(c)], FINE],
    [
      'beside a rendered release',
      (c) => [release(c, 'widgets', { stage: APPS }), custom(c, 'example.com/v1', 'Gadget')],
      { rendered: 'fine' },
    ],
    [
      "of Argo CD, beside Argo's Rollouts",
      (c) => [release(c, 'argo-rollouts', { stage: APPS }), custom(c, 'argoproj.io/v1alpha1', 'AppProject')],
      { flux: 'fine' },
    ],
    [
      'of Argo CD, beside its release',
      (c) => [release(c, 'argo-cd', { stage: APPS }), inStage(CONFIG, custom(c, 'argoproj.io/v1alpha1', 'AppProject'))],
      { flux: 'error', argoCd: 'fine' },
    ],
    [
      'beside a chart that is named after its group',
      (c) => [release(c, 'strimzi-kafka-operator', { stage: APPS }), custom(c, 'kafka.strimzi.io/v1', 'Kafka')],
      { flux: 'warning' },
    ],
    [
      'beside a chart that is named after its kind',
      (c) => [release(c, 'widgets', { stage: APPS }), custom(c, 'example.com/v1', 'Widget')],
      { flux: 'warning' },
    ],
    [
      "beside a chart that is named after its group's owner",
      (c) => [release(c, 'traefik', { stage: APPS }), custom(c, 'traefik.io/v1alpha1', 'Middleware')],
      { flux: 'warning' },
    ],
    [
      'beside a chart of what its operator runs',
      (c) => [release(c, 'postgresql', { stage: APPS }), custom(c, 'postgresql.cnpg.io/v1', 'Backup')],
      { flux: 'fine' },
    ],
    [
      "beside Istio's gateway chart",
      (c) => [release(c, 'gateway', { stage: APPS }), custom(c, 'gateway.networking.k8s.io/v1', 'Gateway')],
      { flux: 'fine' },
    ],
    [
      'beside its ConstraintTemplate, after Gatekeeper',
      (c) => [release(c, 'gatekeeper'), template(c), inStage(CONFIG, constraint(c))],
      { flux: 'error' },
    ],
    [
      "beside a chart that shares a company's name",
      (c) => [release(c, 'acme-shop', { stage: APPS }), custom(c, 'db.acme.com/v1', 'Database')],
      { flux: 'fine' },
    ],
    [
      'beside a chart of its name, after its operator',
      (c) => [
        release(c, 'grafana', { stage: APPS }),
        release(c, 'grafana-operator'),
        custom(c, 'grafana.integreatly.org/v1beta1', 'GrafanaFolder'),
      ],
      { flux: 'fine' },
    ],
    [
      'beside its ConstraintTemplate',
      (c) => [template(c), inStage(CONFIG, constraint(c))],
      { flux: 'error', argoCd: 'fine', rendered: 'fine' },
      /move it to policy/,
    ],
    [
      'before its ConstraintTemplate',
      (c) => [inStage(APPS, template(c)), constraint(c)],
      { flux: 'error', argoCd: 'error', rendered: 'error' },
    ],
  ]);

  test('beside a chart that is rendered for the checks is known at synth, whatever its name', () => {
    const localCopy = CHARTS.charts.find(({ chart }) => chart === 'widgets')!.path;
    const beside = (kind: string) =>
      judged('flux', (c) => [release(c, 'widgets', { stage: APPS, localCopy }), custom(c, 'example.com/v1', kind)]);
    expect(beside('Gadget')).toMatchObject({
      atSynth: ['error staged-before-crd'],
      text: expect.stringContaining('give the release the stage'),
    });
    expect(beside('Widget').atSynth).toEqual([]);
  });

  test('beside a release in the mesh, which must be in apps, is told so', () => {
    const { text } = judged('flux', (c) => {
      new k8s.HardenedNamespace(c, 'meshed', { mesh: new k8s.IstioFoundation(c, 'mesh', { version: '1.30.3' }) });
      return [prometheus(c, { namespace: 'meshed' }), monitor(c)];
    });
    expect(text).toContain('in a namespace that is not in the mesh');
  });
});

describe('an entrypoint', () => {
  function entrypoint(chart: Chart, stage: k8s.Stage) {
    const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3' });
    new k8s.HardenedNamespace(chart, 'meshed', { mesh });
    const serviceRef = { namespace: 'meshed', name: 'api', port: 80 };
    inStage(
      stage,
      new k8s.AlbMeshedHttpEntrypoint(chart, 'api', { mesh, host: 'api.example.com', serviceRef, workloadSelector: { app: 'api' } }),
    );
  }
  const controller = (chart: Chart) =>
    new k8s.AlbController(chart, 'alb', {
      clusterName: 'c',
      region: 'eu-west-1',
      vpcId: 'vpc-0123456789abcdef0',
      version: '3.5.0',
      repository: 'https://127.0.0.1:1',
    });
  const ingress = (chart: Chart) =>
    addObject(chart, 'networking.k8s.io/v1', 'Ingress', 'web', {
      namespace: 'shop',
      spec: { ingressClassName: 'alb', defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
    });

  cases('staged-before-crd', [
    [
      'in controllers',
      (c) => entrypoint(c, CONTROLLERS),
      { flux: 'error', argoCd: 'fine' },
      /VirtualService.*istio-base.*move it to config or later/,
    ],
    [
      'in controllers, with the load balancer controller',
      (c) => [controller(c), entrypoint(c, CONTROLLERS)],
      { flux: 'error', argoCd: 'fine' },
    ],
    ['in base', (c) => entrypoint(c, BASE), { flux: 'error', argoCd: 'error' }],
    ['in config', (c) => [controller(c), entrypoint(c, CONFIG)], { flux: 'fine', argoCd: 'fine' }],
  ]);
  cases('staged-too-early', [
    ['that is an Ingress before its controller', (c) => [controller(c), inStage(BASE, ingress(c))], { flux: 'fine', argoCd: 'error' }],
  ]);
});

describe("Karpenter's pool", () => {
  function pool(chart: Chart, stage: k8s.Stage, { name = 'default', spec = {}, classStage = stage } = {}) {
    const nodeClassRef = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: `${name}-class` };
    inStage(classStage, addObject(chart, nodeClassRef.group + '/v1', nodeClassRef.kind, nodeClassRef.name));
    inStage(stage, addObject(chart, 'karpenter.sh/v1', 'NodePool', name, { spec: { template: { spec: { nodeClassRef, ...spec } } } }));
  }
  const releases = (chart: Chart, stage: k8s.Stage) => [release(chart, 'karpenter', { stage }), release(chart, 'metrics')];
  const tainted = { name: 'gpu', spec: { taints: [{ key: 'gpu', effect: 'NoSchedule' }] } };
  const nodeSelector = { 'karpenter.sh/nodepool': 'gpu' };
  const autoMode = { spec: { nodeClassRef: { group: 'eks.amazonaws.com', kind: 'NodeClass', name: 'default' } } };
  const LIKELY = { flux: 'warning', argoCd: 'unknown', rendered: 'warning' } as const;

  cases('nodes-after-pods', [
    [
      'in apps',
      (c) => [releases(c, CONTROLLERS), pool(c, APPS)],
      LIKELY,
      /metrics.*give Karpenter's release the stage base, and move NodePool default and EC2NodeClass default-class to controllers/,
    ],
    ['in config', (c) => [releases(c, BASE), pool(c, CONFIG)], LIKELY, /; move NodePool/],
    ['whose class is in apps', (c) => [releases(c, BASE), pool(c, CONTROLLERS, { classStage: APPS })], LIKELY, /^EC2NodeClass/],
    ['in controllers, after Karpenter', (c) => [releases(c, BASE), pool(c, CONTROLLERS)], FINE],
    ['in config, after nothing but Karpenter', (c) => [release(c, 'karpenter'), pool(c, CONFIG), workload(c)], FINE],
    ['in apps, before any release is added', (c) => pool(c, APPS), { flux: 'warning', argoCd: 'fine' }, /any release that is added/],
    ['after a workload', (c) => [inStage(CONFIG, workload(c)), pool(c, APPS)], { argoCd: 'warning' }, /to config/],
    ['after a DaemonSet', (c) => [inStage(CONTROLLERS, workload(c, {}, { kind: 'DaemonSet' })), pool(c, CONFIG)], FINE],
    ['in apps, beside an earlier one', (c) => [releases(c, BASE), pool(c, CONTROLLERS), pool(c, APPS, { name: 'spot' })], FINE],
    ['in apps, with a taint', (c) => [releases(c, CONTROLLERS), pool(c, APPS, tainted)], FINE],
    [
      'that an earlier workload names',
      (c) => [inStage(CONFIG, workload(c, { nodeSelector })), pool(c, APPS, tainted)],
      { flux: 'error', argoCd: 'error', rendered: 'error' },
    ],
    [
      'that an earlier release names',
      (c) => [release(c, 'metrics', { values: { server: { nodeSelector } } }), pool(c, APPS, tainted)],
      { flux: 'error' },
    ],
    ['of Auto Mode', (c) => [release(c, 'metrics'), pool(c, APPS, autoMode)], { flux: 'unknown' }],
  ]);
});
