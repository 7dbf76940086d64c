import * as fs from 'fs';
import * as path from 'path';
import { JsonPatch } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { expectDocumented } from './documented';
import { addNamespace, yamlOf } from './fixture';
import { StageName } from '../../../src/manifest/stages';
import { describeLive, Manifest, ref } from '../../lab';
import { FLUX, FLUX_TIMEOUT, FluxApp, readyOf, useFluxLab } from '../../lab/flux';
import { CLAIM_SPEC, workloadSpec } from '../../specs';

jest.setTimeout(FLUX_TIMEOUT);

// The messages of releases are held to the page in recovery.test.ts.
describeLive('the messages on the troubleshooting page', FLUX, () => {
  const flux = useFluxLab();

  /** Commits objects that synth would object to. Their stage gets a short timeout, as some messages come only then. */
  async function commitUnchecked(app: FluxApp, stage: StageName, manifests: Manifest[]): Promise<void> {
    const { output } = app.synth((chart, root) => {
      addNamespace(chart, app.name);
      root.stageObject(stage as k8s.Stage).addJsonPatch(JsonPatch.replace('/spec/timeout', '40s'));
    });
    // Without one, Flux applies every file in the folder.
    fs.rmSync(path.join(output, stage, 'kustomization.yaml'));
    fs.writeFileSync(path.join(output, stage, 'unchecked.yaml'), yamlOf(manifests));
    await app.commitOutput(output);
  }

  async function failureOf(app: FluxApp, stage: StageName): Promise<string> {
    const message = await flux.waitUntil(`${stage} fails`, async () => {
      const ready = readyOf(await app.stage(stage));
      return ready?.reason.endsWith('Failed') && ready.reason !== 'ArtifactFailed' ? ready.message : undefined;
    });
    await app.suspend();
    return message;
  }

  test.concurrent("a Job's new image", async () => {
    const app = await flux.app('job');
    const job = (image: string) => ({
      ...ref('batch/v1', 'Job', 'migrate', app.name),
      spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image }] } } },
    });
    await commitUnchecked(app, 'apps', [job('example/migrate:1')]);
    await app.converge();
    await commitUnchecked(app, 'apps', [job('example/migrate:2')]);
    const { stuck } = await app.settle();
    expectDocumented(stuck!.message);

    await flux.api.request('DELETE', `${await flux.api.pathOf(job(''))}?propagationPolicy=Background`);
    await app.converge();
  });

  test.concurrent('a ServiceAccount that is gone', async () => {
    const app = await flux.app('account');
    const deployment = { ...ref('apps/v1', 'Deployment', 'web', app.name), spec: workloadSpec('web', { serviceAccountName: 'old' }) };
    await commitUnchecked(app, 'apps', [deployment]);
    expectDocumented(await failureOf(app, 'apps'));
    const { status } = await flux.api.get(deployment);
    expectDocumented(status.conditions.find(({ type }: Manifest) => type === 'ReplicaFailure').message);
  });

  test.concurrent('a claim that waits for its first consumer', async () => {
    const app = await flux.app('claim');
    const storageClass = ref('storage.k8s.io/v1', 'StorageClass', 'late');
    await commitUnchecked(app, 'base', [
      { ...storageClass, provisioner: 'lab.example.com', volumeBindingMode: 'WaitForFirstConsumer' },
      { ...ref('v1', 'PersistentVolumeClaim', 'data', app.name), spec: { ...CLAIM_SPEC, storageClassName: 'late' } },
    ]);
    expectDocumented(await failureOf(app, 'base'));
  });

  test.concurrent('a kind whose CRD has not come', async () => {
    const app = await flux.app('kind');
    await commitUnchecked(app, 'controllers', [ref('networking.istio.io/v1', 'Gateway', 'entry', app.name)]);
    expectDocumented(await failureOf(app, 'controllers'));
  });

  test.concurrent('a field of a later Flux', async () => {
    const app = await flux.app('field');
    const spec = { interval: '10m', chartRef: { kind: 'OCIRepository', name: 'main' }, install: { fromTheFuture: true } };
    await commitUnchecked(app, 'controllers', [{ ...ref('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'main', app.name), spec }]);
    expectDocumented(await failureOf(app, 'controllers'));
  });

  test.concurrent('an object that hangs on its finalizer leaves every stage ready', async () => {
    const app = await flux.app('finalizer');
    const ingress = {
      ...ref('networking.k8s.io/v1', 'Ingress', 'entry', app.name),
      spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
    };
    await commitUnchecked(app, 'apps', [ingress]);
    await app.converge();
    await flux.api.patch(ingress, { metadata: { finalizers: ['group.ingress.k8s.aws/keelson-internal'] } });
    await app.deploy((chart) => addNamespace(chart, app.name));
    expect((await flux.api.get(ingress)).metadata.deletionTimestamp).toBeDefined();
    expectDocumented(readyOf(await app.stage('apps'))!.message);
  });
});
