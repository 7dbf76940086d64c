import { Flowchart } from './flowchart';
import { GATEWAY } from '../manifest/kinds';
import { identityOf, qualifiedName } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';
import { attempts, doubtAbout } from '../model/attempts';
import { AlbRoute } from '../model/fronts/alb-ingress';
import { albActionOf } from '../model/fronts/alb-rules';
import { LoadBalancer, loadBalancers } from '../model/fronts/load-balancer';
import { Client, Gate } from '../model/gate';
import { isExported } from '../model/mesh/exports';
import { boundWaypoint, passageToService } from '../model/mesh/waypoints';
import { PermittedCall, permittedCalls } from '../model/permitted-calls';
import { Refusal } from '../model/routing/admission';
import { Binding, bindings, claimsOn, delegateOf, meshRoutesTo } from '../model/routing/attachment';
import { gateways, gatewayWorkloads, Listener, listenersOn } from '../model/routing/gateways';
import { NamedMatch, Parent, Route, RouteMatch, RouteRule, TextMatch } from '../model/routing/route';
import { backendsAt, backendsOf, Service, serviceAt, servicePort } from '../model/services';
import { Workload } from '../model/workloads';

const DRAWN = 'routes are drawn from ALB Ingresses, and from Gateways and their VirtualServices, HTTPRoutes and GRPCRoutes';

/** Draws the routes from load balancers to Services as a Mermaid flowchart, and on request the calls that workloads are configured or permitted to make. */
export function graph(snapshot: Snapshot, { calls = false } = {}): string {
  const drawing = new Drawing(snapshot);
  for (const balancer of loadBalancers(snapshot)) drawing.addLoadBalancer(balancer);
  for (const gateway of gateways(snapshot)) drawing.addListeners(gateway.listeners.items);
  for (const binding of bindings(snapshot)) drawing.addBinding(binding);
  if (calls) for (const call of callsIn(snapshot)) drawing.addCall(call);
  if (drawing.chart.isEmpty) drawing.chart.node('route', [calls ? 'no route or call was found' : 'no route was found', DRAWN]);
  return drawing.chart.toString();
}

interface DrawnCall {
  readonly from: Workload;
  readonly serviceKey: string;
  /** Such as `calls port 80`. */
  readonly label: string;
  readonly closed: readonly Gate[];
}

/** A call that is both configured and permitted is drawn once. */
function callsIn(snapshot: Snapshot): DrawnCall[] {
  const configured = attempts(snapshot).map(({ address, serviceKey, port = address.port, closed }) => {
    const label = port === undefined ? 'calls' : `calls port ${port}`;
    return { from: address.from, serviceKey, label, closed };
  });
  const keyOf = ({ from, serviceKey }: DrawnCall): string => `${identityOf(from.resource)} ${serviceKey}`;
  const drawn = new Set(configured.map(keyOf));
  const permitted = permittedCalls(snapshot).map((call) => ({ ...call, label: permissionLabel(call) }));
  return [...configured, ...permitted.filter((call) => !drawn.has(keyOf(call)))];
}

function permissionLabel({ ports, closed }: PermittedCall): string {
  if (closed.length > 0) return 'is meant to call';
  if (ports.length === 0) return 'may call';
  return `may call ${ports.length === 1 ? 'port' : 'ports'} ${ports.join(', ')}`;
}

type Named = Pick<Parent, 'kind' | 'namespace' | 'name'>;

/** The node at which an arrow for a Service ends. */
interface Way {
  readonly to: string;
  readonly remark?: string;
}

class Drawing {
  public readonly chart = new Flowchart();
  /** The hosts of gateways that already have an arrow from a load balancer. */
  private readonly fronted = new Set<string>();
  private readonly drawn = new Set<Route>();

  constructor(private readonly snapshot: Snapshot) {}

  public addLoadBalancer(balancer: LoadBalancer): void {
    const alb = this.chart.node('alb', [`ALB ${balancer.group}`, balancer.scheme]);
    for (const route of balancer.members.flatMap(({ routes }) => routes)) {
      const host = this.chart.node('host', [route.host]);
      this.chart.edge(alb, host, Array.from(route.ingress.listeners, ([port, protocol]) => `${protocol} ${port}`).join(', '));
      if (route.isAction) this.addAction(host, route);
      else this.addBackend(host, route, route.serviceKey, route.port);
    }
  }

