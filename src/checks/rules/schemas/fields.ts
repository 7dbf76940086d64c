import { clusterMinor, hedged, misspeltFor, tablesMayLag } from './certainty';
import { experimental, isExperimental } from './experimental';
import { nearMatch } from '../../../common/near-match';
import { valueAt } from '../../../common/objects';
import { show } from '../../../common/problems';
import { fieldOf, Resource } from '../../../manifest/resource';
import { Flaw } from '../../../manifest/schema/flaw';
import { Schema } from '../../../manifest/schema/schema';
import { OLDEST_MINOR } from '../../../manifest/schema/tables/index.generated';
import { isVaultKey } from '../../../manifest/secret-references';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { mayBeMutated } from '../../../model/mutation';
import { Doubt } from '../../../model/verdict';
import { Rule, Violation } from '../../rule';

type FlawOf<Type extends Flaw['type']> = Extract<Flaw, { type: Type }>;

const REFUSED = 'the API server would refuse it';
const MAY_BE_PATCHED: Doubt = { because: 'a kustomization may add it; check the output of `kustomize build`' };

export const unknownField: Rule = {
  id: 'unknown-field',
  severity: 'error',
  summary:
    "The kind's schema has each field, in the cluster's version of Kubernetes. A field that may come from a newer version is only a warning.",
  consequence: 'the API server would refuse it, or drop the field',
  *check(snapshot) {
    for (const [resource, flaw] of flawsOf(snapshot, 'unknown-field')) yield unknown(snapshot, resource, flaw);
    for (const [resource, flaw] of flawsOf(snapshot, 'versioned-field')) yield* notInThisVersion(snapshot, resource, flaw);
  },
};

export const missingField: Rule = {
  id: 'missing-field',
  severity: 'error',
  summary: "Each field that the kind's schema requires is set.",
  consequence: REFUSED,
  *check(snapshot) {
    for (const [resource, flaw] of flawsOf(snapshot, 'missing-field')) {
      if (isMisspelt(resource, flaw)) continue;
      const doubt = resource.mayBeChanged ? MAY_BE_PATCHED : mayBeMutated(snapshot, { resource }, String(flaw.path.at(-1)));
      yield { resource, problem: `has no ${fieldOf(resource, flaw)}`, remedy: 'set it', doubt };
    }
  },
};

export const invalidValue: Rule = {
  id: 'invalid-value',
  severity: 'error',
  summary: "Each value is within its schema's enum, pattern and bounds, and each quantity can be read.",
  consequence: REFUSED,
  *check(snapshot) {
    for (const [resource, flaw] of flawsOf(snapshot, 'unlisted-value')) yield unlisted(snapshot, resource, flaw);
    for (const [resource, flaw] of flawsOf(snapshot, 'invalid-value')) {
      if (isVaultKey(resource.annotations, valueAt(resource.manifest, flaw.path.map(String)))) continue;
      const value = flaw.value === undefined || resource.kind === 'Secret' ? '' : ` ${show(flaw.value)}`;
      yield { resource, problem: `has an invalid value: ${fieldOf(resource, flaw)}${value} ${flaw.problem}`, remedy: flaw.remedy };
    }
  },
};

const flawedResources = derived((snapshot): readonly Resource[] => snapshot.resources.filter(({ flaws }) => flaws.length > 0));

function* flawsOf<Type extends Flaw['type']>(snapshot: Snapshot, type: Type): Iterable<[Resource, FlawOf<Type>]> {
  for (const resource of flawedResources(snapshot)) {
    for (const flaw of resource.flaws) {
      if (flaw.type === type) yield [resource, flaw as FlawOf<Type>];
    }
  }
}

/** Why the cluster may know what the object's schema does not. */
function schemaMayLag(snapshot: Snapshot, { kind, schemaSource }: Resource, { path }: Flaw): Doubt | undefined {
  if (schemaSource === 'declared') return undefined;
  return tablesMayLag(snapshot, path[0] === 'metadata' && schemaSource ? 'Namespace' : kind);
}

