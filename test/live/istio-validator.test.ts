// Istio's own verdict on each mutant: first the API server's with Istio's CRDs, then that of the validator in istioctl.
import * as fs from 'fs';
import { Data } from '../../src/common/objects';
import { ApiError, CLUSTER, CRDS, describeLive, Manifest, useCluster } from '../lab';
import { istioctl, whyNoIstioctl } from '../lab/mesh/istioctl';
import { ISTIO_VERSION } from '../lab/mesh/programs';
import { DIGEST, loadVerdicts, MUTANTS, SEEDS, VERDICT, VERDICTS_FILE } from '../recordings/istio-validator';

const TIMEOUT_MS = 600_000;

describeLive("Istio's CRDs and validator", [...CLUSTER, CRDS.newestIstio, whyNoIstioctl], () => {
  const cluster = useCluster({ crds: [CRDS.newestIstio] });

  async function isRefusedByCrd(manifest: Data): Promise<boolean> {
    try {
      await cluster.api.create(manifest as Manifest, { dryRun: true });
      return false;
    } catch (error) {
      if (error instanceof ApiError && [400, 422].includes(error.status)) return true;
      throw error;
    }
  }

  /** The names of the objects that it refuses. It lists its warnings in the same form, before the errors. */
  function refusedByValidator(manifests: readonly Data[]): Set<string> {
    const output = istioctl(['validate', '--filename', '-'], manifests.map((manifest) => JSON.stringify(manifest)).join('\n---\n'));
    const [, errors = ''] = output.split(/^Error: /m);
    return new Set(errors.match(/(?<=\/default\/)(mutant|seed)-\d+/g));
  }

  async function verdictsOn(manifests: readonly Data[]): Promise<string> {
    const stored: Data[] = [];
    for (const manifest of manifests) {
      if (!(await isRefusedByCrd(manifest))) stored.push(manifest);
    }
    const refused = refusedByValidator(stored);
    const verdictOn = (manifest: Data) => {
      if (!stored.includes(manifest)) return VERDICT.crd;
      return refused.has(manifest.metadata.name) ? VERDICT.validator : VERDICT.accepted;
    };
    return manifests.map(verdictOn).join('');
  }

  test('accept the seeds', async () => {
    expect(await verdictsOn(SEEDS)).toBe(VERDICT.accepted.repeat(SEEDS.length));
  });

  test(
    'judge the mutants as recorded',
    async () => {
      const given = { istio: ISTIO_VERSION, digest: DIGEST, verdicts: await verdictsOn(MUTANTS.map(({ manifest }) => manifest)) };
      if (process.env.KEELSON_RECORD) fs.writeFileSync(VERDICTS_FILE, `${JSON.stringify(given, undefined, 2)}\n`);
      expect(given).toEqual(loadVerdicts());
    },
    TIMEOUT_MS,
  );
});
