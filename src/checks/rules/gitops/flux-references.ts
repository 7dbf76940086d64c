import { nearMatch } from '../../../common/near-match';
import { append, groupBy } from '../../../common/objects';
import { groupOf, HELM_RELEASE } from '../../../manifest/kinds';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite, identityOf, qualifiedName, Reference, Resource, ResourceOf } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { BOOTSTRAP_SOURCE, Kustomization, KUSTOMIZATION } from '../../../model/applied';
import { derived } from '../../../model/derived';
import { objectsOfKindIn } from '../../../model/namespaced';
import { fluxSourceOf, releasesByNamespace, SOURCE_GROUP } from '../../../model/releases';
import { blindSpot, mayBePatched } from '../../../model/sight';
import { Doubt } from '../../../model/verdict';
import { Rule, Violation } from '../../rule';

type Dependent = Kustomization | ResourceOf<typeof HELM_RELEASE>;

/** The Flux Operator, whose objects make Flux's own in any namespace. */
const OPERATOR_GROUP = 'fluxcd.controlplane.io';

const MADE_BY_CONTROLLER = `ExternalArtifact.${SOURCE_GROUP}`;

const byName = derived((snapshot, kind: string) => groupBy(snapshot.ofKind(kind), ({ name }) => name));
const moversByTarget = derived((snapshot) => groupBy(snapshot.ofKind(KUSTOMIZATION), ({ spec }) => spec.targetNamespace));
const kustomizationSources = derived((snapshot) => new Set(snapshot.ofKind(KUSTOMIZATION).map((by) => identityOf(fluxSourceOf(by) ?? {}))));

function dependents(snapshot: Snapshot): Dependent[] {
  return [...snapshot.ofKind(HELM_RELEASE), ...snapshot.ofKind(KUSTOMIZATION)];
}

function dependenciesOf({ kind, namespace: own, spec }: Dependent): (Reference & { readonly waitsUntilReady: boolean })[] {
  return (spec.dependsOn ?? []).map(({ namespace, name = '', readyExpr }) => ({
    kind,
    namespace: namespace || own,
    name,
    waitsUntilReady: !readyExpr,
  }));
}

function isMissing(snapshot: Snapshot, { kind, namespace, name }: Reference): boolean {
  const hasVariable = [kind, namespace, name].some(hasPlaceholder);
  return name !== '' && !hasVariable && !snapshot.get(kind, namespace, name);
}

/** How to name the object that was probably meant: one of that name in another namespace or of another kind, or of a like name. */
function correction(snapshot: Snapshot, from: Resource, { kind, namespace, name }: Reference): string | undefined {
  const namesakes = byName(snapshot, kind).get(name) ?? [];
  const elsewhere = namesakes.find((other) => other !== from);
  if (elsewhere) return `give the namespace ${elsewhere.namespace} beside the name, if you mean ${cite(elsewhere)}`;

  const otherKinds = groupOf(kind) === SOURCE_GROUP ? snapshot.kinds.filter((other) => groupOf(other) === SOURCE_GROUP) : [];
  const [ofOtherKind] = otherKinds.flatMap((other) => snapshot.get(other, namespace, name) ?? []);
  if (ofOtherKind) return `correct the kind, if you mean ${cite(ofOtherKind)}`;

  const neighbours = objectsOfKindIn(snapshot, kind, namespace);
  const names = neighbours.filter((other) => other !== from).map((other) => other.name);
  const near = nearMatch(name, names);
  return near && `correct the name, if you mean ${near}`;
}

/** Any release could bring Flux's objects with it. That is too unlikely beside a near miss, and no release brings what it waits for. */
function doubtOf(snapshot: Snapshot, from: Resource, { kind, namespace }: Reference, hasNearMiss: boolean): Doubt | undefined {
  const doubt = blindSpot(snapshot, kind, namespace);
  if (snapshot.facts.isPartial || !snapshot.namespace(namespace)) return doubt;
  const mover = moversByTarget(snapshot).get(namespace)?.[0];
  if (mover) return { because: `${cite(mover)} moves objects into that namespace; check the output of \`flux build\`` };
  if (hasNearMiss) return undefined;
  if (snapshot.kinds.some((other) => groupOf(other) === OPERATOR_GROUP)) return { because: 'the Flux Operator may make it' };
  const releases = releasesByNamespace(snapshot).get(namespace) ?? [];
  return releases.length === 1 && releases[0].resource === from ? undefined : doubt;
}

