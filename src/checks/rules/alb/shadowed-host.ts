import { cite } from '../../../manifest/resource';
import { AlbRoute } from '../../../model/fronts/alb-ingress';
import { albConditionsOf, pathPatterns } from '../../../model/fronts/alb-rules';
import { LoadBalancer, loadBalancers } from '../../../model/fronts/load-balancer';
import { wildcardsOver } from '../../../model/hosts';
import { Rule, Violation } from '../../rule';

/** The settings of an Ingress that change what happens to a request that one of its rules takes. */
const HANDLING = ['backend-protocol', 'backend-protocol-version', 'auth-type', 'auth-idp-cognito', 'auth-idp-oidc', 'jwt-validation'];

function handlingOf({ ingress, serviceKey, port }: AlbRoute): string {
  return JSON.stringify([serviceKey, port, ...HANDLING.map((name) => ingress.setting(name))]);
}

/** Whether a rule takes every request for its host. */
function takesAll(route: AlbRoute): boolean {
  return pathPatterns(route).includes('/*') && albConditionsOf(route)?.length === 0;
}

function* shadowedRules(balancer: LoadBalancer): Iterable<Violation> {
  // For each port and host, the first rule that takes all of its requests.
  const takers = new Map<string, { route: AlbRoute; position: number }>();
  const firstTaker = (port: number, host: string) => {
    const earlier = [host, ...wildcardsOver(host)].flatMap((pattern) => takers.get(`${port} ${pattern}`) ?? []);
    return earlier.sort((one, other) => one.position - other.position)[0]?.route;
  };

  for (const [position, route] of balancer.rulesInOrder().entries()) {
    for (const port of route.ingress.listeners.keys()) {
      const shadow = firstTaker(port, route.host);
      if (shadow && handlingOf(shadow) !== handlingOf(route)) {
        yield {
          resource: route.ingress.resource,
          problem: `serves ${route.host}, but ${shadow.host} of ${cite(shadow.ingress.resource)} is tried first and handles requests differently`,
          remedy: 'give wildcards an Ingress apart from exact hosts, or use another group (alb.groupName)',
        };
      }
      const key = `${port} ${route.host}`;
      if (!takers.has(key) && takesAll(route)) takers.set(key, { route, position });
    }
  }
}

export const albShadowedHost: Rule = {
  id: 'alb-shadowed-host',
  severity: 'error',
  summary: "No earlier rule of an ALB matches a host's requests, and sends them to another gateway, protocol or login.",
  consequence: 'its own rule would never be reached',
  *check(snapshot) {
    for (const balancer of loadBalancers(snapshot)) yield* shadowedRules(balancer);
  },
};
