import * as fc from 'fast-check';
import { argoCd, flux, object, ofManifests, output } from './lost-and-stuck';
import { UPDATES } from './updates';
import { identityOf } from '../../../src/manifest/resource';
import { readInput } from '../../../src/sources/input';
import { snapshotOf } from '../../snapshot';

const RUNS = { seed: 17, numRuns: 100 };

let pool: object[];
beforeAll(() => {
  const outputs = [flux(), argoCd({ cascadeDeletes: true })].map((delivery) =>
    output(delivery, (kit) => [kit.platform({ hasController: true, hasEntrypoint: true }), kit.crd(), kit.widget(), kit.statefulSet()]),
  );
  const synthesized = outputs.flatMap((folder) => readInput([folder], {}).snapshot.resources.map(({ manifest }) => manifest));
  pool = [...synthesized, ...UPDATES.map(({ after }) => after), object('s3.services.k8s.aws/v1alpha1', 'Bucket')];
});

/** The same manifest, with some of its fields left out or null. */
function damaged(manifest: object, step: number): object {
  let count = 0;
  const { apiVersion, kind, metadata, ...body } = manifest as Record<string, unknown>;
  const rest = JSON.stringify(body, (key, value) => (key && ++count % step === 0 ? [undefined, null][count % 2] : value));
  return { apiVersion, kind, metadata, ...JSON.parse(rest) };
}

const picks = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 30 })), { maxLength: 60, size: 'max' });
const manifestsOf = (picked: [number, number][]) => picked.map(([index, step]) => damaged(pool[index % pool.length], step));

test('no change has no effect', () => {
  fc.assert(
    fc.property(picks, (picked) => {
      expect(ofManifests(manifestsOf(picked), manifestsOf(picked))).toEqual([]);
    }),
    RUNS,
  );
});

test('every object that leaves is accounted for, however incomplete the manifests are', () => {
  fc.assert(
    fc.property(picks, picks, (earlier, later) => {
      const [before, after] = [manifestsOf(earlier), manifestsOf(later)];
      const effects = ofManifests(before, after);
      const told = new Set(effects.flatMap(({ resource, alsoDeleted = [] }) => [resource, ...alsoDeleted]).map(identityOf));
      const staying = snapshotOf(after).byIdentity;
      expect([...snapshotOf(before).byIdentity.keys()].filter((identity) => !staying.has(identity) && !told.has(identity))).toEqual([]);
    }),
    RUNS,
  );
});
