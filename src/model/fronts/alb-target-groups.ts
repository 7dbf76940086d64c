// The target groups that the controller builds: those of an Ingress's backends, and those that its actions forward to.
import { integerOf } from './alb-annotations';
import { AlbIngress, albIngresses, AlbRoute } from './alb-ingress';
import { albActionOf } from './alb-rules';
import { loadBalancerOf } from './load-balancer';
import { uniqueBy } from '../../common/objects';
import { Snapshot } from '../../manifest/snapshot';
import { derived } from '../derived';
import { Service, serviceAt, ServicePort, servicePort } from '../services';
import { blindSpot } from '../sight';

/** One port of one Service that a route forwards to. */
export interface TargetGroup {
  readonly route: AlbRoute;
  readonly serviceName: string;
  /** As the route names it. */
  readonly portName?: number | string;
  readonly service?: Service;
  readonly port?: ServicePort;
}

/** The controller does not read the routes of a member whose listeners all redirect. */
export function servedRoutes(snapshot: Snapshot, ingress: AlbIngress): readonly AlbRoute[] {
  return loadBalancerOf(snapshot, ingress).listenersServing(ingress).length > 0 ? ingress.routes : [];
}

export function forwardsOf(snapshot: Snapshot, route: AlbRoute): TargetGroup[] {
  const to = (serviceName: string, portName: number | string | undefined): TargetGroup => {
    const service = serviceAt(snapshot, `${route.ingress.resource.namespace}/${serviceName}`);
    return { route, serviceName, portName, service, port: service && servicePort(service, portName) };
  };
  if (!route.isAction) return [to(route.serviceName, route.port)];

  const action = albActionOf(route);
  if (action?.type !== 'forward') return [];
  return (action.forwardConfig?.targetGroups ?? []).flatMap(({ serviceName, servicePort: port }) =>
    serviceName === undefined ? [] : [to(serviceName, integerOf(String(port)) ?? port)],
  );
}

/** The Service whose annotations can set a route's login, which it has only if it forwards to nothing else. */
export function loginServiceOf(snapshot: Snapshot, route: AlbRoute): Service | undefined {
  if (route.isAction && albActionOf(route)?.forwardConfig?.targetGroups?.length !== 1) return undefined;
  return forwardsOf(snapshot, route)[0]?.service;
}

/** Those whose Service may exist. In place of one that is surely absent, the controller builds a fixed 503. */
export const targetGroupsOf = derived((snapshot, ingress: AlbIngress): readonly TargetGroup[] => {
  const forwards = servedRoutes(snapshot, ingress).flatMap((route) => forwardsOf(snapshot, route));
  const possible = forwards.filter(({ service }) => service ?? blindSpot(snapshot, 'Service', ingress.resource.namespace));
  return possible.length > 1 ? uniqueBy(possible, ({ serviceName, portName }) => `${serviceName}:${portName}`) : possible;
});

export const targetGroups = derived((snapshot): readonly TargetGroup[] =>
  albIngresses(snapshot).flatMap((ingress) => targetGroupsOf(snapshot, ingress)),
);
