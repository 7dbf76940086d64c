import { show } from '../../../common/problems';
import { Snapshot } from '../../../manifest/snapshot';
import { jsonOf } from '../../../model/fronts/alb-annotations';
import { AlbIngress, albIngresses } from '../../../model/fronts/alb-ingress';
import { loadBalancerOf, unseenMembers } from '../../../model/fronts/load-balancer';
import { Rule, Violation } from '../../rule';

function listsListeners(text: string): boolean {
  const list = jsonOf(text);
  const entries = Array.isArray(list) ? list.flatMap((listener) => Object.entries(listener ?? {})) : [];
  return entries.length > 0 && entries.every(([protocol, port]) => /^HTTPS?$/.test(protocol) && Number.isInteger(port));
}

function listenerViolation(snapshot: Snapshot, ingress: AlbIngress): Violation | undefined {
  const { resource } = ingress;
  const ports = ingress.setting('listen-ports');
  if (ports !== undefined && !listsListeners(ports)) {
    return { resource, problem: `has listen-ports ${show(ports)}`, remedy: 'write JSON such as [{"HTTP":80},{"HTTPS":443}]' };
  }

  const redirect = ingress.setting('ssl-redirect');
  const takesRedirect = ({ listeners }: AlbIngress) => listeners.get(Number(redirect)) === 'HTTPS';
  if (redirect === undefined || takesRedirect(ingress) || loadBalancerOf(snapshot, ingress).members.some(takesRedirect)) return undefined;
  const problem = `redirects to port ${redirect}, which has no HTTPS listener`;
  return { resource, doubt: unseenMembers(snapshot, ingress), problem, remedy: 'add it to listen-ports' };
}

export const albRefusedIngress: Rule = {
  id: 'alb-refused-ingress',
  severity: 'error',
  summary: 'The listeners, redirect and paths of an ALB Ingress are ones that the controller accepts.',
  consequence: 'the controller would stop updating the whole group',
  *check(snapshot) {
    for (const ingress of albIngresses(snapshot)) {
      const violation = listenerViolation(snapshot, ingress);
      if (violation) yield violation;
      for (const { path = '', pathType } of ingress.rules) {
        if (pathType === 'ImplementationSpecific' || !/[*?]/.test(path)) continue;
        const remedy = 'remove it, or use the pathType ImplementationSpecific';
        yield { resource: ingress.resource, problem: `has a wildcard in the ${pathType} path ${show(path)}`, remedy };
      }
    }
  },
};
