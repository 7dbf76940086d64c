import * as fs from 'fs';
import * as path from 'path';
import { addCloud } from '../../examples/gcp/cloud';
import { addPlatform } from '../../examples/platform/platform';
import { addWorker } from '../../examples/worker/worker';
import { RuleFinding, runRules } from '../../src/checks/rule';
import { illegalName } from '../../src/checks/rules/objects/illegal-name';
import { SCHEMA_RULES } from '../../src/checks/rules/schemas';
import { VALIDATION_RULES } from '../../src/checks/rules/validation';
import { podSecurityLabel } from '../../src/checks/rules/workloads/pod-security';
import { groupBy } from '../../src/common/objects';
import { show } from '../../src/common/problems';
import { bounded, changed, OVERRUNS, REPEATS, SLIPS, SOUND } from '../checks/rules/validation/slips';
import { ApiError, Cluster, CLUSTER, CRDS, describeLive, Manifest, parseManifests, pathOf, ref, useCluster, useScratch } from '../lab';
import { Mutant, mutants } from '../lab/mutation/mutate';
import { synthesizeApp, writtenTo } from '../lab/repository';
import { snapshotOf } from '../snapshot';

const RULES = [...SCHEMA_RULES, illegalName, podSecurityLabel, ...VALIDATION_RULES];
const PINNED_CRDS = Object.values(CRDS).filter((file) => file !== CRDS.oldestIstio);
const APPS = process.env.KEELSON_APPS;
const SEED = process.env.KEELSON_SEED ?? 'one';
const REQUESTS_AT_ONCE = 4;

const scratch = useScratch();

/** Why the API server refuses to create an object, or nothing if it would. */
async function refusal({ api }: Cluster, manifest: Manifest): Promise<string | undefined> {
  // The server makes up a name for a LimitRange, but no tool applies an object that has none.
  if (manifest.kind === 'LimitRange' && !manifest.metadata.name) return 'it has no name';
  try {
    await api.create(manifest, { dryRun: true });
    return undefined;
  } catch (error) {
    if (error instanceof ApiError && [400, 403, 422, 500].includes(error.status)) return error.message;
    throw error;
  }
}

/** Keelson's gravest finding on each object. Each has a namespace to itself, so that none bounds another. */
function gravestFindings(
  manifests: readonly Manifest[],
  crds: readonly Manifest[],
  kubernetesVersion: string,
): (RuleFinding | undefined)[] {
  const apart = manifests.map((manifest, index) => relocated(manifest, `shop-${index}`));
  const snapshot = snapshotOf([...apart, ...crds], { kubernetesVersion });
  const byResource = groupBy(runRules(RULES, snapshot), ({ resource }) => resource);
  return manifests.map((_, index) => {
    const findings = byResource.get(snapshot.resources[index]) ?? [];
    return findings.find(isError) ?? findings[0];
  });
}

function isError(finding: RuleFinding | undefined): boolean {
  return finding?.status === 'error';
}

function examples(): Manifest[] {
  const written = [addPlatform, addWorker, addCloud].flatMap((add) => writtenTo(synthesizeApp(scratch(), add)));
  // Gatekeeper makes the CRDs of constraints, and that of SQLDatabase is not pinned.
  return written.filter(({ apiVersion, kind }) => !apiVersion.startsWith('constraints.') && kind !== 'SQLDatabase');
}

function applications(folder: string): Manifest[] {
  const files = fs.readdirSync(folder).filter((file) => file.endsWith('.yaml'));
  return files.sort().flatMap((file) => parseManifests(fs.readFileSync(path.join(folder, file), 'utf8')));
}

function relocated(manifest: Manifest, namespace: string): Manifest {
  return { ...manifest, metadata: { ...manifest.metadata, namespace } };
}

