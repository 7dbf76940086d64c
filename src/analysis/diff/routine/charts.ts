// Releases that Helm will upgrade.
import { atLeast, exactVersion } from '../../../common/versions';
import { listed } from '../../../common/wording';
import { identityOf } from '../../../manifest/resource';
import { declaredReleases } from '../../../model/releases';
import { Detector } from '../effect';
import { changedFields, differingPaths } from '../fields';

/** Where Flux and Argo CD have a chart's version and its values. */
const TOLD_FIELD = /^spec\.(values(\.|$)|chart\.spec\.version$|source\.(targetRevision$|helm\.valuesObject))/;

/** Values are named and never shown, since any of them may be a password. */
export const chartChanges: Detector = ({ before, after }) => {
  const earlier = new Map(declaredReleases(before).map((release) => [identityOf(release.resource), release]));
  return declaredReleases(after).flatMap(({ resource, chart, version, values }) => {
    const old = earlier.get(identityOf(resource));
    if (!old || old.chart !== chart) return [];

    const changes: string[] = [];
    if (old.version !== version) changes.push(`from ${old.version ?? 'the latest version'} to ${version ?? 'the latest version'}`);
    const paths = differingPaths(old.values, values);
    if (paths.length > 0) changes.push(`with other values for ${listed(paths)}`);
    if (changes.length === 0) return [];

    const others = changedFields({ before: old.resource, after: resource }).filter((field) => !TOLD_FIELD.test(field));
    const details = others.length > 0 ? [`also changes ${listed(others)}`] : [];
    const id = old.version === version ? 'values-changed' : 'chart-changed';
    const verb = isDowngrade(old.version, version) ? 'downgrades' : 'upgrades';
    return [{ id, resource, outcome: `${verb} ${chart ? `the chart ${chart}` : 'its chart'} ${changes.join(', ')}`, details }];
  });
};

function isDowngrade(from: string | undefined, to: string | undefined): boolean {
  const areExact = [from, to].every((version) => exactVersion(version) === undefined);
  return areExact && !atLeast(to!, from!);
}
