import { cite, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { albController } from '../../../model/fronts/alb-controller';
import { albIngresses } from '../../../model/fronts/alb-ingress';
import { needsOf, providerOf } from '../../../model/references';
import { declaredReleases, namedInValues } from '../../../model/releases';
import { areOfOneApp, comesAfter, isAwaited, isStagedAfter, stepOf } from '../../../model/stage-order';
import { declaredWorkloads } from '../../../model/workloads';
import { Rule } from '../../rule';

type Dependency = [resource: Resource, need: Resource | undefined];

function* dependencies(snapshot: Snapshot): Iterable<Dependency> {
  const releases = new Map(declaredReleases(snapshot).map((release) => [release.resource, release]));
  for (const resource of snapshot.resources.filter(({ stage }) => stage)) {
    const release = releases.get(resource);
    yield [resource, snapshot.namespace(release ? release.namespace : resource.namespace)];
    for (const reference of release ? [...release.needs, ...namedInValues(release)] : []) yield [resource, providerOf(snapshot, reference)];
  }

  // Nothing is later than the last stage, which has most workloads.
  const early = declaredWorkloads(snapshot).filter(({ resource }) => resource.stage !== 'apps' && isAwaited(snapshot, resource));
  for (const workload of early) {
    for (const reference of needsOf(workload)) yield [workload.resource, providerOf(snapshot, reference)];
  }
}

/** Argo CD waits until an Ingress has an address. */
function ingressesBeforeController(snapshot: Snapshot): Dependency[] {
  const controller = albController(snapshot)?.resource;
  if (!controller) return [];
  const served = albIngresses(snapshot).filter(({ albClass }) => !albClass?.isAutoMode);
  const early = served.filter(({ resource }) => comesAfter(snapshot, controller, resource) && isAwaited(snapshot, resource));
  return early.map(({ resource }) => [resource, controller]);
}

export const stagedTooEarly: Rule = {
  id: 'staged-too-early',
  severity: 'error',
  summary:
    "Nothing needs an object from a later stage. That covers namespaces, the objects that pods refer to, and a release's source, Secrets, volumes and dependencies.",
  consequence: 'each stage would wait for the other for ever',
  *check(snapshot) {
    const unmet = [...dependencies(snapshot)].filter(([resource, need]) => need && isStagedAfter(need, resource));
    for (const [resource, need] of [...unmet, ...ingressesBeforeController(snapshot)]) {
      if (!areOfOneApp(resource, need!)) {
        const problem = `is in the stage ${resource.stage} but needs ${cite(need!)} from a team, whose stages wait for that one`;
        yield { resource, problem, remedy: "move it to apps, or move what it needs to the platform's app" };
        continue;
      }
      const step = stepOf(snapshot, need!);
      yield {
        resource,
        problem: `is in the stage ${resource.stage} but needs ${cite(need!)} from ${step}`,
        remedy: `move it to ${step} or later, or move what it needs to ${resource.stage}, with the stage prop or Staging.assign`,
      };
    }
  },
};