function nameOf({ path }: Flaw): string {
  return String(path[path.length - 1]);
}

function fieldsOf(schema: Schema | undefined): string[] {
  return Object.keys((schema?.items ?? schema)?.fields ?? {});
}

function unknown(snapshot: Snapshot, resource: Resource, flaw: FlawOf<'unknown-field'>): Violation {
  if (isExperimental(resource, nameOf(flaw))) return experimental(snapshot, resource, `the field ${fieldOf(resource, flaw)}`);
  const isSlip = misspeltFor(nameOf(flaw), fieldsOf(flaw.parent)) !== undefined;
  const doubt = isSlip ? undefined : schemaMayLag(snapshot, resource, flaw);
  return { resource, problem: `has the unknown field ${fieldOf(resource, flaw)}`, remedy: hedged(remedyFor(flaw), doubt), doubt };
}

/** Most unknown fields are misspelt, or are indented one level too far or too little. */
function remedyFor(flaw: FlawOf<'unknown-field'>): string {
  const name = nameOf(flaw);
  const siblings = fieldsOf(flaw.parent);
  const meant = nearMatch(name, siblings);
  if (meant) return `write ${meant}`;

  const homes = siblings.filter((sibling) => fieldsOf(flaw.parent.fields![sibling]).includes(name));
  if (homes.length === 1) return `move it under ${homes[0]}`;
  if (fieldsOf(flaw.grandparent).includes(name)) return 'move it up one level';
  return siblings.length > 0 && siblings.length <= 8 && flaw.path.length > 1 ? `use only ${siblings.join(', ')}` : 'remove it';
}

function notInThisVersion(snapshot: Snapshot, resource: Resource, flaw: FlawOf<'versioned-field'>): Violation[] {
  const { addedIn, removedIn } = flaw.span;
  const minor = clusterMinor(snapshot);
  const field = `has the field ${fieldOf(resource, flaw)}`;
  if (removedIn !== undefined && (minor ?? OLDEST_MINOR) >= removedIn) {
    return [{ resource, problem: `${field}, which Kubernetes removed in 1.${removedIn}`, remedy: 'use what has replaced it' }];
  }
  if (addedIn !== undefined && minor !== undefined && minor < addedIn) {
    return [{ resource, problem: `${field}, which Kubernetes 1.${minor} does not have`, remedy: `remove it, or upgrade to 1.${addedIn}` }];
  }
  return [];
}

/** Such a field is missing only because of the slip beside it, which is reported. */
function isMisspelt({ flaws }: Resource, missing: Flaw): boolean {
  const parentOf = ({ path }: Flaw): string => path.slice(0, -1).join('.');
  const strays = flaws.filter((flaw) => flaw.type === 'unknown-field' && parentOf(flaw) === parentOf(missing));
  return strays.some((stray) => misspeltFor(nameOf(stray), [nameOf(missing)]) !== undefined);
}

function unlisted(snapshot: Snapshot, resource: Resource, flaw: FlawOf<'unlisted-value'>): Violation {
  if (isExperimental(resource, flaw.value)) return experimental(snapshot, resource, `${show(flaw.value)} in ${fieldOf(resource, flaw)}`);
  const allowed = flaw.allowed.map(String);
  const meant = nearMatch(String(flaw.value), allowed);
  // `v2` is one slip from `v1`, and is just what a later release would add.
  const isSlip = flaw.value === '' || (meant !== undefined && meant.replace(/\D/g, '') === String(flaw.value).replace(/\D/g, ''));
  const doubt = isSlip ? undefined : schemaMayLag(snapshot, resource, flaw);
  const remedy = isSlip && meant ? `write ${meant}` : `write one of ${allowed.join(', ')}`;
  const problem = `has an invalid value: ${fieldOf(resource, flaw)} is ${show(flaw.value)}`;
  return { resource, problem, remedy: hedged(remedy, doubt), doubt };
}
