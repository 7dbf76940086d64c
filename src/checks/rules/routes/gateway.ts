// From a gateway's pods to its listeners, and from those to routes.
import { mapKey } from '../../../common/objects';
import { GATEWAY, KUBE_GATEWAY, VIRTUAL_SERVICE } from '../../../manifest/kinds';
import { cite, qualifiedName } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isEmpty } from '../../../model/labels';
import { isGateway } from '../../../model/mesh/data-plane';
import { exportsOf, isExported } from '../../../model/mesh/exports';
import { routesOn, virtualServiceBindings } from '../../../model/routing/attachment';
import { backendsOfGateway, gatewayAt, gateways, gatewayWorkloads } from '../../../model/routing/gateways';
import { Parent } from '../../../model/routing/route';
import { blindSpot, clusterBlindSpot } from '../../../model/sight';
import { variablePort } from '../../../model/variable-port';
import { allWorkloads } from '../../../model/workloads';
import { Rule } from '../../rule';
import { trespasses } from '../gateway-api/reserved-hosts';
import { ignoredHosts, missingParents, refusedRoutes, unusedListener } from '../kube-routes/attachment';
import { nearNameOf, otherNamespaceOf } from '../references/missing';

export const gatewaySelector: Rule = {
  id: 'gateway-selector',
  severity: 'warning',
  summary: 'A Gateway selects the pods of a gateway.',
  consequence: 'no proxy would open its hosts',
  *check(snapshot) {
    const unserved = gateways(snapshot).filter((gateway) => !isEmpty(gateway.selector) && gatewayWorkloads(snapshot, gateway).length === 0);
    const known = unserved.length > 0 ? allWorkloads(snapshot).find(isGateway) : undefined;
    for (const { resource, selector } of unserved) {
      yield {
        resource,
        doubt: known ? clusterBlindSpot(snapshot) : { because: "no gateway's pods are among them; include those" },
        problem: `selects ${mapKey(selector)}, which no declared pod has`,
        remedy: known ? `use labels of ${cite(known.resource)}: ${mapKey(known.labels)}` : "use the labels of the gateway's pods",
      };
    }
  },
};

export const gatewayPort: Rule = {
  id: 'gateway-port',
  severity: 'error',
  summary: 'A Gateway opens ports that the Service of its pods has.',
  consequence: 'no request could reach that server',
  *check(snapshot) {
    for (const gateway of gateways(snapshot)) {
      const backends = backendsOfGateway(snapshot, gateway);
      if (backends.length === 0) continue;
      for (const number of new Set(gateway.listeners.items.map(({ port }) => port))) {
        if (backends.some(({ port, via }) => via.port.number === number || (port === number && !gateway.services))) continue;
        yield {
          resource: gateway.resource,
          doubt: variablePort([gateway.resource, ...backends.map(({ via }) => via.service.resource)]),
          problem: `opens port ${number}, which the gateway's Service does not have`,
          remedy: `use one of ${backends.map(({ via }) => via.port.number).join(', ')}`,
        };
      }
    }
  },
};

function gatewayRemedy(snapshot: Snapshot, { namespace, name }: Parent): string {
  if (snapshot.get(KUBE_GATEWAY, namespace, name)) {
    return 'route with an HTTPRoute, since the Gateway of that name belongs to the Gateway API';
  }
  const reference = { kind: GATEWAY, namespace, name };
  const elsewhere = otherNamespaceOf(snapshot, reference);
  if (elsewhere) return `write ${elsewhere}/${name}`;
  const near = nearNameOf(snapshot, reference);
  return near ? `write ${namespace}/${near}` : 'name it as namespace/name';
}

export const routeGateway: Rule = {
  id: 'route-gateway',
  severity: 'warning',
  summary: 'A VirtualService, an HTTPRoute or a GRPCRoute names Gateways, or other parents, that exist.',
  consequence: 'its routes would be ignored',
  *check(snapshot) {
    yield* missingParents(snapshot);
    for (const { route, parent } of virtualServiceBindings(snapshot).filter(({ gateway }) => !gateway)) {
      yield {
        resource: route.by,
        doubt: blindSpot(snapshot, GATEWAY, parent.namespace),
        problem: `binds to the Gateway ${qualifiedName(parent)}, which is not declared`,
        remedy: gatewayRemedy(snapshot, parent),
      };
    }
  },
};

export const routeHost: Rule = {
  id: 'route-host',
  severity: 'error',
  summary:
    "A route's Gateway has a listener that accepts the route's host, namespace and kind. If the route names a listener or port, it is that one.",
  consequence: 'its routes would be ignored',
  *check(snapshot) {
    yield* [...refusedRoutes(snapshot), ...ignoredHosts(snapshot)].filter(({ resource }) => !trespasses(snapshot).has(resource));
    for (const { route, gateway, listeners } of virtualServiceBindings(snapshot)) {
      if (!gateway || listeners.length > 0) continue;
      yield {
        resource: route.by,
        problem: `serves ${route.hosts.join(', ') || 'no host'}, which ${cite(gateway.resource)} does not open to ${route.by.namespace}`,
        remedy: "give both the same host, and check the namespace in front of the Gateway's",
      };
    }
  },
};

export const routeNotExported: Rule = {
  id: 'route-not-exported',
  severity: 'error',
  summary: "A VirtualService is exported to the namespace of its gateway's pods.",
  consequence: 'the gateway would not see its routes',
  *check(snapshot) {
    for (const { route, gateway } of virtualServiceBindings(snapshot)) {
      const hidden = gateway && gatewayWorkloads(snapshot, gateway).find(({ namespace }) => !isExported(snapshot, route.by, namespace));
      if (!hidden) continue;
      yield {
        resource: route.by,
        problem: `is exported only to ${exportsOf(snapshot, route.by).join(', ')}`,
        remedy: `add ${hidden.namespace} to exportTo, or remove exportTo`,
      };
    }
  },
};

export const hostWithoutRoute: Rule = {
  id: 'host-without-route',
  severity: 'warning',
  summary: 'Each host that a Gateway opens has a route.',
  consequence: 'the gateway would answer 404',
  *check(snapshot) {
    // Of two Gateways with one name, only the first has routes. The second has a finding of its own.
    for (const { resource, listeners } of gateways(snapshot).filter((gateway) => gatewayAt(snapshot, gateway.resource) === gateway)) {
      for (const listener of listeners.items) {
        if (listener.redirectsToHttps || routesOn(snapshot, listener).length > 0) continue;
        if (listener.admission) {
          yield* unusedListener(snapshot, listener);
          continue;
        }
        yield {
          resource,
          doubt: blindSpot(snapshot, VIRTUAL_SERVICE, listener.routesFrom),
          problem: `opens ${listener.host}, which nothing routes`,
          remedy: `list ${qualifiedName(resource)} in the gateways of a VirtualService for that host`,
        };
      }
    }
  },
};
