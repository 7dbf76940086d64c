import { append } from '../common/objects';
import { Labels, LabelSelector, LabelSelectorRequirement } from '../manifest/types';

export function hasLabels(labels: Labels, wanted: Labels | undefined): boolean {
  return !wanted || Object.keys(wanted).every((key) => labels[key] === wanted[key]);
}

export function isEmpty(labels: Labels | undefined): boolean {
  return Object.keys(labels ?? {}).length === 0;
}

/** Whether labels meet a Kubernetes label selector. An empty one selects everything. */
export function meetsSelector(labels: Labels, selector: LabelSelector | undefined): boolean {
  const requirements = selector?.matchExpressions ?? [];
  return hasLabels(labels, selector?.matchLabels) && requirements.every((requirement) => meetsRequirement(labels, requirement));
}

function meetsRequirement(labels: Labels, { key = '', operator, values = [] }: LabelSelectorRequirement): boolean {
  switch (operator) {
    case 'In':
      return values.includes(labels[key]);
    case 'NotIn':
      return !values.includes(labels[key]);
    case 'Exists':
      return Object.hasOwn(labels, key);
    default:
      return !Object.hasOwn(labels, key);
  }
}

// The two indexes below keep the rules linear. A scope, such as a namespace, keeps apart items that can never meet.

function keysOf(scope: string, labels: Labels | undefined): string[] {
  return labels ? Object.keys(labels).map((key) => `${scope} ${key}=${labels[key]}`) : [];
}

/** Finds the labelled things that a selector selects, without looking at them all. */
export class LabelIndex<T extends { readonly labels: Labels }> {
  private readonly buckets = new Map<string, T[]>();

  constructor(items: readonly T[], scopeOf: (item: T) => string) {
    for (const item of items) {
      const scope = scopeOf(item);
      for (const key of [scope, ...keysOf(scope, item.labels)]) append(this.buckets, key, item);
    }
  }

  public selectedBy(scope: string, selector: Labels | undefined): T[] {
    if (!this.buckets.has(scope)) return [];
    const buckets = [scope, ...keysOf(scope, selector)].map((key) => this.buckets.get(key) ?? []);
    const smallest = buckets.reduce((least, bucket) => (bucket.length < least.length ? bucket : least));
    return smallest.filter(({ labels }) => hasLabels(labels, selector));
  }
}

/** The reverse: finds the selectors that select some labels. Each is filed under the rarest label that it demands. */
export class SelectorIndex<T> {
  private readonly buckets = new Map<string, T[]>();
  /** Those in which some selector demands a label. Elsewhere, labels need not be looked up. */
  private readonly demandingScopes = new Set<string>();

  constructor(
    items: readonly T[],
    scopeOf: (item: T) => string,
    private readonly selectorOf: (item: T) => LabelSelector | undefined,
  ) {
    const demands = items.map((item) => demandsOf(scopeOf(item), selectorOf(item)));
    const counts = new Map<string, number>();
    for (const key of demands.flat(2)) counts.set(key, (counts.get(key) ?? 0) + 1);
    const frequencyOf = (keys: readonly string[]) => keys.reduce((sum, key) => sum + counts.get(key)!, 0);

    for (const [index, item] of items.entries()) {
      const [rarest = [scopeOf(item)]] = demands[index].sort((one, other) => frequencyOf(one) - frequencyOf(other));
      for (const key of new Set(rarest)) append(this.buckets, key, item);
      if (demands[index].length > 0) this.demandingScopes.add(scopeOf(item));
    }
  }

  public selecting(scope: string, labels: Labels): T[] {
    const keys = this.demandingScopes.has(scope) ? [scope, ...keysOf(scope, labels)] : [scope];
    const found: T[] = [];
    for (const key of keys) {
      const candidates = this.buckets.get(key) ?? [];
      for (const item of candidates) if (meetsSelector(labels, this.selectorOf(item))) found.push(item);
    }
    return found;
  }
}

/** Each demand is a list of labels, of which whatever is selected must have one. */
function demandsOf(scope: string, selector: LabelSelector | undefined): string[][] {
  const choices = (selector?.matchExpressions ?? []).filter(({ operator }) => operator === 'In');
  return [
    ...keysOf(scope, selector?.matchLabels).map((key) => [key]),
    ...choices.map(({ key = '', values = [] }) => values.flatMap((value) => keysOf(scope, { [key]: value }))),
  ];
}
