// The first hop of a request from outside: an ALB's listener, rule and action.
import { throughGateway } from './gateway';
import { intoApplication, throughService } from './service';
import { Branch, Trail } from './trail';
import { append } from '../../common/objects';
import { Snapshot } from '../../manifest/snapshot';
import { derived } from '../../model/derived';
import { AlbIngress, albIngresses, AlbRoute, reachesPods, speaksTlsTo } from '../../model/fronts/alb-ingress';
import { albActionOf, AlbAction, hostPatterns, namesHost, ruleMatches } from '../../model/fronts/alb-rules';
import { LoadBalancer, loadBalancerOf } from '../../model/fronts/load-balancer';
import { loginOf, trustStoreOf, wafOf } from '../../model/fronts/protection';
import { isGateway } from '../../model/mesh/data-plane';
import { hostOf, HttpRequest, portOf } from '../../model/request';
import { serviceAt, servicePort } from '../../model/services';
import { blindSpot } from '../../model/sight';

/** Each route under the hosts that it names exactly, or else under `*`. A diff asks for every host, so a scan would be quadratic. */
const routesByHost = derived((snapshot): ReadonlyMap<string, readonly AlbRoute[]> => {
  const byHost = new Map<string, AlbRoute[]>();
  for (const route of albIngresses(snapshot).flatMap(({ routes }) => routes)) {
    const patterns = hostPatterns(route).map((pattern) => pattern.toLowerCase());
    const isExact = patterns.length > 0 && !patterns.some((pattern) => /[*?]/.test(pattern));
    for (const host of isExact ? patterns : ['*']) append(byHost, host, route);
  }
  return byHost;
});

/** The load balancers that name a host; failing those, the ones that take any host. */
export function loadBalancersFor(snapshot: Snapshot, host: string): LoadBalancer[] {
  const candidates = [host.toLowerCase(), '*'].flatMap((key) => routesByHost(snapshot).get(key) ?? []);
  const naming = candidates.filter((route) => namesHost(route, host));
  const routes = naming.length > 0 ? naming : candidates.filter((route) => hostPatterns(route).length === 0);
  const balancers = new Set(routes.map(({ ingress }) => loadBalancerOf(snapshot, ingress)));
  return [...balancers].sort((one, other) => (one.group < other.group ? -1 : 1));
}

export function throughLoadBalancer(snapshot: Snapshot, start: Trail, balancer: LoadBalancer, request: HttpRequest): Branch[] {
  const { group, members, scheme } = balancer;
  const [host, port, protocol] = [hostOf(request), portOf(request), request.scheme.toUpperCase()];
  const { resource } = members.find(({ rules }) => rules.some((rule) => namesHost(rule, host))) ?? members[0];
  const listening = new Set(members.filter(({ listeners }) => listeners.get(port) === protocol));
  if (listening.size === 0) return start.deny('load balancer', `ALB ${group} has no ${protocol} listener on port ${port}`, resource).end();

  let trail = start.pass('load balancer', `ALB ${group} (${scheme}) listens for ${protocol} on port ${port}`, resource);
  trail = withAssumptions(trail, balancer, port);
  if (protocol === 'HTTPS' && trustStoreOf(balancer, port) !== undefined) {
    trail = trail.doubt('load balancer', 'a client certificate may be demanded', resource);
  }

  const redirecting = balancer.setterOf('ssl-redirect', undefined);
  if (redirecting && protocol === 'HTTP') {
    const location = `https://${host}:${balancer.setting('ssl-redirect')}${request.path}${request.query}`;
    return trail.redirect(request, 301, location, redirecting.resource);
  }

  const rule = balancer.rulesInOrder().find((one) => listening.has(one.ingress) && ruleMatches(one, request) !== false);
  const route = rule ?? [...listening].flatMap(({ routes }) => routes).find((one) => one.rule === undefined);
  if (!route) return trail.deny('load balancer', `no rule matches ${host}${request.path} (404)`, resource).end();
  return followRule(snapshot, trail, route, request);
}

/** What depends on the client's address, or on a WAF's rules, is printed and taken to pass. */
function withAssumptions(start: Trail, balancer: LoadBalancer, port: number): Trail {
  let trail = start;
  const assume = (name: string, onPort: number | undefined, text: (value: string) => string) => {
    const setter = balancer.setterOf(name, onPort);
    const value = setter?.setting(name);
    if (value) trail = trail.pass('load balancer', `assuming that ${text(value)}`, setter?.resource);
  };
  assume('inbound-cidrs', port, (cidrs) => `the client is in ${cidrs}`);
  assume('security-group-prefix-lists', port, (lists) => `the client is in ${lists}`);
  assume('security-groups', undefined, (groups) => `security groups ${groups} admit the client`);
  const waf = wafOf(balancer);
  if (waf) assume(waf.setting, undefined, (acl) => `WAF ${acl} lets the request through`);
  return trail;
}

