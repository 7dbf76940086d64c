import { albIngresses } from '../../../model/fronts/alb-ingress';
import { redirectsByAction } from '../../../model/fronts/alb-rules';
import { loadBalancerOf, unseenMembers } from '../../../model/fronts/load-balancer';
import { loginOf } from '../../../model/fronts/protection';
import { Rule } from '../../rule';

export const albLoginWithoutTls: Rule = {
  id: 'alb-login-without-tls',
  severity: 'error',
  summary: 'An Ingress with a login or token validation has no rule on an HTTP listener.',
  consequence: 'requests to that port would be forwarded with no login',
  *check(snapshot) {
    for (const ingress of albIngresses(snapshot)) {
      if (!ingress.routes.some((route) => !route.isAction && loginOf(snapshot, route)) || redirectsByAction(ingress)) continue;
      const listeners = loadBalancerOf(snapshot, ingress).listenersServing(ingress);
      const [port] = listeners.find(([, protocol]) => protocol === 'HTTP') ?? [];
      if (port === undefined) continue;

      const { resource, hasHttps } = ingress;
      yield {
        resource,
        // Another member's redirect would close the port.
        doubt: hasHttps ? unseenMembers(snapshot, ingress) : undefined,
        problem: `asks for a login, which the controller leaves out on the HTTP port ${port}`,
        remedy: hasHttps ? 'redirect that port with ssl-redirect, or do not listen on it' : 'give it a certificate (alb.certificateArn)',
      };
    }
  },
};
