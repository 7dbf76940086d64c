import { execFile } from 'child_process';
import * as path from 'path';
import { promisify } from 'util';
import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import * as fc from 'fast-check';
import { addPlatform } from '../../examples/platform/platform';
import { toYaml } from '../../src/common/yaml';
import { parse } from '../../src/common/yaml-reader';
import { errorOf, findingIds, readTree, scratch, synth } from '../helpers';
import { CHARTS, CLUSTER, describeLive, kustomizeBuild, Manifest, parseManifests, pathOf, ref, run, useCluster } from '../lab';
import { serveChart, writeChart } from '../lab/chart-server';
import { BARE_ENV, findProgram, programPath } from '../lab/programs';
import { ofKind, writtenTo } from '../lab/repository';
import { crdSpec } from '../specs';

const ISTIO = CHARTS['istio-1.30.3'];
const ALB = CHARTS['aws-load-balancer-controller-3.5.0'];
const HELMS = ['helm', 'helm3'] as const;

function renderedApp(options: k8s.RenderedDeliveryOptions) {
  const delivery = k8s.Delivery.rendered({ helm: findProgram('helm'), cacheDir: scratch(), ...options });
  return new k8s.GitOpsApp({ delivery, outdir: scratch(), kubernetesVersion: '1.34' });
}

// Helm inherits this, and so sees none of the developer's repositories, logins or proxies.
let environment: jest.ReplaceProperty<NodeJS.ProcessEnv>;
beforeAll(() => {
  environment = jest.replaceProperty(process, 'env', {
    PATH: process.env.PATH,
    KEELSON_LAB_INVENTORY: process.env.KEELSON_LAB_INVENTORY,
    HOME: scratch(),
  });
});
afterAll(() => environment.restore());

const AGENT = {
  'values.yaml': 'limits: { cpu: 1, memory: 2 }\n',
  'values.schema.json': '{ "properties": { "text": { "type": "string" } } }',
  'crds/thing.yaml': JSON.stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'things.example.com' },
    spec: crdSpec('Thing', 'example.com'),
  }),
  'templates/test.yaml':
    'apiVersion: v1\nkind: Pod\nmetadata: { name: test-{{ randAlpha 5 | lower }}, annotations: { helm.sh/hook: test } }',
  'templates/settings.yaml': `apiVersion: v1
kind: ConfigMap
metadata: { name: {{ .Release.Name }} }
data:
  date: 2024-01-02
  kubernetes: {{ .Capabilities.KubeVersion.Version }}
  values: {{ toJson .Values | quote }}`,
};

