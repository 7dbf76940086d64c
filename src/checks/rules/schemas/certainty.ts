// A cluster may be newer than Keelson's tables, so what the tables lack is not always a mistake.
import { nearMatch } from '../../../common/near-match';
import { atLeast, exactVersion, minorOf } from '../../../common/versions';
import { groupOf } from '../../../manifest/kinds';
import { groupFor, isBuiltIn } from '../../../manifest/schema/known';
import { NEWEST_MINOR, OLDEST_MINOR } from '../../../manifest/schema/tables/index.generated';
import { Snapshot } from '../../../manifest/snapshot';
import { releasesInstalling } from '../../../model/definitions';
import { Doubt } from '../../../model/verdict';

export function clusterMinor({ facts }: Snapshot): number | undefined {
  return facts.kubernetesVersion === undefined ? undefined : minorOf(facts.kubernetesVersion);
}

/** Why the cluster may accept something that the tables lack for a kind, or nothing if they are known to be the cluster's own. */
export function tablesMayLag(snapshot: Snapshot, kind: string): Doubt | undefined {
  if (!isBuiltIn(kind)) {
    if (isInstalledAtKnownRelease(snapshot, kind)) return undefined;
    return {
      because: `Keelson knows ${groupFor(kind)?.release ?? 'no CRD for this kind'}; add the cluster's own CRD to the manifests`,
      isSlight: true,
    };
  }
  const minor = clusterMinor(snapshot);
  const known = `Keelson knows Kubernetes 1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}`;
  if (minor === undefined) return { because: `${known}, and was not given the cluster's version`, isSlight: true };
  if (minor > NEWEST_MINOR) return { because: `${known}; upgrade it` };
  return minor < OLDEST_MINOR ? { because: known, isSlight: true } : undefined;
}

/** Whether the manifests install the kind's CRD themselves, from a chart that is no newer than the pinned release. */
function isInstalledAtKnownRelease(snapshot: Snapshot, kind: string): boolean {
  const pinned = groupFor(kind)?.release.split(' ')[1];
  const versions = releasesInstalling(snapshot, groupOf(kind)).map(({ version }) => version);
  if (pinned === undefined || versions.length === 0) return false;
  return versions.every((version) => exactVersion(version) === undefined && atLeast(pinned, version!));
}

/**
 * The known name that this one is a slip for, if no later release would add it. APIs do grow a plural beside a singular, as with
 * `targetRefs`.
 */
export function misspeltFor(name: string, known: readonly string[]): string | undefined {
  const meant = nearMatch(name, known);
  return name === `${meant}s` ? undefined : meant;
}

/** A remedy that allows for the slight chance that the tables are behind. */
export function hedged(remedy: string, doubt: Doubt | undefined): string {
  return doubt ? `${remedy}, or acknowledge this if it is new (${doubt.because})` : remedy;
}