  public addListeners(listeners: readonly Listener[]): void {
    for (const listener of listeners.filter((one) => !this.fronted.has(hostKey(one)))) {
      this.chart.edge(this.chart.node('host', [listener.host]), this.gatewayNode(listener.by));
    }
  }

  public addBinding(binding: Binding): void {
    const from = this.gatewayNode(binding.parent, { isDeclared: binding.gateway !== undefined });
    this.chart.edge(from, this.routeNode(binding.route.by), bindingLabel(this.snapshot, binding));
    this.addRoute(binding.route);
  }

  public addCall({ from: caller, serviceKey, label, closed }: DrawnCall): void {
    const from = this.callerNode(caller);
    const { to, remark } = this.wayInto(serviceKey, caller);
    const call = [label, remark].filter(Boolean).join(', ');
    if (closed.length === 0) return this.chart.edge(from, to, call);
    this.chart.blockedEdge(from, to, `${call}: ${doubtAbout(closed) ? 'may be blocked' : 'blocked'}`);
  }

  /** The Services that lead to a caller point at it, so that a chain of calls is one line. */
  private callerNode(workload: Workload): string {
    const node = this.chart.node('workload', [workload.resource.manifest.kind, qualifiedName(workload.resource)]);
    for (const { via } of backendsAt(this.snapshot, workload)) this.chart.edge(this.serviceNode(via.service.key), node);
    return node;
  }

  private addAction(from: string, route: AlbRoute): void {
    const action = albActionOf(route);
    const targets = (action?.forwardConfig?.targetGroups ?? []).filter(({ serviceName }) => serviceName);
    for (const { serviceName, servicePort: port } of targets) {
      this.addBackend(from, route, `${route.ingress.resource.namespace}/${serviceName}`, Number(port) || port);
    }
    if (targets.length > 0) return;
    this.chart.edge(
      from,
      this.chart.node('service', ['ALB action', route.serviceKey], { isDeclared: action !== undefined }),
      route.path ?? '/',
    );
  }

  /** Leads to the gateways that open the host behind the Service, or else to the Service itself. */
  private addBackend(from: string, { host, path = '/' }: AlbRoute, serviceKey: string, portName: number | string | undefined): void {
    const service = serviceAt(this.snapshot, serviceKey);
    const port = service && servicePort(service, portName);
    const backends = port ? backendsOf(this.snapshot, { service, port }) : [];
    const opening = backends.flatMap((backend) => listenersOn(this.snapshot, backend.workload, backend.port).overlapping(host));
    // A listener of the Gateway API that takes every host is not on the way to one that another Gateway routes.
    const routing = opening.filter((listener) => !listener.admission || claimsOn(this.snapshot, listener).overlapping(host).length > 0);
    const listeners = routing.length > 0 ? routing : opening;

    const label = path === '/' || path === '/*' ? '' : path;
    for (const listener of listeners) {
      this.fronted.add(hostKey(listener));
      this.chart.edge(from, this.gatewayNode(listener.by), label);
    }
    if (listeners.length === 0) this.chart.edge(from, this.serviceNode(serviceKey), label);
  }

  private addRoute(route: Route, proxy: Client = 'unseen gateway'): void {
    if (this.drawn.has(route)) return;
    this.drawn.add(route);
    for (const rule of route.rules) this.addRule(rule, proxy);
  }

  private addRule({ by, matches, action }: RouteRule, proxy: Client): void {
    const from = this.routeNode(by);
    const when = matches.map(matchLabel).filter(Boolean).join(', ');
    switch (action.type) {
      case 'redirect': {
        const to = `${action.authority ?? ''}${action.path ?? action.prefix ?? ''}` || String(action.scheme);
        return this.chart.edge(from, this.chart.node('service', ['redirect', to]), when);
      }
      case 'response':
        return this.chart.edge(from, this.chart.node('service', [`response ${action.status}`]), when);
      case 'delegate': {
        const delegate = delegateOf(this.snapshot, action);
        this.chart.edge(from, this.routeNode({ ...action, kind: by.kind }, { isDeclared: delegate !== undefined }), when);
        return delegate && this.addRoute(delegate, proxy);
      }
      case 'forward':
        for (const { serviceKey, otherKind, host, subset, weight = 0 } of action.destinations) {
          const { to, remark }: Way = serviceKey
            ? this.wayInto(serviceKey, proxy)
            : { to: this.chart.node('service', [otherKind?.split('.')[0] ?? 'outside the cluster', host]) };
          const label = [when, subset && `subset ${subset}`, action.destinations.length > 1 && `weight ${weight}`, remark];
          this.chart.edge(from, to, label.filter(Boolean).join(', '));
        }
    }
  }

