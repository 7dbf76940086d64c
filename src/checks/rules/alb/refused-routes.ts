// Paths, backends and logins from which the controller cannot build a listener rule.
import { choose } from './formats';
import { show } from '../../../common/problems';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { flagOf, integerOf } from '../../../model/fronts/alb-annotations';
import { AlbIngress, AlbRoute } from '../../../model/fronts/alb-ingress';
import { OIDC, readJson } from '../../../model/fronts/alb-json';
import { albActionOf, albConditionsOf } from '../../../model/fronts/alb-rules';
import { forwardsOf, loginServiceOf, servedRoutes, TargetGroup, targetGroupsOf } from '../../../model/fronts/alb-target-groups';
import { loadBalancerOf, unseenMembers } from '../../../model/fronts/load-balancer';
import { Service, servicePort } from '../../../model/services';
import { blindSpot } from '../../../model/sight';
import { Doubt } from '../../../model/verdict';
import { Violation } from '../../rule';

type Refusal = Omit<Violation, 'resource'>;

const OUTSIDE_GIT: Doubt = { because: 'something outside Git may supply it', isSlight: true };

function wildcardInPath({ path = '', pathType }: AlbRoute): Refusal | undefined {
  if (pathType === 'ImplementationSpecific' || !/[*?]/.test(path)) return undefined;
  return {
    problem: `has a wildcard in the ${pathType} path ${show(path)}`,
    remedy: 'remove it, or use the pathType ImplementationSpecific',
  };
}

/** A rule matches its host, and its path, either by globs or by regular expressions. */
function mixedMatching(route: AlbRoute): Refusal | undefined {
  const conditions = albConditionsOf(route);
  if (!conditions?.length || route.rule === undefined) return undefined;

  const hosts = conditions.filter(({ field }) => field === 'host-header').map(({ hostHeaderConfig }) => hostHeaderConfig);
  if (route.host !== '*') hosts.push({ values: [route.host] });
  const paths = conditions.filter(({ field }) => field === 'path-pattern').map(({ pathPatternConfig }) => pathPatternConfig);
  const isRegex = route.pathType === 'ImplementationSpecific' && flagOf(route.ingress.annotation('use-regex-path-match'));
  if (route.path !== undefined) paths.push(isRegex ? { regexValues: [route.path] } : { values: [route.path] });

  for (const [part, configs] of Object.entries({ host: hosts, path: paths })) {
    if (!configs.some((config) => config?.values?.length) || !configs.some((config) => config?.regexValues?.length)) continue;
    const problem = `matches the ${part} both by plain values and by regular expressions, with conditions.${route.serviceName}`;
    return { problem, remedy: `use one kind, in the rule's own ${part} too` };
  }
  return undefined;
}

/** The controller answers 503 for a missing Service only where it is the one target. */
function missingService(snapshot: Snapshot, route: AlbRoute): Refusal | undefined {
  if (!route.isAction || (albActionOf(route)?.forwardConfig?.targetGroups?.length ?? 0) < 2) return undefined;
  const missing = forwardsOf(snapshot, route).find(({ service, serviceName }) => !service && !hasPlaceholder(serviceName));
  if (!missing) return undefined;
  return {
    doubt: blindSpot(snapshot, 'Service', route.ingress.resource.namespace) ?? OUTSIDE_GIT,
    problem: `forwards actions.${route.serviceName} to the Service ${missing.serviceName}, which is not declared`,
    remedy: 'correct the name, or take it out of the action',
  };
}

function incompleteLogin(snapshot: Snapshot, route: AlbRoute): Refusal | undefined {
  const { ingress } = route;
  if (!ingress.hasHttps) return undefined;
  const service = loginServiceOf(snapshot, route);
  const type = ingress.settingFor(service, 'auth-type');
  if (type !== 'cognito' && type !== 'oidc') return undefined;

  if (ingress.annotation('jwt-validation') !== undefined) {
    return { problem: `has both auth-type ${type} and jwt-validation`, remedy: 'keep one of them' };
  }
  const provider = ingress.settingFor(service, `auth-idp-${type}`);
  if (provider !== undefined) return type === 'oidc' ? unusableClient(snapshot, ingress, provider) : undefined;
  // A Service can have the annotation too.
  const doubt = service || route.isAction ? undefined : blindSpot(snapshot, 'Service', ingress.resource.namespace);
  return { doubt, problem: `has auth-type ${type} without auth-idp-${type}`, remedy: 'add that annotation' };
}