describeLive('validation', [...CLUSTER, ...PINNED_CRDS], () => {
  const cluster = useCluster({ crds: PINNED_CRDS });
  let version: string;
  beforeAll(async () => {
    await cluster.api.create(ref('v1', 'Namespace', 'shop'));
    const { major, minor } = await cluster.api.request('GET', '/version');
    version = `${major}.${minor}`;
  });

  /** Without a kind's CRD, what its pinned schema lacks may be newer, and is only a warning. So Keelson is asked both ways. */
  async function judged(all: readonly Mutant[]) {
    const manifests = all.map(({ manifest }) => manifest);
    const refusals: (string | undefined)[] = [];
    for (let start = 0; start < all.length; start += REQUESTS_AT_ONCE) {
      const batch = manifests.slice(start, start + REQUESTS_AT_ONCE);
      refusals.push(...(await Promise.all(batch.map((manifest) => refusal(cluster, manifest)))));
    }
    const crds = PINNED_CRDS.flatMap((file) => parseManifests(fs.readFileSync(pathOf(file), 'utf8')));
    const alone = gravestFindings(manifests, [], version);
    const withCrds = gravestFindings(manifests, crds, version);
    return all.map(({ title }, index) => ({ title, server: refusals[index], alone: alone[index], withCrds: withCrds[index] }));
  }

  function testMutants(title: string, originalsOf: () => Manifest[], count: number): void {
    test(`of ${count} mutants of ${title}, Keelson refuses 95% of those that the server refuses, and no other`, async () => {
      // In an empty namespace, no Pod Security level and no existing object has a say.
      const originals = originalsOf().map((manifest) => relocated(manifest, 'shop'));
      const unchanged = originals.map((manifest) => ({ manifest, title: manifest.kind }));
      const all = await judged([...unchanged, ...mutants(originals, SEED, count)]);
      expect(all.slice(0, originals.length).filter(({ server }) => server)).toEqual([]);

      const refused = all.filter(({ server }) => server);
      const missed = refused.filter(({ withCrds }) => !isError(withCrds));
      const errorsAlone = refused.filter(({ alone }) => isError(alone)).length;
      const warningsAlone = refused.filter(({ alone }) => alone?.status === 'warning').length;
      const lines = [
        `${title}, seed ${SEED}: the server refuses ${refused.length} of ${count}. Keelson refuses ${refused.length - missed.length} of those ` +
          `with the CRDs in sight; without, it refuses ${errorsAlone} and warns of ${warningsAlone}`,
      ];
      if (process.env.KEELSON_SEED) {
        lines.push(...missed.map((miss) => `  ${miss.title}: ${show(miss.server!.split(': ').slice(2).join(': '))}`));
      }
      process.stderr.write(`${lines.join('\n')}\n`);

      const accepted = all.filter(({ server }) => !server).flatMap(({ alone, withCrds }) => [alone, withCrds]);
      expect(accepted.filter(isError).map((finding) => finding!.message)).toEqual([]);
      expect(refused.length).toBeGreaterThan(count / 3);
      expect(missed.length / refused.length).toBeLessThanOrEqual(0.05);
    }, 600_000);
  }

  testMutants('the examples', examples, 1500);
  testMutants('an object of each kind', () => SOUND, 2000);
  describeLive('real applications', [() => (APPS ? undefined : 'KEELSON_APPS does not name a folder of their manifests')], () => {
    testMutants('the applications', () => applications(APPS!), 1500);
  });

  test.each(SLIPS)("the server refuses the unit tests' slip in %s at %s, and accepts its twin", async (object, field, bad, good) => {
    expect(await refusal(cluster, changed(object, field, bad))).toBeDefined();
    expect(await refusal(cluster, changed(object, field, good))).toBeUndefined();
  });

  test.each(REPEATS)('server-side apply refuses a repeat at %s, and accepts its twin', async (field, bad, good) => {
    const apply = (value: unknown) => cluster.api.apply(changed('Deployment', field, value), { dryRun: true });
    await expect(apply(bad)).rejects.toThrow('duplicate entries');
    await expect(apply(good)).resolves.toBeDefined();
  });

  test.each(OVERRUNS.map((row, index) => [index, ...row] as const))(
    'admission agrees on the bounds of row %i',
    async (index, bounds, bad, good) => {
      const objects = bounded(`bounded-${index}`, bounds, bad);
      const refusedPod = objects.pop();
      for (const object of objects) {
        const stored = await cluster.api.create(object);
        if (object.kind !== 'ResourceQuota') continue;
        // Admission reads the status, which the quota controller would write.
        const used = Object.fromEntries(Object.keys(stored.spec.hard).map((entry) => [entry, 0]));
        await cluster.api.request('PUT', `${await cluster.api.pathOf(stored)}/status`, {
          ...stored,
          status: { hard: stored.spec.hard, used },
        });
      }
      await cluster.waitUntil('the pod is refused', async () =>
        /quota|usage per|ratio|less than or equal/.test((await refusal(cluster, refusedPod)) ?? ''),
      );
      await cluster.waitUntil('its twin is admitted', async () => !(await refusal(cluster, { ...refusedPod, spec: good })));
      expect(await refusal(cluster, refusedPod)).toBeDefined();
    },
  );
});
