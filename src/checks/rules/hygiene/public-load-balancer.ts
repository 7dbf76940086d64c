import { declarationOf } from '../../../manifest/acknowledgements';
import { ResourceOf } from '../../../manifest/resource';
import { itemsOf } from '../../../model/fronts/alb-annotations';
import { impliedGateways } from '../../../model/gateway-chart';
import { Verdict } from '../../../model/verdict';
import { Rule } from '../../rule';

const AWS = 'service.beta.kubernetes.io/aws-load-balancer-';
const GCP_TYPES = ['networking.gke.io/load-balancer-type', 'cloud.google.com/load-balancer-type'];
const REMEDY = `mark it internal (${AWS}scheme: internal, or ${GCP_TYPES[0]}: Internal), set loadBalancerSourceRanges, or acknowledge this if it is meant to be public`;

/** Whether each class is public when no annotation says. */
const CLASSES = new Map([
  ['service.k8s.aws/nlb', false],
  ['eks.amazonaws.com/nlb', false],
  ['networking.gke.io/l4-regional-internal', false],
  ['networking.gke.io/l4-regional-external', true],
]);

function isPublic({ spec, annotations }: ResourceOf<'Service'>): Verdict {
  if (annotations[`${AWS}scheme`]) return annotations[`${AWS}scheme`] !== 'internal';
  if (annotations[`${AWS}internal`]) return annotations[`${AWS}internal`] === 'false';
  if (spec.loadBalancerClass) return CLASSES.get(spec.loadBalancerClass);
  if (GCP_TYPES.some((key) => /^[Ii]nternal$/.test(annotations[key]))) return false;
  if (annotations['service.beta.kubernetes.io/azure-load-balancer-internal'] === 'true') return false;
  // These hand the Service to the AWS Load Balancer Controller, whose default is internal.
  return !['external', 'nlb-ip'].includes(annotations[`${AWS}type`]);
}

function limitsSources({ spec, annotations }: ResourceOf<'Service'>): boolean {
  const annotated = itemsOf(annotations['service.beta.kubernetes.io/load-balancer-source-ranges'] ?? '');
  const ranges = spec.loadBalancerSourceRanges?.length ? spec.loadBalancerSourceRanges : annotated;
  if (ranges.length === 0) return Boolean(annotations[`${AWS}security-group-prefix-lists`]);
  return !ranges.some((range) => /\/[01]\s*$/.test(range));
}

export const publicLoadBalancer: Rule = {
  id: 'public-load-balancer',
  severity: 'warning',
  summary: 'A Service of type LoadBalancer is internal, or limits who may connect.',
  consequence: 'it may be open to the whole internet',
  *check(snapshot) {
    for (const service of [...snapshot.ofKind('Service'), ...impliedGateways(snapshot).map((gateway) => gateway.service)]) {
      if (service.spec.type !== 'LoadBalancer' || limitsSources(service)) continue;
      const resource = declarationOf(service);
      const verdict = isPublic(service);
      if (verdict) {
        yield { resource, problem: 'asks for a load balancer that is neither marked internal nor limited to some sources', remedy: REMEDY };
      } else if (verdict === undefined) {
        const problem = `asks for a load balancer of the class ${service.spec.loadBalancerClass}, which may be public`;
        yield { resource, doubt: { because: "that class's controller decides" }, problem, remedy: REMEDY };
      }
    }
  },
};
