// Whether an ALB and the gateway behind it understand each other.
import { cite, Resource } from '../../../manifest/resource';
import { derived } from '../../../model/derived';
import { albTargets, speaksTlsTo } from '../../../model/fronts/alb-ingress';
import { Arrival, arrive } from '../../../model/routing/arrival';
import { listenersOn } from '../../../model/routing/gateways';
import { backendsOf } from '../../../model/services';
import { Rule } from '../../rule';

/** How each host of an ALB arrives at the pods behind it. */
export const arrivals = derived((snapshot): { ingress: Resource; host: string; tls: boolean; arrival: Arrival }[] =>
  albTargets(snapshot).flatMap((target) => {
    const tls = speaksTlsTo(target.ingress, target.service);
    return backendsOf(snapshot, target).flatMap(({ workload, port }) => {
      const listeners = listenersOn(snapshot, workload, port);
      const arrivalOf = (host: string) => arrive(listeners, host, { tls, sendsServerName: false });
      return target.hosts.map((host) => ({ ingress: target.ingress.resource, host, tls, arrival: arrivalOf(host) }));
    });
  }),
);

export const gatewayProtocol: Rule = {
  id: 'gateway-protocol',
  severity: 'error',
  summary:
    'An ALB and the Gateway server behind it agree on whether to use TLS. The server does not require a server name (SNI), since an ALB sends none.',
  consequence: 'requests would get 502',
  *check(snapshot) {
    for (const { ingress, tls, arrival } of arrivals(snapshot)) {
      if (arrival.is === 'wrong protocol') {
        const problem = `speaks ${tls ? 'HTTPS' : 'HTTP'} to a server of ${cite(arrival.listener.by)} that takes ${arrival.listener.protocol}`;
        yield { resource: ingress, problem, remedy: 'make backend-protocol and the server agree' };
      } else if (arrival.is === 'needs server name') {
        const problem = `sends no SNI to a server of ${cite(arrival.listener.by)} that takes only ${arrival.listener.host}`;
        yield { resource: ingress, problem, remedy: 'give that server the host *, or speak HTTP to the gateway' };
      }
    }
  },
};

export const gatewayRedirect: Rule = {
  id: 'gateway-redirect',
  severity: 'warning',
  summary: 'A Gateway server that an ALB reaches over plain HTTP does not redirect to HTTPS.',
  consequence: "clients would be redirected for ever, unless the gateway trusts the ALB's X-Forwarded-Proto",
  *check(snapshot) {
    for (const { ingress, tls, arrival } of arrivals(snapshot)) {
      if (tls || arrival.is !== 'taken' || !arrival.listeners[0].redirectsToHttps) continue;
      const remedy = 'redirect at the load balancer, with ssl-redirect';
      yield { resource: arrival.listeners[0].by, problem: `has httpsRedirect behind ${cite(ingress)}`, remedy };
    }
  },
};
