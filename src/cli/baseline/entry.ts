import { RuleFinding } from '../../checks/rule';
import { qualifiedName } from '../../manifest/resource';

/** Findings that are alike. It names no file, line or unit, as those move. */
export interface BaselineEntry {
  readonly id: string;
  /** Such as `Deployment.apps shop/web`. */
  readonly object: string;
  readonly status: 'error' | 'warning';
  readonly problem: string;
  readonly count: number;
}

/** The `[file:line]` after an object that a problem cites. */
const CITED_PLACE = / \[(?:[^[\]]|\[[^[\]]*\])*:\d+\]/g;

/** @param finding an open one */
export function entryOf({ id, resource, status, problem }: RuleFinding): BaselineEntry {
  // The number after a generated name depends on the order of the files.
  const name = resource.metadata.name || resource.metadata.generateName || resource.name;
  return {
    id,
    object: `${resource.kind} ${qualifiedName({ namespace: resource.namespace, name })}`,
    status: status === 'error' ? 'error' : 'warning',
    problem: problem.replace(CITED_PLACE, '').replace(/(?<=\w)\[\d+\]/g, '[]'),
    count: 1,
  };
}

/** Equal for entries that are about the same. A problem lists keys or containers as they are written, so its words are sorted. */
export function keyOf({ id, object, status, problem }: BaselineEntry): string {
  const words = problem.split(/[\s,;()]+/).sort();
  return [object, id, status, ...words].join(' ').replace(/ +/g, ' ');
}

/** One entry for each that differs, in an order that is the same everywhere. */
export function merged(entries: readonly BaselineEntry[]): Map<string, BaselineEntry> {
  const keyed = entries.map((entry) => ({ entry, key: keyOf(entry) }));
  keyed.sort((one, other) => compare(one.key, other.key) || compare(one.entry.problem, other.entry.problem));

  const byKey = new Map<string, BaselineEntry>();
  for (const { entry, key } of keyed) {
    const earlier = byKey.get(key);
    byKey.set(key, earlier ? { ...earlier, count: earlier.count + entry.count } : entry);
  }
  return byKey;
}

function compare(one: string, other: string): number {
  return Number(one > other) - Number(one < other);
}
