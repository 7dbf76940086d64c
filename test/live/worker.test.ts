import * as k8s from 'cdk8s-keelson/k8s';
import { addWorker } from '../../examples/worker/worker';
import { scratch, synth } from '../helpers';
import { Cluster, CLUSTER, CRDS, describeLive, FLUX_CRDS, Manifest, ref, waitUntil } from '../lab';
import { applyWaves } from '../lab/argo-cd';
import { generateConstraintCrds } from '../lab/gatekeeper';
import { applyBuilt, buildInOrder, ofKind, theOnly, writtenTo } from '../lab/repository';
import { shareCluster } from '../lab/shared-cluster';

/** What the releases would bring. */
const CHART_CRDS = [CRDS.bucket, CRDS.queue, CRDS.scaledObject, CRDS.triggerAuthentication, CRDS.constraintTemplate];
const identity = ({ kind, metadata }: Manifest) => `${kind} ${metadata.namespace ?? '-'}/${metadata.name}`;
const useEmptyCluster = shareCluster();

function repository(delivery: k8s.Delivery) {
  const app = new k8s.GitOpsApp({ delivery, outdir: scratch(), kubernetesVersion: '1.34' });
  addWorker(app);
  synth(app);
  return app.outdir;
}

async function expectGuardedAndComplete(cluster: Cluster, outdir: string, apply: () => Manifest[]) {
  const bucket = (await cluster.api.list('s3.services.k8s.aws/v1alpha1', 'Bucket'))[0];
  const stray = {
    ...ref('s3.services.k8s.aws/v1alpha1', 'Bucket', 'stray'),
    metadata: { ...bucket.metadata, name: 'stray', resourceVersion: undefined, managedFields: undefined },
    spec: { ...bucket.spec, name: 'stray' },
  };
  const refusal = await waitUntil('the guardrails are in force', () =>
    cluster.api.create(stray, { dryRun: true }).then(
      () => '',
      (error) => error.message,
    ),
  );
  expect(refusal).toContain("start the bucket's name with example-media-");

  const stored = apply();
  expect(stored.map(identity).sort()).toEqual(writtenTo(outdir).map(identity).sort());
  expect(ofKind(stored, 'ConstraintTemplate')).toHaveLength(7);
  expect(theOnly(stored, 'ScaledObject').spec.scaleTargetRef.name).toBe(theOnly(stored, 'Deployment').metadata.name);
}

describeLive('the worker example under Flux', [...CLUSTER, 'kustomize', ...FLUX_CRDS, ...CHART_CRDS], () => {
  const cluster = useEmptyCluster({ crds: FLUX_CRDS });

  test('applies from empty, each stage needing only what the earlier ones bring', async () => {
    const outdir = repository(k8s.Delivery.flux({ path: 'worker' }));
    await cluster.api.create(ref('v1', 'Namespace', 'flux-system'));
    const stages = buildInOrder(outdir);
    for (const stage of stages) {
      applyBuilt(cluster, stage);
      if (stage.name === 'controllers') await cluster.installCrds(...CHART_CRDS);
      if (stage.name === 'config') await generateConstraintCrds(cluster);
    }
    await expectGuardedAndComplete(cluster, outdir, () => stages.flatMap((stage) => applyBuilt(cluster, stage)));
  });
});

describeLive('the worker example under Argo CD', [...CLUSTER, 'kustomize', CRDS.application, ...CHART_CRDS], () => {
  const cluster = useEmptyCluster({ crds: [CRDS.application] });

  test('converges from empty by retrying, as the CRDs arrive', async () => {
    const outdir = repository(k8s.Delivery.argoCd({ repoUrl: 'https://git.example.com/fleet.git', path: 'worker' }));
    await cluster.api.create(ref('v1', 'Namespace', 'argocd'));
    const sync = () => applyWaves(cluster, outdir);
    expect(sync).toThrow(/no matches for kind "ConstraintTemplate"/);
    await cluster.installCrds(...CHART_CRDS);
    expect(sync).toThrow(/no matches for kind "Keelson/);
    await generateConstraintCrds(cluster);
    sync();
    await expectGuardedAndComplete(cluster, outdir, sync);
  });
});