  private wayInto(serviceKey: string, from: Client): Way {
    const service = serviceAt(this.snapshot, serviceKey);
    const passage = service && passageToService(this.snapshot, from, service).is;
    const waypoint = service && this.waypointNode(service);
    if (waypoint && passage === 'through') return { to: waypoint };
    return { to: this.serviceNode(serviceKey), remark: passage === 'past' ? 'past the waypoint' : undefined };
  }

  /** A waypoint is drawn once for each Service, so that an arrow into it still tells which is called. */
  private waypointNode(service: Service): string | undefined {
    const waypoint = boundWaypoint(this.snapshot, service);
    if (!waypoint) return undefined;
    const node = this.chart.node('waypoint', [`Waypoint ${qualifiedName(waypoint.resource)}`, `for ${service.key}`]);
    const routes = meshRoutesTo(this.snapshot, service, waypoint.workload);
    if (routes.length === 0) this.chart.edge(node, this.serviceNode(service.key));
    for (const route of routes) {
      this.chart.edge(node, this.routeNode(route.by));
      this.addRoute(route, waypoint.workload);
    }
    return node;
  }

  private gatewayNode(gateway: Named, options?: { isDeclared: boolean }): string {
    return this.chart.node('gateway', [gateway.kind === GATEWAY ? 'Gateway' : 'Gateway (Gateway API)', qualifiedName(gateway)], options);
  }

  private routeNode(route: Named, options?: { isDeclared: boolean }): string {
    return this.chart.node('route', [route.kind.split('.')[0], qualifiedName(route)], options);
  }

  private serviceNode(key: string): string {
    return this.chart.node('service', ['Service', key], { isDeclared: serviceAt(this.snapshot, key) !== undefined });
  }
}

function hostKey({ by, host }: Listener): string {
  return `${identityOf(by)} ${host}`;
}

const REFUSALS: Record<Refusal, string> = {
  section: 'no listener has that name',
  port: 'no listener has that port',
  kind: 'its kind is not admitted',
  host: 'no host is admitted',
  namespace: 'its namespace is not admitted',
};

/** Says why a gateway ignores a route, or which hosts it is for where the gateway's own do not tell. */
function bindingLabel(snapshot: Snapshot, { route, gateway, refusal }: Binding): string {
  if (!gateway) return '';
  if (refusal) return `ignored: ${gateway.services ? REFUSALS[refusal] : REFUSALS.host}`;
  const workloads = gatewayWorkloads(snapshot, gateway);
  if (workloads.length > 0 && !workloads.some(({ namespace }) => isExported(snapshot, route.by, namespace))) return 'ignored: not exported';
  if (route.hosts.includes('*')) return '';
  return gateway.listeners.items.every(({ host }) => route.hosts.includes(host)) ? '' : route.hosts.join(', ');
}

function matchLabel({ path, headers, withoutHeaders, query }: RouteMatch): string {
  const method = headers.find(({ name }) => name === ':method');
  const pairs = (matches: readonly NamedMatch[], mark: string) =>
    matches.filter(({ name }) => !name.startsWith(':')).map(({ name, match }) => `${mark}${name}=${textLabel(match)}`);
  const parts = [textLabel(method?.match), textLabel(path), ...pairs(query, '?'), ...pairs(headers, ''), ...pairs(withoutHeaders, 'not ')];
  return parts.filter(Boolean).join(' ');
}

function textLabel(match: TextMatch | undefined): string {
  switch (match?.type) {
    case 'exact':
      return match.value;
    case 'prefix':
      return `${match.value}...`;
    case 'regex':
      return `regex ${match.value}`;
    default:
      return '';
  }
}
