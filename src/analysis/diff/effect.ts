import { Change } from './change';
import { Resource } from '../../manifest/resource';

/** Worst first. */
export const GROUPS = ['lost', 'stuck', 'opened', 'broken', 'routine'] as const;
export type Group = (typeof GROUPS)[number];

/** One thing that a change will do to a cluster. No text in it holds a Secret's value. */
export interface Effect {
  readonly group: Group;
  /** Stable, such as `object-deleted`. */
  readonly id: string;
  /** As it will be, or as it was if it leaves the manifests. */
  readonly resource: Resource;
  /** What will happen. It follows the object's name, as in `is deleted`. */
  readonly outcome: string;
  /** What else it touches, such as the data that goes with the object, one item a line. */
  readonly details?: readonly string[];
  readonly remedy?: string;
  /** The commits, in order, that make the same change safely. Each must be applied before the next is pushed. */
  readonly safeCommits?: readonly string[];
}

/** A pure function of a change, which finds effects of the group that it is listed under. */
export type Detector = (change: Change) => Omit<Effect, 'group'>[];