for (const program of HELMS) {
  describeLive(`${program} and a loopback repository`, [program], () => {
    const helm = findProgram(program);
    let server: Awaited<ReturnType<typeof serveChart>>;
    beforeEach(async () => {
      server = await serveChart(writeChart(scratch(), 'agent', AGENT), scratch());
      process.env.SSL_CERT_FILE = server.certificateFile;
    });
    afterEach(() => server.stop());

    function render(options: k8s.RenderedDeliveryOptions, props: Partial<k8s.HardenedHelmReleaseProps> = {}) {
      const app = renderedApp({ helm, ...options });
      new k8s.HardenedHelmRelease(new Chart(app, 'platform'), 'agent', {
        chart: 'agent',
        version: '1.0.0',
        repository: `https://${server.address}`,
        namespace: 'kube-system',
        values: { limits: { cpu: null }, text: 'on' },
        ...props,
      });
      return synth(app);
    }

    test('https, OCI and a local archive give the same output', () => {
      const { files, objects, get } = render({ charts: [{ chart: 'agent', digest: server.digest }] });
      expect(objects.map(({ file }) => file)).toEqual([
        'base/_cluster/customresourcedefinition.apiextensions.k8s.io_things.example.com.yaml',
        'base/kube-system/configmap_agent.yaml',
      ]);
      expect(get('ConfigMap').data).toEqual({ date: '2024-01-02', kubernetes: 'v1.34.0', values: '{"limits":{"memory":2},"text":"on"}' });
      expect(
        render({ charts: [{ chart: 'agent', digest: server.digest }] }, { repository: `oci://${server.address}/charts` }).files,
      ).toEqual(files);
      expect(render({ charts: [{ chart: 'agent', path: server.archive, digest: server.digest }] }).files).toEqual(files);
    });

    test('a second synth needs neither helm nor the network, and new values need no network', async () => {
      const cacheDir = scratch();
      const { files } = render({ cacheDir });
      await server.stop();
      expect(render({ cacheDir, helm: path.join(cacheDir, 'missing') }).files).toEqual(files);
      expect(render({ cacheDir }, { values: { text: 'new' } }).get('ConfigMap').data.values).toContain('"new"');
    });

    test('a wrong digest, a missing version and bad values are explained', () => {
      const cacheDir = scratch();
      expect(errorOf(() => render({ cacheDir, charts: [{ chart: 'agent', digest: `sha256:${'0'.repeat(64)}` }] }))).toContain(
        `has the digest ${server.digest}`,
      );
      expect(readTree(cacheDir)).toEqual({});
      expect(errorOf(() => render({}, { version: '2.0.0' }))).toMatch(
        /^\[platform\/agent\] agent 2.0.0 cannot be rendered: helm pull failed[^]*not found/,
      );
      expect(errorOf(() => render({}, { values: { text: 1 } }))).toMatch(/helm template failed[^]*want string/);
      expect(render({}, { values: { text: 1 }, skipSchemaValidation: true }).all('ConfigMap')).toHaveLength(1);
    });
  });
}

describeLive('the YAML reader', ['kubectl'], () => {
  test('reads scalars, merges and loose indentation as kubectl does', () => {
    const pieces = fc.constantFrom(
      ...'0 1 7 8 00 12 _ . - + e E x X o b f :2 y n on Null 2024-01-02 9007199254740993 9223372036854775807'.split(' '),
    );
    const scalars = fc
      .sample(fc.array(pieces, { minLength: 1, maxLength: 4 }), { seed: 5, numRuns: 6000 })
      .map((parts) => parts.join(''))
      .filter((text) => text !== '-');
    const texts = [
      ...new Set(scalars),
      '{ a: 1, <<: [{ a: 2, b: 2 }, { b: 3, c: 3 }], c: 4 }',
      '[\n1,\n  ]',
      '"a\n  b"',
      '!!binary aGk=',
      '!!float 1',
    ];
    const source = `apiVersion: example.com/v1\nkind: Sample\nmetadata: { name: sample }\nspec:\n${texts.map((text, index) => `  k${index}: ${text}\n`).join('')}`;
    const { spec: theirs } = JSON.parse(
      run('kubectl', ['patch', '--local', '--filename=-', '--type=merge', '--patch={}', '--output=json'], source),
    );
    const { spec: ours } = parse(source, 'sample.yaml')[0].value as Manifest;
    // JSON.parse rounds what kubectl printed, and has a negative zero.
    const comparable = (value: unknown) => (typeof value === 'bigint' || typeof value === 'number' ? Number(value) + 0 : value);
    expect(texts.map((text, index) => [text, comparable(ours[`k${index}`])])).toEqual(
      texts.map((text, index) => [text, comparable(theirs[`k${index}`])]),
    );
  });
});

/** Has cert-manager's shape where it matters to staging: CRDs, and a webhook for their group that a Deployment serves. */
function certManagerStandIn() {
  const crd = (kind: string) => ({
    ...ref('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${kind.toLowerCase()}s.cert-manager.io`),
    spec: {
      group: 'cert-manager.io',
      scope: 'Namespaced',
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
        },
      ],
    },
  });
  const labels = { app: 'cert-manager' };
  return writeChart(scratch(), 'cert-manager', {
    'crds/all.yaml': ['Certificate', 'Issuer'].map((kind) => toYaml(crd(kind))).join('---\n'),
    'templates/deployment.yaml': toYaml({
      ...ref('apps/v1', 'Deployment', 'cert-manager'),
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'example/cert-manager:1.0.0' }] } },
      },
    }),
    'templates/webhook.yaml': toYaml({
      ...ref('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'cert-manager'),
      webhooks: [
        {
          name: 'webhook.cert-manager.io',
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          clientConfig: { service: { name: 'cert-manager', namespace: 'kube-system' } },
          rules: [{ apiGroups: ['cert-manager.io'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['*'] }],
        },
      ],
    }),
  });
}

