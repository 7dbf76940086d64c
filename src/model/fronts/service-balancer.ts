// The load balancer that a Service of that type asks its cloud for.
import { itemsOf } from './alb-annotations';
import { ResourceOf } from '../../manifest/resource';
import { Verdict } from '../verdict';

export const AWS = 'service.beta.kubernetes.io/aws-load-balancer-';
export const GCP_TYPES = ['networking.gke.io/load-balancer-type', 'cloud.google.com/load-balancer-type'];

/** Whether each class is public when no annotation says. */
const CLASSES = new Map([
  ['service.k8s.aws/nlb', false],
  ['eks.amazonaws.com/nlb', false],
  ['networking.gke.io/l4-regional-internal', false],
  ['networking.gke.io/l4-regional-external', true],
]);

export function isPublic({ spec, annotations }: ResourceOf<'Service'>): Verdict {
  if (annotations[`${AWS}scheme`]) return annotations[`${AWS}scheme`] !== 'internal';
  if (annotations[`${AWS}internal`]) return annotations[`${AWS}internal`] === 'false';
  if (spec.loadBalancerClass) return CLASSES.get(spec.loadBalancerClass);
  if (GCP_TYPES.some((key) => /^[Ii]nternal$/.test(annotations[key]))) return false;
  if (annotations['service.beta.kubernetes.io/azure-load-balancer-internal'] === 'true') return false;
  // These hand the Service to the AWS Load Balancer Controller, whose default is internal.
  return !['external', 'nlb-ip'].includes(annotations[`${AWS}type`]);
}

/** Where clients may come from. Both are empty if nothing limits that. */
export function sourcesOf({ spec, annotations }: ResourceOf<'Service'>): { ranges: readonly string[]; prefixLists: readonly string[] } {
  const annotated = itemsOf(annotations['service.beta.kubernetes.io/load-balancer-source-ranges'] ?? '');
  return {
    ranges: spec.loadBalancerSourceRanges?.length ? spec.loadBalancerSourceRanges : annotated,
    prefixLists: itemsOf(annotations[`${AWS}security-group-prefix-lists`] ?? ''),
  };
}
