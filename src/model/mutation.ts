// Mutating policies change an object before the API server validates it. Keelson does not run them. It reads which objects a
// policy may match and which fields it names, and leaves selectors and conditions open.
import { derived } from './derived';
import { Doubt } from './verdict';
import { Data, isPlainObject } from '../common/objects';
import { describe, Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

/** Some objects. Names may hold `*`, and an empty list stands for all. */
interface Scope {
  /** Kinds, or their plurals. */
  readonly kinds: readonly string[];
  readonly namespaces: readonly string[];
}

interface Mutation {
  readonly by: Resource;
  readonly scopes: readonly Scope[];
  readonly exceptNamespaces: readonly string[];
  /** The words of its patch, among which are the fields that it sets. */
  readonly words: ReadonlySet<string>;
}

/** What a policy is asked about. A workload is admitted twice: as it is written, and as its pods. */
export interface Admitted {
  readonly resource: Resource;
  readonly hasPods?: boolean;
}

const READERS: Readonly<Record<string, (policy: Resource) => Mutation[]>> = {
  'ClusterPolicy.kyverno.io': ofKyverno,
  'Policy.kyverno.io': ofKyverno,
  'Assign.mutations.gatekeeper.sh': ofGatekeeper,
  'AssignImage.mutations.gatekeeper.sh': ofGatekeeper,
  'AssignMetadata.mutations.gatekeeper.sh': ofGatekeeper,
  'ModifySet.mutations.gatekeeper.sh': ofGatekeeper,
  'MutatingAdmissionPolicy.admissionregistration.k8s.io': ofCelPolicy,
  'MutatingPolicy.policies.kyverno.io': ofCelPolicy,
  'NamespacedMutatingPolicy.policies.kyverno.io': ofCelPolicy,
};

/**
 * Why a field may reach the cluster otherwise than it is written.
 *
 * @param fields the last step of a field's path, or a label's key. One is enough.
 */
export function mayBeMutated(snapshot: Snapshot, admitted: Admitted, ...fields: string[]): Doubt | undefined {
  for (const mutation of mutations(snapshot)) {
    const field = fields.find((one) => wordsIn(one).every((word) => mutation.words.has(word)));
    if (field === undefined || !mayMatch(mutation, admitted)) continue;
    return { because: `${describe(mutation.by)} may set ${field} on admission; set it in the manifest to be sure` };
  }
  return undefined;
}

/** The same, of a workload or its pods. */
export function podsMayBeMutated(snapshot: Snapshot, { resource }: Admitted, ...fields: string[]): Doubt | undefined {
  return mayBeMutated(snapshot, { resource, hasPods: true }, ...fields);
}

const mutations = derived((snapshot): readonly Mutation[] =>
  Object.entries(READERS).flatMap(([kind, read]) => snapshot.ofKind(kind).flatMap(read)),
);

function mayMatch({ scopes, exceptNamespaces, by }: Mutation, { resource, hasPods }: Admitted): boolean {
  const namespace = resource.kind === 'Namespace' ? resource.name : resource.namespace;
  const isIn = (patterns: readonly string[]) => namespace !== undefined && patterns.some((pattern) => fits(pattern, namespace));
  const isNamespaced = /^(Policy|Namespaced)/.test(by.kind);
  if (isIn(exceptNamespaces) || (isNamespaced && by.namespace !== resource.namespace)) return false;

  const kinds: string[] = hasPods ? [resource.manifest.kind, 'Pod'] : [resource.manifest.kind];
  return scopes.some((scope) => {
    const hasKind = scope.kinds.length === 0 || scope.kinds.some((written) => kinds.some((kind) => namesKind(written, kind)));
    return hasKind && (scope.namespaces.length === 0 || namespace === undefined || isIn(scope.namespaces));
  });
}

/** Kyverno writes `apps/v1/Deployment`, and Kubernetes `deployments`. */
function namesKind(written: string, kind: string): boolean {
  const singular = kind.toLowerCase();
  const spellings = [singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, 'ies')];
  const last = written.toLowerCase().split('/').at(-1)!;
  return spellings.some((spelling) => fits(last, spelling));
}

function fits(pattern: string, name: string): boolean {
  const source = pattern.replace(/[^\w*?]/g, '\\$&').replace(/\*+/g, '.*');
  return new RegExp(`^${source.replaceAll('?', '.')}$`).test(name);
}

function ofKyverno(by: Resource): Mutation[] {
  const rules = mapsIn(by.manifest.spec?.rules).filter(({ mutate, verifyImages }) => mutate ?? verifyImages);
  return rules.map(({ match, exclude, mutate }) => {
    // Only a filter that asks for nothing but a namespace excludes all that is in it.
    const excluded = mapsIn([exclude, exclude?.any].flat()).filter((filter) => isOnlyByNamespace(filter));
    const filters = mapsIn([match, match?.any, match?.all].flat()).flatMap(({ resources }) => mapsIn(resources));
    const scopes = [...filters, ...mapsIn(mutate?.targets).map(({ kind, namespace }) => ({ kinds: kind, namespaces: namespace }))];
    return {
      by,
      scopes: scopes.map(({ kinds, namespaces }) => ({ kinds: textsIn(kinds), namespaces: textsIn(namespaces) })),
      exceptNamespaces: excluded.flatMap(({ resources }) => textsIn(resources.namespaces)),
      // A rule that verifies images adds their digests.
      words: new Set(wordsIn(mutate ?? 'image')),
    };
  });
}

function isOnlyByNamespace(filter: Data): boolean {
  return Object.keys(filter).join() === 'resources' && Object.keys(filter.resources ?? {}).join() === 'namespaces';
}

function ofGatekeeper(by: Resource): Mutation[] {
  const { applyTo, match, location, parameters } = by.manifest.spec ?? {};
  const kinds = mapsIn(applyTo ?? match?.kinds).flatMap((entry) => textsIn(entry.kinds));
  return [
    {
      by,
      scopes: [{ kinds, namespaces: textsIn(match?.namespaces) }],
      exceptNamespaces: textsIn(match?.excludedNamespaces),
      words: new Set(wordsIn([location, parameters?.assign?.value, parameters?.values])),
    },
  ];
}

function ofCelPolicy(by: Resource): Mutation[] {
  const { matchConstraints, mutations: patches, variables } = by.manifest.spec ?? {};
  const kinds = mapsIn(matchConstraints?.resourceRules).flatMap(({ resources }) => textsIn(resources));
  return [{ by, scopes: [{ kinds, namespaces: [] }], exceptNamespaces: [], words: new Set(wordsIn([patches, variables])) }];
}

/** Those of a value's keys and texts. A JSON pointer writes a slash as `~1`. */
function wordsIn(value: unknown): string[] {
  if (typeof value === 'string') return value.replaceAll('~1', '/').match(/[A-Za-z\d]+/g) ?? [];
  if (Array.isArray(value)) return value.flatMap(wordsIn);
  if (!isPlainObject(value)) return [];
  // To Kyverno, `(image): "*"` is a condition.
  const set = Object.entries(value).filter(([key]) => !/^<?\(/.test(key));
  return set.flatMap(([key, inner]) => [...wordsIn(key), ...wordsIn(inner)]);
}

// These kinds have no schema here, so their fields may have any type.
function mapsIn(value: unknown): Data[] {
  return [value].flat().filter(isPlainObject);
}

function textsIn(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === 'string');
}