describeLive('the example platform, with the real charts', [...CLUSTER, ...HELMS, 'kubectl', 'kustomize', 'shellcheck', ISTIO, ALB], () => {
  const cluster = useCluster();
  const folders = { base: 'base', cni: 'istio-cni', istiod: 'istio-control/istio-discovery', gateway: 'gateway' };
  const identity = ({ kind, metadata }: Manifest) => `${kind} ${metadata.namespace ?? '-'}/${metadata.name}`;

  function example(options: k8s.RenderedDeliveryOptions, certManager: boolean) {
    const app = renderedApp({
      ...options,
      charts: [
        ...Object.entries(folders).map(([chart, folder]) => ({ chart, path: path.join(pathOf(ISTIO), folder) })),
        { chart: 'aws-load-balancer-controller', path: pathOf(ALB) },
        { chart: 'node-agent', path: path.join(__dirname, '../../examples/platform/charts/node-agent') },
        { chart: 'cert-manager', path: certManagerStandIn() },
      ],
    });
    k8s.Findings.of(app).acknowledge('chart-version-differs', "in Git, Istio's charts all have the version 1.0.0");
    addPlatform(app, undefined, certManager ? { enableCertManager: true } : undefined);
    if (certManager) {
      new k8s.HardenedHelmRelease(new Chart(app, 'certificates'), 'cert-manager', {
        chart: 'cert-manager',
        version: '1.0.0',
        repository: 'https://127.0.0.1:1',
        namespace: 'kube-system',
        stage: k8s.Stage.BASE,
      });
    }
    return app;
  }

  const cacheDir = scratch();
  let outdir: string;
  let output: ReturnType<typeof synth>;
  beforeAll(() => {
    const app = example({ cacheDir }, true);
    output = synth(app);
    outdir = app.outdir;
  });

  const applyScript = (folder: string) =>
    promisify(execFile)('sh', [path.join(folder, 'apply.sh'), `--kubeconfig=${cluster.kubeconfig}`, `--cache-dir=${scratch()}`], {
      env: { ...BARE_ENV, PATH: [path.dirname(programPath('kubectl')), process.env.PATH].join(path.delimiter) },
      timeout: 100_000,
    });
  const stored = (manifest: Manifest) => cluster.api.get(manifest).catch(() => undefined);
  const versions = () =>
    Promise.all(
      writtenTo(outdir).map(async (object) => `${identity(object)} at ${(await cluster.api.get(object)).metadata.resourceVersion}`),
    );
  const inStage = (stage: string): Manifest[] => output.objects.filter((object) => object.stage === stage).map(({ manifest }) => manifest);

  test('it synthesizes with no warning and no Secret, and again from the cache alone', () => {
    expect(output.stderr).not.toContain('warning');
    expect(output.all('Secret')).toEqual([]);
    expect(output.all('DaemonSet').map(identity)).toEqual(['DaemonSet kube-system/istio-cni-node', 'DaemonSet kube-system/node-agent']);
    expect([output.stageOf('IngressClassParams'), output.stageOf('Deployment', 'istiod')]).toEqual(['config', 'controllers']);
    expect(synth(example({ cacheDir, helm: path.join(cacheDir, 'missing') }, true)).files).toEqual(output.files);
  });

  test("without cert-manager, the controller's certificate stops synth and stays off the disk", () => {
    const app = example({ cacheDir }, false);
    expect(
      findingIds(app)
        .filter((id) => id.startsWith('chart-'))
        .sort(),
    ).toEqual(['chart-not-deterministic', 'chart-renders-secret']);
    expect(errorOf(() => app.synth())).toContain('set the value enableCertManager');
    expect(JSON.stringify([readTree(cacheDir), readTree(app.outdir)])).not.toContain(
      Buffer.from('-----BEGIN RSA PRIVATE').toString('base64').slice(0, 28),
    );
  });

  test('apply.sh passes shellcheck, and the root kustomization builds every object', () => {
    run('shellcheck', ['--shell=sh', path.join(outdir, 'apply.sh')]);
    expect(parseManifests(kustomizeBuild(outdir)).map(identity).sort()).toEqual(writtenTo(outdir).map(identity).sort());
  });

  test('apply.sh holds each stage until the one before has rolled out, and a second run changes nothing', async () => {
    const running = applyScript(outdir);
    let printed = '';
    running.child.stdout!.on('data', (text) => (printed += text));
    const rollOut = async () => {
      for (const [stage, next] of [
        ['base', 'controllers'],
        ['controllers', 'config'],
      ]) {
        await cluster.waitUntil(`apply.sh waits in ${stage}`, () =>
          /Waiting for (deployment|daemon set)/.test(printed.split(`Applying ${stage}`)[1] ?? ''),
        );
        expect((await Promise.all(inStage(next).map(stored))).filter(Boolean)).toEqual([]);
        // No controller runs here, so the test reports each rollout as done.
        for (const workload of [...ofKind(inStage(stage), 'Deployment'), ...ofKind(inStage(stage), 'DaemonSet')]) {
          const {
            metadata,
            spec: { replicas },
          } = await cluster.api.get(workload);
          const counts = { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
          const status = { observedGeneration: metadata.generation, ...counts };
          await cluster.api.request('PATCH', `${await cluster.api.pathOf(workload)}/status`, { status }, 'application/merge-patch+json');
        }
      }
    };
    await Promise.all([running, rollOut()]).finally(() => running.child.kill());

    const first = await versions();
    await applyScript(outdir);
    expect(await versions()).toEqual(first);
  });

  // Helm 3 keeps the nulls among a chart's default values, and Helm 4 drops them.
  test('Helm 3 gives the same files but for nulls, and the cluster stores the same content', async () => {
    const app = example({ helm: programPath('helm3') }, true);
    const withoutNulls = ({ files }: typeof output) =>
      Object.entries(files).map(([file, text]) => [file, text.replace(/^ *\w+: null\n/gm, '')]);
    expect(withoutNulls(synth(app))).toEqual(withoutNulls(output));
    const contents = () =>
      Promise.all(writtenTo(outdir).map(async (object) => ({ ...(await cluster.api.get(object)), metadata: object.metadata })));
    const before = await contents();
    await applyScript(app.outdir);
    expect(await contents()).toEqual(before);
  });

  test('apply.sh stops at a stage that the server refuses, and 64-bit integers arrive whole', async () => {
    const job =
      'apiVersion: batch/v1\nkind: Job\nmetadata: { name: long }\nspec:\n  activeDeadlineSeconds: 9007199254740993\n  template: { spec: { restartPolicy: Never, containers: [{ name: a, image: a }] } }';
    const app = renderedApp({
      charts: [
        {
          chart: 'odd',
          path: writeChart(scratch(), 'odd', {
            'templates/job.yaml': job,
            'templates/bad.yaml': 'apiVersion: v1\nkind: Service\nmetadata: { name: bad }',
          }),
        },
      ],
    });
    new k8s.HardenedHelmRelease(new Chart(app, 'platform'), 'odd', {
      chart: 'odd',
      version: '1.0.0',
      repository: 'https://127.0.0.1:1',
      namespace: 'default',
    });
    k8s.Findings.of(app).acknowledge('invalid-spec', 'the server is to refuse this Service');
    synth(app);
    await expect(applyScript(app.outdir)).rejects.toThrow(/Service "bad" is invalid[^]*The stage controllers failed/);
    expect(cluster.kubectl(['get', 'job/long', '--output=json'])).toContain('"activeDeadlineSeconds": 9007199254740993');
  });
});
