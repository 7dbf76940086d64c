import { Check, isKindTest, Members, Path, preconditionsOf } from './condition';
import { ANY_KEY, ANY_VALUE, isSecretKind, mayBeSecret, placeBelow, Step } from './quoting';

/** How an engine in the cluster finds the values because of which an object fails a check. */
export type Evidence =
  | { readonly op: 'value'; readonly path: Path; readonly unless: Check; readonly place: string; readonly onlyBoolean: boolean }
  | { readonly op: 'several'; readonly of: readonly Evidence[] }
  | { readonly op: 'when'; readonly check: Check; readonly holds: boolean; readonly then: Evidence }
  | { readonly op: 'members'; readonly path: Path; readonly members: Members; readonly each: Evidence };

/** Where a value is, as far as the rule tells. Older API servers cannot number the elements of a list. */
interface Position {
  readonly place: string;
  readonly steps: readonly Step[];
}

const OBJECT: Position = { place: '', steps: [] };

/** It holds only for an object that fails the check. Nothing if no value could ever be quoted. */
export function evidenceFor(check: Check, kinds: readonly string[]): Evidence | undefined {
  const quotable = kinds.filter((kind) => !isSecretKind(kind));
  if (quotable.length === 0) return undefined;
  const evidence = check.op === 'any' ? evidenceOfFailed(check.of, OBJECT) : evidenceAt(check, OBJECT);
  if (quotable.length === kinds.length) return evidence;
  const isQuotable: Check = {
    op: 'test',
    path: { from: 'object', keys: ['kind'] },
    test: { is: 'oneOf', values: quotable },
    expected: true,
  };
  return whenPasses(isQuotable, evidence);
}

function evidenceAt(check: Check, element: Position): Evidence | undefined {
  if ('of' in check) {
    if (check.op === 'all') return several(check.of.map((part) => evidenceAt(part, element)));
    const evidence = evidenceOfFailed(check.of, element);
    return isIfPresent(check.of) ? evidence : whenFails(check, evidence);
  }
  if (check.op === 'present' || isKindTest(check)) return undefined;

  const { path } = check;
  const start = path.from === 'object' ? OBJECT : element;
  const position = { place: placeBelow(start.place, path.keys), steps: [...start.steps, ...path.keys] };
  if (check.op === 'test') {
    // The test is put to the value as an element, so that its path is followed only once.
    const unless: Check = { ...check, path: { from: 'element', keys: [] } };
    return { op: 'value', path, unless, place: position.place, onlyBoolean: mayBeSecret(position.steps) };
  }

  const each = evidenceAt(check.each, memberOf(position, check.members));
  if (!each) return undefined;
  const ofMembers: Evidence = { op: 'members', path, members: check.members, each };
  return check.op === 'every' ? ofMembers : whenFails(check, ofMembers);
}

/** An absent field has no value to quote, so asking first would only lengthen the CEL. */
function isIfPresent([absent, then, ...others]: readonly Check[]): boolean {
  if (others.length > 0 || absent.op !== 'present' || absent.expected || !('path' in then)) return false;
  return absent.path.from === then.path.from && absent.path.keys.every((key, index) => key === then.path.keys[index]);
}

function evidenceOfFailed(alternatives: readonly Check[], element: Position): Evidence | undefined {
  return several(alternatives.map((alternative) => evidenceOfAlternative(alternative, element)));
}

function evidenceOfAlternative(alternative: Check, element: Position): Evidence | undefined {
  const evidence = evidenceAt(alternative, element);
  const preconditions = preconditionsOf(alternative);
  return preconditions.length === 0 ? evidence : whenPasses({ op: 'all', of: preconditions }, evidence);
}

function memberOf({ place, steps }: Position, members: Members): Position {
  if (members === 'keys') return { place: `${place} key`, steps: [...steps, ANY_KEY] };
  return { place: `${place}[*]`, steps: members === 'values' ? [...steps, ANY_VALUE] : steps };
}

function several(parts: readonly (Evidence | undefined)[]): Evidence | undefined {
  const of = parts.filter((part) => part !== undefined);
  return of.length > 1 ? { op: 'several', of } : of[0];
}

function whenPasses(check: Check, then: Evidence | undefined): Evidence | undefined {
  return then && { op: 'when', check, holds: true, then };
}

function whenFails(check: Check, then: Evidence | undefined): Evidence | undefined {
  return then && { op: 'when', check, holds: false, then };
}
