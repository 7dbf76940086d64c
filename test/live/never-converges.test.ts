// Each program that a finding refuses is committed all the same, to see that it never converges, and then again with the remedy.
import * as fs from 'fs';
import * as path from 'path';
import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { toYaml } from '../../src/common/yaml';
import * as k8s from '../../src/k8s';
import { addObject } from '../helpers';
import { CHARTS, describeLive, ref } from '../lab';
import { Build, FLUX, FLUX_TIMEOUT, FluxApp, Stuck, useFluxLab } from '../lab/flux';
import { CLAIM_SPEC, crdSpec, workloadSpec } from '../specs';

const { BASE, CONTROLLERS, CONFIG, APPS } = k8s.Stage;
const ISTIO = '1.30.3';
const NOTHING = { deleted: [], replaced: [] };

const crdOf = (kind: string, group: string, changes: object = {}) => {
  const spec = crdSpec(kind, group, changes);
  return toYaml({ ...ref('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${spec.names.plural}.${group}`), spec });
};
const deploymentOf = (name: string, pod?: object) => toYaml({ ...ref('apps/v1', 'Deployment', name), spec: workloadSpec(name, pod) });

describeLive('under Flux', [...FLUX, CHARTS[`istio-${ISTIO}`]], () => {
  const flux = useFluxLab();

  const namespace = (chart: Chart, name: string) => new k8s.HardenedNamespace(chart, name, { podSecurity: k8s.PodSecurity.BASELINE });
  const release = (chart: Chart, name: string, props: Partial<k8s.HardenedHelmReleaseProps> & { namespace: string }) =>
    new k8s.HardenedHelmRelease(chart, name, { chart: name, version: '1.0.0', repository: flux.repository, ...props });

  /** Commits a program whose only finding is this one. */
  async function stuckWith(app: FluxApp, id: string, build: Build): Promise<Stuck | undefined> {
    await app.commit((chart, gitOpsApp) => {
      build(chart, gitOpsApp);
      const findings = k8s.Findings.of(gitOpsApp);
      expect(new Set(findings.list().map((finding) => finding.id))).toEqual(new Set([id]));
      findings.acknowledge(id, 'to see what Flux does');
    });
    return (await app.settle()).stuck;
  }

  /** Deploys a program without findings, and tells what that cost. */
  async function mended(app: FluxApp, build: Build) {
    const before = await app.snapshot();
    expect((await app.commit(build)).stderr).not.toContain('warning');
    await app.converge();
    return before.losses();
  }

  const scenario = (title: string, body: () => Promise<void>) => test.concurrent(title, body, FLUX_TIMEOUT);

  scenario('a claim that binds late holds base up, and not once it is with its pods', async () => {
    const app = await flux.app('claim');
    const program = (stage: k8s.Stage) => (chart: Chart) => {
      namespace(chart, 'claim');
      addObject(chart, 'storage.k8s.io/v1', 'StorageClass', 'late', {
        provisioner: 'lab.example.com',
        volumeBindingMode: 'WaitForFirstConsumer',
      });
      const spec = { ...CLAIM_SPEC, storageClassName: 'late' };
      k8s.Staging.assign(addObject(chart, 'v1', 'PersistentVolumeClaim', 'data', { namespace: 'claim', spec }), stage);
      const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
      addObject(chart, 'apps/v1', 'Deployment', 'db', { namespace: 'claim', spec: workloadSpec('db', { volumes }) });
    };
    expect(await stuckWith(app, 'claim-before-pods', program(BASE))).toMatchObject({
      stage: 'base',
      message: expect.stringContaining('first consumer'),
    });
    expect(await mended(app, program(APPS))).toEqual(NOTHING);
  });

  scenario('a workload before its ConfigMap holds its stage up', async () => {
    const app = await flux.app('early');
    const program = (stage: k8s.Stage) => (chart: Chart) => {
      namespace(chart, 'early');
      k8s.Staging.assign(addObject(chart, 'v1', 'ConfigMap', 'settings', { namespace: 'early' }), stage);
      const containers = [{ name: 'web', image: 'web:1.0.0', envFrom: [{ configMapRef: { name: 'settings' } }] }];
      k8s.Staging.assign(
        addObject(chart, 'apps/v1', 'Deployment', 'web', { namespace: 'early', spec: workloadSpec('web', { containers }) }),
        CONFIG,
      );
    };
    expect(await stuckWith(app, 'staged-too-early', program(APPS))).toMatchObject({ stage: 'config' });
    expect(await mended(app, program(CONFIG))).toEqual(NOTHING);
  });

  scenario('a release beside its own custom resource is never applied, and is from controllers', async () => {
    await flux.addChart('widget-operator', {
      'crds/widget.yaml': crdOf('Widget', 'example.com'),
      'templates/all.yaml': deploymentOf('operator'),
    });
    const app = await flux.app('widgets');
    const program = (stage: k8s.Stage) => (chart: Chart) => {
      namespace(chart, 'widgets');
      release(chart, 'widget-operator', { namespace: 'widgets', stage });
      addObject(chart, 'example.com/v1', 'Widget', 'one', { namespace: 'widgets' });
    };
    const stuck = await stuckWith(app, 'staged-before-crd', program(APPS));
    expect(stuck).toMatchObject({ stage: 'apps', message: expect.stringContaining('no matches for kind "Widget"') });
    expect(await app.releases()).toEqual([]);
    expect(await mended(app, program(CONTROLLERS))).toEqual(NOTHING);
  });

  scenario('an entrypoint in controllers keeps Istio from being installed, and does not in config', async () => {
    await flux.addIstio(ISTIO);
    const app = await flux.app('entry');
    const program = (stage: k8s.Stage) => (chart: Chart) => {
      const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: ISTIO, repository: flux.repository });
      new k8s.HardenedNamespace(chart, 'entry', { mesh });
      const backend = { serviceRef: { namespace: 'entry', name: 'api', port: 80 }, workloadSelector: { app: 'api' } };
      k8s.Staging.assign(new k8s.AlbMeshedHttpEntrypoint(chart, 'api', { mesh, host: 'api.example.com', ...backend }), stage);
    };
    const stuck = await stuckWith(app, 'staged-before-crd', program(CONTROLLERS));
    expect(stuck).toMatchObject({ stage: 'controllers', message: expect.stringContaining('no matches for kind') });
    expect(await app.releases()).toEqual([]);
    expect(await mended(app, program(CONFIG))).toEqual(NOTHING);
  });

  scenario("Karpenter's pools in apps never arrive, and do beside the releases that need them", async () => {
    const cluster = { scope: 'Cluster' };
    await flux.addChart('karpenter', {
      'crds/pool.yaml': crdOf('NodePool', 'karpenter.sh', cluster),
      'crds/class.yaml': crdOf('EC2NodeClass', 'karpenter.k8s.aws', cluster),
      'templates/all.yaml': deploymentOf('karpenter'),
    });
    // The lab has no scheduler, so a ConfigMap that the pod cannot start without stands for a node.
    await flux.addChart('metrics', {
      'templates/all.yaml': deploymentOf('metrics', { volumes: [{ name: 'node', configMap: { name: 'node' } }] }),
    });
    const app = await flux.app('nodes');
    const program = (karpenterStage: k8s.Stage, poolStage?: k8s.Stage) => (chart: Chart) => {
      namespace(chart, 'nodes');
      release(chart, 'karpenter', { namespace: 'nodes', stage: karpenterStage });
      release(chart, 'metrics', { namespace: 'nodes' });
      const pools = new Construct(chart, 'pools');
      addObject(pools, 'karpenter.sh/v1', 'NodePool', 'default');
      addObject(pools, 'karpenter.k8s.aws/v1', 'EC2NodeClass', 'default');
      if (poolStage) k8s.Staging.assign(pools, poolStage);
    };
    const pool = () => flux.api.find(ref('karpenter.sh/v1', 'NodePool', 'default'));

    expect(await stuckWith(app, 'nodes-after-pods', program(CONTROLLERS))).toMatchObject({
      stage: 'controllers',
      message: expect.stringContaining('metrics'),
    });
    await flux.waitUntil('Karpenter is installed', () => flux.api.find(ref('apps/v1', 'Deployment', 'karpenter', 'nodes')));
    expect(await pool()).toBeUndefined();

    const launchNode = async () => {
      await flux.waitUntil('there is a pool', pool);
      await flux.api.create(ref('v1', 'ConfigMap', 'node', 'nodes'));
    };
    const [losses] = await Promise.all([mended(app, program(BASE, CONTROLLERS)), launchNode()]);
    expect(losses).toEqual(NOTHING);

    // Where other nodes had room, the pools are in use when they move.
    await app.deploy((chart, gitOpsApp) => {
      program(BASE)(chart);
      k8s.Findings.of(gitOpsApp).acknowledge('nodes-after-pods', 'there is a node');
    });
    expect(await mended(app, program(BASE, CONTROLLERS))).toEqual(NOTHING);
  });

  describe('an app', () => {
    const program = (name: string) => (chart: Chart) => {
      namespace(chart, name);
      addObject(chart, 'apps/v1', 'Deployment', 'web', { namespace: name, spec: workloadSpec('web') });
    };

    scenario('is moved by one commit that deletes the old folder, and stops while there are both', async () => {
      const app = await flux.app('moved');
      await app.deploy(program('moved'));
      const before = await app.snapshot();

      const newPath = `${path.posix.dirname(app.path)}/elsewhere`;
      const { output } = app.synth(program('moved'), {
        delivery: k8s.Delivery.flux({ path: newPath, name: 'moved', sourceName: 'moved' }),
      });
      fs.cpSync(output, path.join(app.checkout, newPath), { recursive: true });
      await app.commitFiles({});
      expect((await app.settle()).stuck).toMatchObject({ stage: 'root', message: expect.stringContaining('already registered id') });

      fs.rmSync(path.join(app.checkout, app.path), { recursive: true });
      await app.commitFiles({});
      await app.converge();
      expect((await app.stage('apps'))!.spec.path).toBe(`./${newPath}/apps`);
      expect(await before.losses()).toEqual(NOTHING);
    });

    scenario('is renamed by one commit', async () => {
      const app = await flux.app('renamed');
      await app.deploy(program('renamed'));
      const before = await app.snapshot();

      await app.commit(program('renamed'), { delivery: k8s.Delivery.flux({ path: app.path, name: 'new-name', sourceName: 'renamed' }) });
      await flux.waitUntil('the new stages have taken over', async () => {
        const { metadata } = await flux.api.get(ref('apps/v1', 'Deployment', 'web', 'renamed'));
        return metadata.labels?.['kustomize.toolkit.fluxcd.io/name'] === 'new-name-apps' && !(await app.stage('apps'));
      });
      expect(await before.losses()).toEqual(NOTHING);
    });
  });
});
