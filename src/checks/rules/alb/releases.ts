import { Resource } from '../../../manifest/resource';
import { fitted } from '../../../manifest/shapes/shape';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { declaredReleases } from '../../../model/releases';

const CONTROLLER = 'aws-load-balancer-controller';
const REGION_FLAG = '--aws-region=';

/** The region of the app's load balancer controller, read from its release or from the rendered chart. */
export function controllerRegion(snapshot: Snapshot): { region: string; resource: Resource } | undefined {
  const release = declaredReleases(snapshot).find(({ name }) => name === CONTROLLER);
  const released = fitted(release?.values, { region: 'text' }).region;
  if (release && released) return { region: released, resource: release.resource };

  const resource = snapshot.ofKind('Deployment.apps').find(({ name }) => name === CONTROLLER);
  const flags = (resource?.spec.template?.spec?.containers ?? []).flatMap(({ args = [] }) => args);
  const region = flags.find((flag) => flag.startsWith(REGION_FLAG))?.slice(REGION_FLAG.length);
  return resource && region ? { region, resource } : undefined;
}

/** The most pods that a Service can have, by `namespace/name`, where a release or an autoscaler of that name tells. */
export const mostPods = derived((snapshot): ReadonlyMap<string, number | undefined> => {
  const limits = new Map<string, number | undefined>();
  for (const release of declaredReleases(snapshot)) {
    const { name = release.name, autoscaling } = fitted(release.values, { name: 'text', autoscaling: { maxReplicas: 'integer' } });
    limits.set(`${release.namespace}/${name}`, autoscaling?.maxReplicas);
  }
  for (const { namespace, spec } of snapshot.ofKind('HorizontalPodAutoscaler.autoscaling')) {
    limits.set(`${namespace}/${spec.scaleTargetRef?.name}`, spec.maxReplicas);
  }
  return limits;
});
