import { fitted } from '../../../manifest/shapes/shape';
import { derived } from '../../../model/derived';
import { declaredReleases } from '../../../model/releases';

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
