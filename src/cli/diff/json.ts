import { countsOf, inGroup, Review } from './review';
import { GROUPS } from '../../analysis/diff/effect';
import { Data } from '../../common/objects';
import { describe, Resource } from '../../manifest/resource';

export function reviewJson({ effects, edits, unchanged, unjudged, notes, isRisky, withRefNames }: Review): string {
  const placeOf = ({ origin }: Resource): Data => ('file' in origin ? { file: withRefNames(origin.file), line: origin.line } : {});
  const byGroup = Object.fromEntries(GROUPS.map((group) => [group, inGroup(effects, group).length]));
  const json = {
    version: 1,
    risky: isRisky,
    summary: { ...byGroup, ...countsOf(edits), unchanged },
    effects: effects.map(({ group, id, resource, outcome, details = [], remedy, safeCommits }) => ({
      group,
      id,
      object: objectOf(resource),
      ...placeOf(resource),
      message: `${describe(resource)} ${outcome}`,
      details,
      remedy,
      safeCommits,
    })),
    objects: edits.map(({ action, resource, fields }) => ({ action, object: objectOf(resource), ...placeOf(resource), fields })),
    unjudged,
    notes,
  };
  return JSON.stringify(json, undefined, 2);
}

function objectOf({ manifest, namespace, name }: Resource): Data {
  return { apiVersion: manifest.apiVersion, kind: manifest.kind, namespace, name };
}