function missing(snapshot: Snapshot, resource: Resource, verb: string, reference: Reference): Violation {
  const corrected = correction(snapshot, resource, reference);
  return {
    resource,
    problem: `${verb} the ${reference.kind.split('.')[0]} ${qualifiedName(reference)}, which is not among the manifests`,
    remedy: corrected ?? 'declare it, or name one that exists',
    doubt: doubtOf(snapshot, resource, reference, corrected !== undefined),
  };
}

export const fluxSourceMissing: Rule = {
  id: 'flux-source-missing',
  severity: 'warning',
  summary: 'The source of a HelmRelease or a Kustomization exists, in the namespace where Flux looks for it.',
  consequence: 'Flux would never install it',
  *check(snapshot) {
    for (const resource of dependents(snapshot)) {
      const source = fluxSourceOf(resource);
      if (!source || source.kind === MADE_BY_CONTROLLER || !isMissing(snapshot, source)) continue;
      // The source of the repository itself is made when Flux is installed, and is seldom in it.
      const mayBeOwnRepository = source.name === BOOTSTRAP_SOURCE || kustomizationSources(snapshot).has(identityOf(source));
      if (mayBeOwnRepository && !correction(snapshot, resource, source)) continue;
      yield missing(snapshot, resource, 'reads from', source);
    }
  },
};

export const fluxDependencyMissing: Rule = {
  id: 'flux-dependency-missing',
  severity: 'warning',
  summary: 'What a HelmRelease or a Kustomization depends on exists, and is of the same kind.',
  consequence: 'it would wait for ever',
  *check(snapshot) {
    for (const resource of dependents(snapshot)) {
      for (const dependency of dependenciesOf(resource)) {
        if (isMissing(snapshot, dependency)) yield missing(snapshot, resource, 'depends on', dependency);
      }
    }
  },
};

/** What each object would still wait for once all that can become ready has. */
function endlessWaits(snapshot: Snapshot): Map<Resource, Set<Resource>> {
  const waits = new Map<Resource, Set<Resource>>();
  const waiters = new Map<Resource, Resource[]>();
  for (const resource of dependents(snapshot)) {
    const awaited = new Set<Resource>();
    for (const dependency of dependenciesOf(resource).filter(({ waitsUntilReady }) => waitsUntilReady)) {
      // Several of one name belong to different clusters.
      const found = snapshot.byIdentity.get(identityOf(dependency));
      if (found?.length === 1) awaited.add(found[0]);
    }
    waits.set(resource, awaited);
    for (const other of awaited) append(waiters, other, resource);
  }

  const ready = [...waits.keys()].filter((resource) => waits.get(resource)!.size === 0);
  for (const resource of ready) {
    waits.delete(resource);
    for (const waiter of waiters.get(resource) ?? []) {
      const awaited = waits.get(waiter)!;
      awaited.delete(resource);
      if (awaited.size === 0) ready.push(waiter);
    }
  }
  return waits;
}

function* circlesIn(waits: ReadonlyMap<Resource, ReadonlySet<Resource>>): Iterable<Resource[]> {
  const seen = new Set<Resource>();
  for (const start of waits.keys()) {
    const trail: Resource[] = [];
    let next = start;
    while (!seen.has(next)) {
      seen.add(next);
      trail.push(next);
      [next] = waits.get(next)!;
    }
    if (trail.includes(next)) yield trail.slice(trail.indexOf(next));
  }
}

export const fluxDependencyCycle: Rule = {
  id: 'flux-dependency-cycle',
  severity: 'error',
  summary: 'No HelmRelease or Kustomization depends on itself, directly or through others.',
  consequence: 'it would wait for ever',
  *check(snapshot) {
    for (const circle of circlesIn(endlessWaits(snapshot))) {
      const [resource] = circle;
      yield {
        resource,
        problem: `depends on itself (${[...circle, resource].map(qualifiedName).join(' -> ')})`,
        remedy: 'remove one of these from dependsOn',
        doubt: mayBePatched(snapshot),
      };
    }
  },
};
