// From a route to the listeners of its Gateway. The rules in ../routes/gateway.ts report these.
import { hasUnknownProtocol } from './listeners';
import { groupBy } from '../../../common/objects';
import { listed } from '../../../common/wording';
import { GATEWAY, GATEWAY_API, HTTP_ROUTE, KUBE_GATEWAY } from '../../../manifest/kinds';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite, qualifiedName } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { NAME_LABEL } from '../../../manifest/well-known';
import { Refusal } from '../../../model/routing/admission';
import { Binding, gatewayApiBindings } from '../../../model/routing/attachment';
import { Gateway, Listener } from '../../../model/routing/gateways';
import { KubeRoute, kubeRoutes, parentsOf } from '../../../model/routing/kube-route';
import { Parent } from '../../../model/routing/route';
import { serviceAt } from '../../../model/services';
import { blindSpot, mayBePatched } from '../../../model/sight';
import { Violation } from '../../rule';
import { nearNameOf, otherNamespaceOf } from '../references/missing';

function parentRemedy(snapshot: Snapshot, { kind, namespace, name }: Parent): string {
  const reference = { kind, namespace, name };
  const elsewhere = otherNamespaceOf(snapshot, reference);
  if (elsewhere) return `write namespace: ${elsewhere} in its parentRefs`;
  const near = nearNameOf(snapshot, reference);
  if (near) return `write ${near}`;
  if (kind === KUBE_GATEWAY && snapshot.get(GATEWAY, namespace, name)) {
    return "use a VirtualService, since the Gateway of that name is Istio's own kind";
  }
  return "correct its name and its namespace, which by default is the route's";
}

function missingParent(snapshot: Snapshot, resource: KubeRoute, parent: Parent): Violation | undefined {
  const { kind, namespace, name } = parent;
  if (kind === `Service.${GATEWAY_API}`) {
    return { resource, problem: `names the Service ${name} as its parent without a group`, remedy: 'add group: ""' };
  }
  if (kind !== KUBE_GATEWAY && kind !== 'Service') return undefined;
  const isDeclared = kind === 'Service' ? serviceAt(snapshot, qualifiedName(parent)) : snapshot.get(kind, namespace, name);
  if (isDeclared || hasPlaceholder(name)) return undefined;
  return {
    resource,
    doubt: blindSpot(snapshot, kind, namespace),
    problem: `binds to the ${kind.split('.')[0]} ${qualifiedName(parent)}, which is not declared`,
    remedy: parentRemedy(snapshot, parent),
  };
}

export function* missingParents(snapshot: Snapshot): Iterable<Violation> {
  for (const resource of kubeRoutes(snapshot)) {
    const parents = parentsOf(resource);
    yield* parents.flatMap((parent) => missingParent(snapshot, resource, parent) ?? []);
    if (parents.length > 0 || resource.manifest.spec?.useDefaultGateways) continue;
    // Some controllers let one route hand requests to another that has no parent.
    if (kubeRoutes(snapshot).some(delegates)) continue;
    yield { resource, doubt: mayBePatched(snapshot), problem: 'has no parent', remedy: 'name its Gateway in parentRefs' };
  }
}

function delegates({ spec }: KubeRoute): boolean {
  return (spec.rules ?? []).some(({ backendRefs }) => backendRefs?.some(({ kind }) => kind === 'HTTPRoute'));
}

function objectionOf(
  { route, parent }: Binding,
  { resource, listeners }: Gateway,
  refusal: Refusal,
): Pick<Violation, 'problem' | 'remedy'> {
  const gateway = cite(resource);
  const offered = (valueOf: (listener: Listener) => unknown) => listed([...new Set(listeners.items.map(valueOf).map(String))]);
  switch (refusal) {
    case 'section':
      return {
        problem: `asks for the listener ${parent.section}, which ${gateway} does not have`,
        remedy: `set sectionName to one of ${offered(({ admission }) => admission?.name)}`,
      };
    case 'port':
      return {
        problem: `asks for port ${parent.port}, which no listener that it names in ${gateway} has`,
        remedy: 'correct the port in its parentRefs, or remove it',
      };
    case 'kind':
      return {
        problem: `is of a kind that no listener that it names in ${gateway} takes`,
        remedy: 'name an HTTP or HTTPS listener, and check its allowedRoutes.kinds',
      };
    case 'host':
      return {
        problem: `serves ${listed(route.hosts)}, which no listener that it names in ${gateway} has`,
        remedy: `use a host of its listener (${offered(({ host }) => host)}); a wildcard does not take the domain itself`,
      };
    case 'namespace':
      return {
        problem: `is in ${route.by.namespace}, from which ${gateway} admits no routes for its hosts`,
        remedy: "admit that namespace in the listener's allowedRoutes; a ReferenceGrant does not help",
      };
  }
}

function hasVariable({ route, parent, gateway }: Binding): boolean {
  const listenerHosts = gateway?.listeners.items.map(({ host }) => host) ?? [];
  return [...route.hosts, ...listenerHosts, parent.section ?? '', route.by.namespace ?? ''].some(hasPlaceholder);
}

export function* refusedRoutes(snapshot: Snapshot): Iterable<Violation> {
  for (const binding of gatewayApiBindings(snapshot)) {
    const { route, gateway, refusal } = binding;
    if (!gateway || !refusal || hasVariable(binding)) continue;
    if (refusal === 'kind' && hasUnknownProtocol(snapshot, gateway.resource)) continue;
    const isServedElsewhere = route.parents.length > 1 && isTakenSomewhere(snapshot, binding);
    const doubt = isServedElsewhere ? { because: 'another of its parents takes it', isSlight: true } : undefined;
    yield { resource: route.by, doubt: mayBePatched(snapshot) ?? doubt, ...objectionOf(binding, gateway, refusal) };
  }
}

function isTakenSomewhere(snapshot: Snapshot, { route }: Binding): boolean {
  return gatewayApiBindings(snapshot).some((other) => other.route === route && other.refusal === undefined);
}

/** A route is accepted if one of its hosts is, and nothing tells of the others. */
export function* ignoredHosts(snapshot: Snapshot): Iterable<Violation> {
  for (const [route, bindings] of groupBy(gatewayApiBindings(snapshot), (binding) => binding.route)) {
    if (bindings.some((binding) => binding.listeners.length === 0 || hasVariable(binding))) continue;
    const isTaken = (host: string) =>
      bindings.some(({ gateway, listeners }) => gateway?.listeners.overlapping(host).some((listener) => listeners.includes(listener)));
    const ignored = route.hosts.filter((host) => !isTaken(host));
    if (ignored.length === 0) continue;
    yield {
      resource: route.by,
      doubt: mayBePatched(snapshot) ?? { because: 'its other hosts are served', isSlight: true },
      problem: `also serves ${listed(ignored)}, for which no listener takes it`,
      remedy: 'add a listener for that, or remove it from hostnames',
    };
  }
}

/** A listener that is for many hosts, or for other namespaces, may well wait for its first route. */
export function* unusedListener(snapshot: Snapshot, { by, host, readsHttp, admission }: Listener): Iterable<Violation> {
  if (!readsHttp || host.startsWith('*') || admission?.namespaces.matchLabels?.[NAME_LABEL] !== by.namespace) return;
  yield {
    resource: by,
    doubt: blindSpot(snapshot, HTTP_ROUTE, by.namespace),
    problem: `opens ${host} on the listener ${admission?.name}, which nothing routes`,
    remedy: `name ${by.name} in the parentRefs of an HTTPRoute for that host`,
  };
}