function followRule(snapshot: Snapshot, start: Trail, route: AlbRoute, request: HttpRequest): Branch[] {
  const { ingress, serviceName } = route;
  const { resource } = ingress;
  const isDefault = route.rule === undefined;
  const name = isDefault ? 'the default backend' : `rule ${route.host} ${route.path ?? '/'}`;
  if (!isDefault && !ruleMatches(route, request)) {
    return start.doubt('load balancer', `${name} has a condition that cannot be tested here`, resource).end();
  }

  let trail = start.pass('load balancer', `${name} takes the request`, resource);
  if (request.scheme === 'https' && loginOf(snapshot, route)) {
    trail = trail.doubt('load balancer', 'the load balancer authenticates the client itself', resource);
  }
  if (ingress.annotation(`transforms.${serviceName}`)) {
    return trail.doubt('load balancer', "the rule's transforms are not followed", resource).end();
  }
  if (route.isAction) return act(snapshot, trail, ingress, albActionOf(route) ?? {}, request);
  return forward(snapshot, trail, ingress, { serviceName, servicePort: route.port }, request);
}

function act(snapshot: Snapshot, trail: Trail, ingress: AlbIngress, action: AlbAction, request: HttpRequest): Branch[] {
  const { resource } = ingress;
  if (action.type === 'fixed-response') return trail.answer('load balancer', Number(action.fixedResponseConfig?.statusCode), resource);
  if (action.type === 'redirect') {
    const status = action.redirectConfig?.statusCode === 'HTTP_302' ? 302 : 301;
    return trail.redirect(request, status, locationOf(action, request), resource);
  }

  const targets = (action.forwardConfig?.targetGroups ?? []).filter(({ weight }) => weight !== 0);
  if (targets.length === 0 || targets.some(({ serviceName }) => !serviceName)) {
    return trail.doubt('load balancer', "the rule's action does not name its Services", resource).end();
  }
  return targets.flatMap((target) => {
    const sent = trail.pass('load balancer', `weight ${target.weight ?? 1} goes to ${target.serviceName}`, resource);
    return forward(snapshot, sent, ingress, target, request);
  });
}

function locationOf({ redirectConfig = {} }: AlbAction, request: HttpRequest): string {
  const own: Record<string, string> = {
    protocol: request.scheme,
    host: hostOf(request),
    port: String(portOf(request)),
    path: request.path.slice(1),
    query: request.query.slice(1),
  };
  const { protocol = '#{protocol}', host = '#{host}', port = '#{port}', path = '/#{path}', query = '#{query}' } = redirectConfig;
  return `${protocol}://${host}:${port}${path}?${query}`.replace(/#\{(\w+)\}/g, (_, part) => own[part]).replace(/\?$/, '');
}

interface NamedTarget {
  readonly serviceName?: string;
  readonly servicePort?: number | string;
}

function forward(snapshot: Snapshot, start: Trail, ingress: AlbIngress, target: NamedTarget, request: HttpRequest): Branch[] {
  const { resource } = ingress;
  const key = `${resource.namespace}/${target.serviceName}`;
  const service = serviceAt(snapshot, key);
  if (!service) {
    return start.miss(blindSpot(snapshot, 'Service', resource.namespace), 'service', `there is no Service ${key}`, resource).end();
  }

  let trail = start;
  const reaches = reachesPods(ingress, service);
  if (reaches === undefined) {
    trail = trail.doubt('service', "a ClusterIP Service is reached only if the controller's default target type is ip", resource);
  } else if (!reaches) {
    trail = trail.deny('service', `target type ${ingress.settingFor(service, 'target-type')} cannot reach a ClusterIP Service`, resource);
  }

  const port = servicePort(service, Number(target.servicePort) || target.servicePort);
  if (!port) return trail.deny('service', `Service ${key} has no port ${target.servicePort}`, service.resource).end();
  const connection = { tls: speaksTlsTo(ingress, service), sendsServerName: false };
  return throughService(snapshot, trail, { service, port }, (next, backend) =>
    isGateway(backend.workload)
      ? throughGateway(snapshot, next, { from: 'outside', backend, connection, isProxied: true }, request)
      : intoApplication(snapshot, next, 'outside', backend, request),
  );
}
