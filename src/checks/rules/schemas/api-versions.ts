import { clusterMinor, hedged, misspeltFor, tablesMayLag } from './certainty';
import { earlyRemovalOf } from './removed-apis';
import { groupBy } from '../../../common/objects';
import { CRD, groupOf, versionOf } from '../../../manifest/kinds';
import { cite, ResourceOf } from '../../../manifest/resource';
import { groupFor, isBuiltIn, knownKinds, schemasOf } from '../../../manifest/schema/known';
import { KindSchemas } from '../../../manifest/schema/schema';
import { OLDEST_MINOR } from '../../../manifest/schema/tables/index.generated';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { Rule, Violation } from '../../rule';

type Objection = Omit<Violation, 'resource'>;

/** A kind, as `kindOf` writes it, at one `apiVersion`. */
interface Api {
  readonly kind: string;
  readonly apiVersion: string;
}

export const apiNotServed: Rule = {
  id: 'api-not-served',
  severity: 'error',
  summary: "The cluster serves each object's `apiVersion` and `kind`, going by its Kubernetes version or the kind's CRD.",
  consequence: 'it cannot be applied',
  *check(snapshot) {
    for (const kind of snapshot.kinds) {
      for (const [apiVersion, resources] of groupBy(snapshot.ofKind(kind), ({ manifest }) => String(manifest.apiVersion))) {
        const objection = objectionTo(snapshot, { kind, apiVersion });
        if (objection) yield* resources.map((resource) => ({ resource, ...objection }));
      }
    }
  },
};

const crdsByKind = derived((snapshot) => groupBy(snapshot.ofKind(CRD), ({ spec }) => `${spec.names?.kind}.${spec.group}`));

function objectionTo(snapshot: Snapshot, api: Api): Objection | undefined {
  const crds = crdsByKind(snapshot).get(api.kind);
  if (crds) return notInCrds(api, crds);

  const schemas = schemasOf(api.kind);
  const removedIn = earlyRemovalOf(api.apiVersion, nameOf(api.kind)) ?? schemas?.versions[versionOf(api.apiVersion)]?.removedIn;
  if (removedIn !== undefined && removedIn <= (clusterMinor(snapshot) ?? OLDEST_MINOR)) return removed(snapshot, api, removedIn);
  if (earlyRemovalOf(api.apiVersion, nameOf(api.kind)) !== undefined) return undefined;
  return schemas ? unservedVersion(snapshot, api, schemas) : unknownKind(snapshot, api);
}

function nameOf(kind: string): string {
  return kind.split('.')[0];
}

function apiVersionOf(kind: string, version: string): string {
  return groupOf(kind) ? `${groupOf(kind)}/${version}` : version;
}

/** The version of a known kind that the cluster prefers. */
function preferredApiVersion(snapshot: Snapshot, kind: string): string | undefined {
  const minor = clusterMinor(snapshot) ?? Infinity;
  const versions = Object.entries(schemasOf(kind)?.versions ?? {});
  const served = versions.find(([, { addedIn = 0, removedIn }]) => addedIn <= minor && (removedIn === undefined || minor < removedIn));
  return served && apiVersionOf(kind, served[0]);
}

function notInCrds({ kind, apiVersion }: Api, crds: readonly ResourceOf<typeof CRD>[]): Objection | undefined {
  const versions = crds.flatMap(({ spec }) => spec.versions ?? []);
  const served = versions.filter((version) => version.served !== false).map(({ name }) => apiVersionOf(kind, name ?? ''));
  if (served.length === 0 || served.includes(apiVersion)) return undefined;
  return { problem: `has the apiVersion ${apiVersion}, which ${cite(crds[0])} does not serve`, remedy: `write ${served.join(' or ')}` };
}

function removed(snapshot: Snapshot, { kind, apiVersion }: Api, removedIn: number): Objection {
  const problem = `has the apiVersion ${apiVersion}, which Kubernetes removed in 1.${removedIn}`;
  if (nameOf(kind) === 'PodSecurityPolicy') return { problem, remedy: "use the namespace's Pod Security labels instead" };
  const replacement = preferredApiVersion(snapshot, kind);
  return { problem, remedy: replacement ? `move it to ${replacement}` : 'remove it, as its kind is gone' };
}

function unservedVersion(snapshot: Snapshot, { kind, apiVersion }: Api, { versions }: KindSchemas): Objection | undefined {
  const minor = clusterMinor(snapshot);
  const version = versionOf(apiVersion);
  const preferred = preferredApiVersion(snapshot, kind);
  const given = `has the apiVersion ${apiVersion}`;

  if (Object.hasOwn(versions, version)) {
    const { addedIn, removedIn } = versions[version];
    if (minor === undefined && removedIn !== undefined) {
      const because = "the cluster's version of Kubernetes was not given; set kubernetesVersion or --kubernetes-version";
      return { ...removed(snapshot, { kind, apiVersion }, removedIn), doubt: { because } };
    }
    if (minor === undefined || addedIn === undefined || addedIn <= minor) return undefined;
    const remedy = `upgrade to 1.${addedIn}${preferred ? `, or write ${preferred}` : ''}`;
    return { problem: `${given}, which Kubernetes 1.${minor} does not have`, remedy };
  }

  const remedy = preferred ? `write ${preferred}` : 'remove it';
  const problem = `${given}, which ${groupFor(kind)!.release} does not have for this kind`;
  if (!/^v\d+((alpha|beta)\d+)?$/.test(version)) return { problem, remedy };
  // An add-on's older releases, which many clusters still run, serve other versions.
  if (!isBuiltIn(kind)) return { problem, remedy, doubt: { because: "another release may; add the cluster's own CRD to the manifests" } };
  const doubt = tablesMayLag(snapshot, kind);
  return { problem, remedy: hedged(remedy, doubt), doubt };
}

/** Most kinds that Keelson does not know are custom ones. It objects only within a group whose every kind it knows. */
function unknownKind(snapshot: Snapshot, { kind, apiVersion }: Api): Objection | undefined {
  const group = groupOf(kind);
  // The group of a CRD has a dot.
  const isKubernetes = isBuiltIn(kind) || !group.includes('.');
  const isIstio = (name: string): boolean => groupOf(name).endsWith('.istio.io');
  if (!isKubernetes && !(isIstio(kind) && groupFor(kind))) return undefined;

  const problem = `is of no kind that ${apiVersion} has`;
  const namesake = knownKinds().find((known) => nameOf(known) === nameOf(kind) && (isKubernetes ? isBuiltIn(known) : isIstio(known)));
  if (namesake) return { problem, remedy: `write apiVersion: ${preferredApiVersion(snapshot, namesake) ?? groupOf(namesake)}` };

  const kinds = groupFor(kind)?.kinds ?? [];
  const meant = misspeltFor(nameOf(kind), kinds) ?? kinds.find((known) => nameOf(kind) === `${known}s`);
  if (meant) return { problem, remedy: `write kind: ${meant}` };

  const doubt = tablesMayLag(snapshot, isKubernetes ? 'Namespace' : kind);
  return { problem, remedy: hedged('correct its apiVersion or its kind', doubt), doubt };
}
