import { Resource } from '../../../manifest/resource';

export const STOPPED = 'it has no replicas, and no autoscaler will start any';

/** A request or a call that will be refused. */
export interface Failure {
  readonly id: 'route-broken' | 'call-broken';
  /** Such as `GET https://shop.example.com/`. */
  readonly what: string;
  readonly why: string;
  /** The object to look at. Failures that share it and their layer have one cause. */
  readonly by: Resource;
  readonly layer: string;
  /** All the objects on its way, in either version. */
  readonly onWay: readonly Resource[];
  readonly remedy?: string;
}

/** What stops a call. */
export interface Obstacle extends Pick<Failure, 'why' | 'by' | 'layer' | 'remedy'> {
  /** Set where an object that is not in sight could let it through. */
  readonly isDoubtful?: boolean;
}
