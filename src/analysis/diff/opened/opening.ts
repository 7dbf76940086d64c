import { namesOf, Subject } from './subjects';
import { groupBy } from '../../../common/objects';
import { listed } from '../../../common/wording';
import { describe, Resource } from '../../../manifest/resource';
import { Effect } from '../effect';

/** One thing that some pods are no longer kept from, or from which they are no longer kept. */
export interface Opening {
  readonly subject: Subject;
  /** The policy that allows it now, or that refused it. */
  readonly by: Resource;
  readonly what: string;
}

/**
 * One effect for the policies that open the same pods. A call that is declared once has a policy in each layer, and a policy of a
 * whole namespace opens every workload in it.
 * @param outcomeFor is given the names of the pods
 */
export function effectsOfOpenings(id: string, openings: readonly Opening[], outcomeFor: (pods: string) => string): Omit<Effect, 'group'>[] {
  const byPolicy = Array.from(groupBy(openings, ({ by }) => by).values(), (ofPolicy) => ({
    ofPolicy,
    names: namesOf(ofPolicy.map(({ subject }) => subject)),
  }));
  return Array.from(groupBy(byPolicy, ({ names }) => names.join()).values(), (alike) => {
    const all = alike.flatMap(({ ofPolicy }) => ofPolicy);
    const related = [...new Set(all.map(({ by }) => by))];
    const details = new Set(all.map(({ by, what }) => (related.length > 1 ? `${what}, by ${describe(by)}` : what)));
    const pods = alike[0].names.map((name) => (name === describe(related[0]) ? 'its pods' : name));
    return { id, resource: related[0], outcome: outcomeFor(listed(pods, 3)), details: [...details], related };
  });
}