function unusableClient(snapshot: Snapshot, { resource }: AlbIngress, provider: string): Refusal | undefined {
  const { value } = readJson(provider, OIDC);
  if (!value) return undefined;
  if (!value.secretName) return { problem: 'has auth-idp-oidc without secretName', remedy: 'name a Secret with clientID and clientSecret' };

  const secret = snapshot.get('Secret', resource.namespace, value.secretName);
  const keys = Object.keys({ ...secret?.spec.data, ...secret?.spec.stringData });
  // An empty Secret is there for something else to fill.
  if (!secret || keys.length === 0) return undefined;
  const missing = [['clientID', 'clientId'], ['clientSecret']].find((spellings) => !spellings.some((key) => keys.includes(key)));
  return missing && { doubt: OUTSIDE_GIT, problem: `logs in with ${cite(secret)}, which has no key ${missing[0]}`, remedy: 'add that key' };
}

/** `ingress-port` judges the other backends. */
function missingPort({ route, service, port, portName }: TargetGroup): Refusal | undefined {
  if (!service || port || portName === undefined || hasPlaceholder(String(portName))) return undefined;
  if (!route.isAction && service.type !== 'ExternalName') return undefined;
  const remedy = service.ports.length > 0 ? `use one of ${service.ports.map(({ number }) => number).join(', ')}` : 'add that port to it';
  return { problem: `forwards to port ${portName}, which the Service ${service.key} does not have`, remedy };
}

function unresolvedProbePort(ingress: AlbIngress, service: Service): Refusal | undefined {
  const name = ingress.settingFor(service, 'healthcheck-port');
  if (name === undefined || name === 'traffic-port' || integerOf(name) !== undefined || hasPlaceholder(name)) return undefined;

  const port = servicePort(service, name);
  if (!port) {
    const choices = ['traffic-port', ...service.ports.flatMap((one) => one.name ?? [])];
    return {
      problem: `has healthcheck-port ${show(name)}, which names no port of the Service ${service.key}`,
      remedy: choose(name, choices),
    };
  }
  if (typeof port.target === 'number' || ingress.settingFor(service, 'target-type') !== 'ip') return undefined;
  const problem = `has healthcheck-port ${show(name)}, whose targetPort in the Service ${service.key} is itself a name`;
  return { problem, remedy: "write the number of the container's port" };
}

function controlPortOnNodes({ route: { ingress }, service, serviceName, portName }: TargetGroup): Refusal | undefined {
  if (ingress.settingFor(service, 'target-type') !== 'instance') return undefined;
  const name = `target-control-port.${serviceName}.${portName}`;
  if (ingress.settingFor(service, name) === undefined) return undefined;
  return { problem: `has ${name} for targets of type instance`, remedy: 'set target-type to ip' };
}

function ipv6BehindIpv4(snapshot: Snapshot, ingress: AlbIngress, service: Service): Refusal | undefined {
  if (!service.resource.spec.ipFamilies?.includes('IPv6')) return undefined;
  const type = loadBalancerOf(snapshot, ingress).setting('ip-address-type');
  if ((type ?? 'ipv4') !== 'ipv4') return undefined;
  return {
    doubt: type ? undefined : unseenMembers(snapshot, ingress),
    problem: `leads from an IPv4 load balancer to the Service ${service.key}, which has IPv6`,
    remedy: 'set ip-address-type to dualstack (alb.dualStack)',
  };
}

function backendThatIsNoService(snapshot: Snapshot, ingress: AlbIngress): Refusal | undefined {
  const { defaultBackend, rules = [] } = ingress.resource.spec;
  const hasOne = defaultBackend?.resource ?? rules.some(({ http }) => http?.paths?.some(({ backend }) => backend?.resource));
  if (!hasOne || loadBalancerOf(snapshot, ingress).listenersServing(ingress).length === 0) return undefined;
  return { problem: 'has a backend that is a resource', remedy: 'name a Service or an action' };
}

export function refusedRoutes(snapshot: Snapshot, ingress: AlbIngress): Violation[] {
  const refusals = [backendThatIsNoService(snapshot, ingress)];
  for (const route of servedRoutes(snapshot, ingress)) {
    refusals.push(wildcardInPath(route), mixedMatching(route), missingService(snapshot, route), incompleteLogin(snapshot, route));
  }
  for (const target of targetGroupsOf(snapshot, ingress)) {
    const { service } = target;
    refusals.push(missingPort(target), controlPortOnNodes(target));
    if (service) refusals.push(unresolvedProbePort(ingress, service), ipv6BehindIpv4(snapshot, ingress, service));
  }
  return refusals.filter((refusal) => refusal !== undefined).map((refusal) => ({ resource: ingress.resource, ...refusal }));
}
