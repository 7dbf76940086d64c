import { Change } from './change';
import { Resource } from '../../manifest/resource';
import { StageName } from '../../manifest/stages';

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
  /** The objects in sight that are deleted with it, such as those of a Namespace. */
  readonly alsoDeleted?: readonly Resource[];
  /** The stage that can no longer be applied because of it. */
  readonly stops?: StageName;
  /** Set if it happens only once that stage, which the same change stops, is applied again. */
  readonly waitsFor?: StageName;
  /** The other objects whose change it accounts for, which are then not listed again among the rest. */
  readonly related?: readonly Resource[];
}

/** The effect with each of its texts rewritten. */
export function withTexts(effect: Effect, rewrite: (text: string) => string): Effect {
  const { outcome, details, remedy, safeCommits } = effect;
  return {
    ...effect,
    outcome: rewrite(outcome),
    details: details?.map(rewrite),
    remedy: remedy && rewrite(remedy),
    safeCommits: safeCommits?.map(rewrite),
  };
}

/** An effect as its detector gives it. */
export type Detected = Omit<Effect, 'group'>;

/** A pure function of a change, which finds effects of the group that it is listed under. */
export type Detector = (change: Change) => Detected[];
