// The API server judges the updates that `keelson diff` calls refused or accepted.
import { UPDATES } from '../analysis/diff/updates';
import { CLUSTER, describeLive, Manifest, ref, useCluster } from '../lab';
import { ApiError } from '../lab/api';
import { waitUntil } from '../lab/wait';

/** The same object under a name of its own. */
function numbered(manifest: Manifest, index: number): Manifest {
  if (manifest.kind !== 'CustomResourceDefinition') return { ...manifest, metadata: { ...manifest.metadata, name: `a-${index}` } };
  const group = `g${index}.example.com`;
  return { ...manifest, metadata: { name: `widgets.${group}` }, spec: { ...manifest.spec, group } };
}

describeLive('updates', CLUSTER, () => {
  const cluster = useCluster();
  beforeAll(() => cluster.api.create(ref('v1', 'Namespace', 'shop')));

  test.each(UPDATES.map((update, index) => ({ ...update, index })))('$what', async ({ before, after, refusal, index }) => {
    const { api } = cluster;
    const created = await api.apply(numbered(before, index));
    if (created.kind === 'CustomResourceDefinition') {
      const isEstablished = ({ type, status }: Manifest) => type === 'Established' && status === 'True';
      await waitUntil('it is established', async () => (await api.get(created)).status.conditions?.some(isEstablished));
    }

    const answer = await api.apply(numbered(after, index)).then(
      () => 'accepted',
      (error: ApiError) => `${error.status} ${error.message}`,
    );
    expect(answer).toMatch(refusal ? /^422 / : /^accepted$/);
  });
});
