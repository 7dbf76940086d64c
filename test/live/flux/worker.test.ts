import * as fs from 'fs';
import { ApiObject, JsonPatch } from 'cdk8s';
import { addWorker } from '../../../examples/worker/worker';
import { UpstreamFile } from '../../../projenrc/upstream';
import { CRDS, describeLive, pathOf } from '../../lab';
import { FLUX, FLUX_TIMEOUT, useFluxLab } from '../../lab/flux';
import { nameOf } from '../../lab/flux/objects';
import { generateConstraintCrds } from '../../lab/gatekeeper';
import { writtenTo } from '../../lab/repository';

/** Stand-ins for the example's charts, which hold the real CRDs and nothing else. */
const STAND_INS: [string, string, UpstreamFile[]][] = [
  ['s3-chart', '1.10.0', [CRDS.bucket]],
  ['sqs-chart', '1.6.1', [CRDS.queue]],
  ['keda', '2.20.2', [CRDS.scaledObject, CRDS.triggerAuthentication]],
  ['gatekeeper', '3.23.0', [CRDS.constraintTemplate]],
];

describeLive('the cookbook on a worker, under Flux', [...FLUX, ...STAND_INS.flatMap(([, , crds]) => crds)], () => {
  const flux = useFluxLab();

  function redirect(source: ApiObject): void {
    if (source.kind === 'HelmRepository') source.addJsonPatch(JsonPatch.replace('/spec/url', flux.repository));
    if (source.kind !== 'OCIRepository') return;
    const chart = source.toJson().spec.url.split('/').pop();
    source.addJsonPatch(JsonPatch.replace('/spec/url', `${flux.registry}/${chart}`));
  }

  test(
    'converges from empty in one commit, once the Constraints have their CRDs',
    async () => {
      for (const [name, version, crds] of STAND_INS) {
        const files = crds.map((crd, index) => [`crds/${index}.yaml`, fs.readFileSync(pathOf(crd), 'utf8')]);
        await flux.addChart(name, Object.fromEntries(files), version);
      }
      const app = await flux.app('worker');
      const { output } = await app.commit((chart, root) => {
        // The example has a chart of that id.
        root.node.tryRemoveChild(chart.node.id);
        addWorker(root);
        root.node.findAll().filter(ApiObject.isApiObject).forEach(redirect);
      });
      expect((await app.settle()).stuck).toMatchObject({
        stage: 'policy',
        message: expect.stringContaining('no matches for kind "Keelson'),
      });

      await generateConstraintCrds(flux.cluster);
      await app.converge();
      const written = writtenTo(output).filter(({ kind }) => kind !== 'Kustomization');
      expect((await app.snapshot()).names).toEqual(expect.arrayContaining(written.map(nameOf)));
    },
    FLUX_TIMEOUT,
  );
});
