// Karpenter's pools, from which a cluster gets its nodes.
import { derived } from './derived';
import { declaredReleases } from './releases';
import { declaredWorkloads } from './workloads';
import { Resource } from '../manifest/resource';

/** On each node of a pool, with the pool's name. */
export const POOL_LABEL = 'karpenter.sh/nodepool';

export interface NodePool {
  readonly resource: Resource;
  /** The pool, and its node class if that is in sight. It has no nodes until all are applied. */
  readonly parts: readonly Resource[];
  /** Whether a taint keeps ordinary pods off its nodes. */
  readonly isDedicated: boolean;
  /** Whether EKS Auto Mode runs it, which by default has pools of its own too. */
  readonly isOfAutoMode: boolean;
}

export const nodePools = derived((snapshot): readonly NodePool[] =>
  snapshot.ofKind('NodePool.karpenter.sh').map((resource) => {
    const { taints = [], nodeClassRef = {} } = resource.spec?.template?.spec ?? {};
    const { group = 'karpenter.k8s.aws', kind = 'EC2NodeClass', name = resource.name } = nodeClassRef;
    const nodeClass = snapshot.get(`${kind}.${group}`, undefined, name);
    return {
      resource,
      parts: nodeClass ? [resource, nodeClass] : [resource],
      isDedicated: taints.some(({ effect }) => effect !== 'PreferNoSchedule'),
      isOfAutoMode: group === 'eks.amazonaws.com',
    };
  }),
);

/** The releases and workloads that are Karpenter itself, which never runs on its own nodes. */
export const karpenterParts = derived((snapshot): readonly Resource[] => {
  const releases = declaredReleases(snapshot).filter(({ chart }) => /(^|\/)karpenter(-crd)?$/.test(chart ?? ''));
  const workloads = declaredWorkloads(snapshot).filter(({ labels, resource }) => {
    return labels['app.kubernetes.io/name'] === 'karpenter' || resource.name === 'karpenter';
  });
  return [...releases, ...workloads].map(({ resource }) => resource).filter(({ previewedFrom }) => !previewedFrom);
});
