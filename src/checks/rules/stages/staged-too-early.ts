import { isPlainObject } from '../../../common/objects';
import { cite, Reference, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isLater } from '../../../manifest/stages';
import { providerOf } from '../../../model/references';
import { DeclaredRelease, declaredReleases } from '../../../model/releases';
import { Rule } from '../../rule';

/** Charts take existing objects by name, under keys such as `existingClaim` and `serviceAccount.name`. */
const NAMED_IN_VALUES: [key: RegExp, kind: string][] = [
  [/claim|pvc/i, 'PersistentVolumeClaim'],
  [/secret/i, 'Secret'],
  [/configmap/i, 'ConfigMap'],
  [/serviceaccount/i, 'ServiceAccount'],
];

function namedInValues(value: unknown, path: string, namespace: string | undefined): Reference[] {
  if (typeof value === 'string') {
    return NAMED_IN_VALUES.filter(([key]) => key.test(path)).map(([, kind]) => ({ kind, namespace, name: value }));
  }
  if (!isPlainObject(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => namedInValues(inner, `${path}.${key}`, namespace));
}

function needsOfRelease(snapshot: Snapshot, { needs, values, namespace }: DeclaredRelease): (Resource | undefined)[] {
  const references = [...needs, ...namedInValues(values, '', namespace)];
  return [snapshot.namespace(namespace), ...references.map((reference) => providerOf(snapshot, reference))];
}

export const stagedTooEarly: Rule = {
  id: 'staged-too-early',
  severity: 'error',
  summary: "Nothing needs an object from a later stage: a namespace, or a release's source, Secrets, volumes and dependencies.",
  consequence: 'each stage would wait for the other for ever',
  *check(snapshot) {
    const releases = new Map(declaredReleases(snapshot).map((release) => [release.resource, release]));
    for (const resource of snapshot.resources.filter(({ stage }) => stage)) {
      const release = releases.get(resource);
      for (const need of release ? needsOfRelease(snapshot, release) : [snapshot.namespace(resource.namespace)]) {
        if (!need || !isLater(need.stage, resource.stage)) continue;
        yield {
          resource,
          problem: `is in the stage ${resource.stage} but needs ${cite(need)} from ${need.stage}`,
          remedy: `move it to ${need.stage} or later, or move what it needs earlier, with the stage prop or Staging.assign`,
        };
      }
    }
  },
};
