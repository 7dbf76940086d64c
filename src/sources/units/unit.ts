import { SeedKind } from './seeds';
import { Resource } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { BothHalves } from '../halves';

/** What is deployed together to one cluster, and so is judged together. It may come from any number of folders. */
export interface Unit {
  /** Its folder, which `--unit` takes. */
  readonly name: string;
  readonly kind: SeedKind;
  readonly snapshot: Snapshot;
  /** The files that went into it, as findings name them. */
  readonly files: ReadonlySet<string>;
  /** How many Pods, ReplicaSets and Jobs are judged through their owner. */
  readonly copies: number;
  /** What was not rendered, and why. */
  readonly notes: readonly string[];
  /** The objects that a template made. */
  readonly fromCharts: ReadonlySet<Resource>;
  /** The objects that are as written, although a patch may change any field of them. */
  readonly unpatched: ReadonlySet<Resource>;
  /** The objects with a variable that something is yet to fill in. */
  readonly unfilled: ReadonlySet<Resource>;
}

/** All that was read, as units. */
export interface Survey extends Omit<BothHalves, 'snapshot'> {
  readonly units: readonly Unit[];
  /** Set where the input is simply one platform, so that there is nothing to say of units. */
  readonly isPlain: boolean;
}

export function asOneUnit({ snapshot, ...input }: BothHalves, name: string = '.'): Survey {
  const none = new Set<never>();
  const unit: Unit = {
    name,
    kind: 'files',
    snapshot,
    files: none,
    copies: input.copies,
    notes: [],
    fromCharts: none,
    unpatched: none,
    unfilled: none,
  };
  return { ...input, units: [unit], isPlain: true };
}
