// Which routes a gateway, or a caller's sidecar, uses.
import { Gateway, gatewayAt, Listener } from './gateways';
import { Delegation, MatchScope, Parent, Route, RouteRule } from './route';
import { readVirtualService } from './virtual-service';
import { groupBy } from '../../common/objects';
import { VIRTUAL_SERVICE } from '../../manifest/kinds';
import { qualifiedName, Resource } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { derived } from '../derived';
import { highest, HostIndex, specificity } from '../hosts';
import { hasLabels, isEmpty } from '../labels';
import { completeHost } from '../mesh/destination-rules';
import { isExported } from '../mesh/exports';
import { Service } from '../services';
import { Verdict } from '../verdict';
import { Workload } from '../workloads';

export const routes = derived((snapshot): readonly Route[] => snapshot.ofKind(VIRTUAL_SERVICE).map(readVirtualService));

const routesByResource = derived((snapshot) => new Map(routes(snapshot).map((route) => [route.by, route])));

/** The route that a rule hands its requests to, if it is among the manifests. */
export function delegateOf(snapshot: Snapshot, { namespace, name }: Delegation): Route | undefined {
  const resource = snapshot.get(VIRTUAL_SERVICE, namespace, name);
  return resource && routesByResource(snapshot).get(resource);
}

/** A route's wish to be served by a gateway. */
export interface Binding {
  readonly route: Route;
  readonly parent: Parent;
  /** Absent if it is not among the manifests. */
  readonly gateway?: Gateway;
  /** Those of the gateway that take the route for at least one of its hosts. */
  readonly listeners: readonly Listener[];
}

export const bindings = derived((snapshot): readonly Binding[] =>
  routes(snapshot).flatMap((route) =>
    route.parents.map((parent) => {
      const gateway = gatewayAt(snapshot, parent);
      const named = new Set(route.hosts.flatMap((host) => gateway?.listeners.overlapping(host) ?? []));
      const listeners = [...named].filter(({ routesFrom }) => routesFrom === undefined || routesFrom === route.by.namespace);
      return { route, parent, gateway, listeners };
    }),
  ),
);

const routesByListener = derived((snapshot) => {
  const pairs = bindings(snapshot).flatMap(({ route, listeners }) => listeners.map((listener) => ({ listener, route })));
  return groupBy(pairs, ({ listener }) => listener);
});

export function routesOn(snapshot: Snapshot, listener: Listener): Route[] {
  return (routesByListener(snapshot).get(listener) ?? []).map(({ route }) => route);
}

const meshRoutesByHost = derived((snapshot) => {
  const inMesh = routes(snapshot).filter(({ appliesInMesh }) => appliesInMesh);
  return new HostIndex(inMesh.flatMap((route) => route.hosts.map((host) => ({ route, host: completeHost(host, route.by.namespace) }))));
});

/** The routes with the most specific host among those that a caller's sidecar knows for a Service. It uses only one of them. */
export function meshRoutesTo(snapshot: Snapshot, service: Service, from: Workload): Route[] {
  const named = meshRoutesByHost(snapshot).covering(service.host);
  const visible = named.filter(({ route }) => isExported(snapshot, route.by, from.namespace));
  return [...new Set(highest(visible, ({ host }) => specificity(host)).map(({ route }) => route))];
}

/** The proxy that tries a route's rules. */
export interface Router {
  /** The gateway that it does so for. Absent for a caller's sidecar. */
  readonly gateway?: Resource;
  /** Absent if the pods are not among the manifests. */
  readonly workload?: Workload;
  /** The listener's port, or the one that the caller dialled. */
  readonly port: number;
}

export function isInScope({ port, parents, labels, namespace }: MatchScope, router: Router): Verdict {
  if (port !== undefined && port !== router.port) return false;
  if (parents.length > 0) return parents.includes(router.gateway ? qualifiedName(router.gateway) : 'mesh');
  if (isEmpty(labels) && namespace === undefined) return true;

  const { workload } = router;
  return workload && hasLabels(workload.labels, labels) && (namespace ?? workload.namespace) === workload.namespace;
}

/** The rules of a route that a proxy may use, with those of its delegates in their place. */
export function rulesFor(snapshot: Snapshot, route: Route, router: Router): RouteRule[] {
  const mayUse = (rule: RouteRule) => rule.matches.some(({ scope }) => isInScope(scope, router) !== false);
  return route.rules.filter(mayUse).flatMap((rule) => {
    const delegate = rule.action.type === 'delegate' ? delegateOf(snapshot, rule.action) : undefined;
    return delegate ? delegate.rules.filter(mayUse) : [rule];
  });
}
