// The CPU, memory and storage that pods ask for, once a namespace's LimitRanges have filled in their defaults.
import { derived } from './derived';
import { Workload } from './workloads';
import { groupBy, uniqueBy } from '../common/objects';
import { parseQuantity } from '../manifest/quantity';
import { Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';
import * as k8s from '../manifest/types';

export type Quantity = string | number;
export type Side = 'requests' | 'limits';

/** One entry of a LimitRange. */
export interface Bounds extends k8s.LimitRangeItem {
  readonly by: Resource;
}

export interface Amount {
  /** Absent where the cluster chooses one of several defaults. */
  readonly quantity?: Quantity;
  /** The LimitRange that supplies it, if the container does not. */
  readonly defaultedBy?: Resource;
}

/** Kubernetes rounds each amount up to a thousandth. Nothing for what is no quantity. */
export function thousandths(quantity: Quantity | undefined): number | undefined {
  const value = parseQuantity(quantity);
  if (value === undefined) return undefined;
  if (Number.isInteger(value)) return value * 1000;
  // The product alone can be off in the last place.
  return Math.ceil(Number((value * 1000).toPrecision(15)));
}

/** Whether both are known, and the first is the greater. */
export function exceeds(quantity: Quantity | undefined, bound: Quantity | undefined): boolean {
  return (thousandths(quantity) ?? -Infinity) > (thousandths(bound) ?? Infinity);
}

const boundsByPlace = derived((snapshot) => {
  const entries = snapshot.ofKind('LimitRange').flatMap((by) => (by.spec.limits ?? []).map((item): Bounds => ({ ...item, by })));
  return groupBy(entries, ({ by, type }) => `${by.namespace} ${type}`);
});

export function boundsIn(
  snapshot: Snapshot,
  namespace: string | undefined,
  type: 'Container' | 'Pod' | 'PersistentVolumeClaim',
): readonly Bounds[] {
  return boundsByPlace(snapshot).get(`${namespace} ${type}`) ?? [];
}

function defaultOf(bounds: Bounds, side: Side, name: string): Quantity | undefined {
  const limit = bounds.default?.[name] ?? bounds.max?.[name];
  if (side === 'limits') return limit;
  return bounds.defaultRequest?.[name] ?? limit ?? bounds.min?.[name];
}

/** A container's request or limit of one resource, or nothing if it ends up with none. */
export function amountOf(
  snapshot: Snapshot,
  namespace: string,
  { resources }: k8s.Container,
  side: Side,
  name: string,
): Amount | undefined {
  // A container's own limit is its request too, before any default applies.
  const own = resources?.[side]?.[name] ?? resources?.limits?.[name];
  if (own !== undefined) return { quantity: own };

  const defaults = boundsIn(snapshot, namespace, 'Container')
    .map((bounds) => ({ quantity: defaultOf(bounds, side, name), defaultedBy: bounds.by }))
    .filter(({ quantity }) => quantity !== undefined);
  const different = uniqueBy(defaults, ({ quantity }) => thousandths(quantity));
  return different.length > 1 ? {} : different[0];
}

/** The least that one pod counts for, in thousandths. An injected sidecar adds to it. */
export function podTotal(snapshot: Snapshot, { namespace, pod }: Workload, side: Side, name: string): number {
  const ofWholePod = thousandths(pod.resources?.[side]?.[name]);
  if (ofWholePod !== undefined) return ofWholePod;

  const amount = (container: k8s.Container) => thousandths(amountOf(snapshot, namespace, container, side, name)?.quantity) ?? 0;
  let running = 0;
  let peak = 0;
  for (const container of pod.initContainers ?? []) {
    peak = Math.max(peak, running + amount(container));
    if (container.restartPolicy === 'Always') running += amount(container);
  }
  for (const container of pod.containers ?? []) running += amount(container);
  return Math.max(peak, running);
}

/** Thousandths as a person would write them. */
export function quantityText(amount: number): string {
  if (amount % 1000 !== 0) return `${amount}m`;
  const units = amount / 1000;
  for (const [suffix, size] of Object.entries({ Ti: 2 ** 40, Gi: 2 ** 30, Mi: 2 ** 20, G: 1e9, M: 1e6 })) {
    if (units >= size && units % size === 0) return `${units / size}${suffix}`;
  }
  return String(units);
}
