// Objects that are deleted in the same commit as the controller that must take their finalizer off.
import { controllersOf, wardships } from './controllers';
import { describe, Resource } from '../../../manifest/resource';
import { Change } from '../change';
import { Detected, Detector } from '../effect';
import { doomed } from '../fate/contents';
import { keepsItsObjects, releaseOf, uninstalls } from '../fate/uninstalls';

/** The order of the stages is no help, since a tool does not wait for a deletion to finish. */
export const strandedObjects: Detector = (change) => {
  if (doomed(change).size === 0) return [];
  return [...wardships(change.before)].flatMap(([subject, { controllers, wards, remnant }]) => {
    const allLeave = controllers.length > 0 && controllers.every((controller) => stopsRunning(change, controller));
    if (!allLeave || controllersOf(change.after, subject).length > 0) return [];
    return wards.filter((ward) => doomed(change).has(ward)).map((ward) => stranded(ward, controllers[0], remnant));
  });
};

function stopsRunning(change: Change, controller: Resource): boolean {
  if (!releaseOf(change.before, controller)) return doomed(change).has(controller);
  return uninstalls(change).has(controller) && !keepsItsObjects(controller);
}

function stranded(resource: Resource, controller: Resource, remnant: string | undefined): Detected {
  return {
    id: 'finalizer-stranded',
    resource,
    outcome: `hangs on its finalizer, since its controller, ${describe(controller)}, leaves in the same commit`,
    details: [...(remnant ? [remnant] : []), 'its Namespace and its CRD, if it has them, cannot finish deleting either'],
    safeCommits: [
      `remove ${describe(resource)}, but keep ${describe(controller)}`,
      `once the object is gone from the cluster, remove ${describe(controller)}`,
    ],
  };
}
