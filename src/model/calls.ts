// The calls between workloads that the manifests tell of.
import { derived } from './derived';
import { Variable, variablesOf } from './environment';
import { leavesByProxy } from './mesh/mtls';
import { protocolOf } from './mesh/protocols';
import { meshRoutesTo, rulesFor } from './routing/attachment';
import { destinationsOf } from './routing/route';
import { resolveDestination } from './routing/targets';
import { Backend, backendsOf, Service, serviceAt, serviceDialled, servicePort, Target } from './services';
import { declaredWorkloads, Workload } from './workloads';
import { AUTHORIZATION_POLICY } from '../manifest/kinds';
import { qualifiedName } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

/** On an AuthorizationPolicy: the Service beside it, as `name:port`, that its callers dial. No route says so. */
export const CALLED_SERVICE = 'keelson/called-service';
/** On the NetworkPolicy of a caller: the Services, as `namespace/name`, that it is meant to reach. */
export const CALLED_SERVICES = 'keelson/calls';
/** On an AuthorizationPolicy: its methods and paths are meant to be all that its caller may use. */
export const LIMITED_CALL = 'keelson/limited-call';

/** `scheme://login@host:port/path`, in which all but the host may be left out. */
const ADDRESS = /^(?:([a-z][a-z0-9+:]*):\/\/(?:[^/@\s]*@)?)?([a-z0-9.-]+)(?::(\d+))?(?:[/?]|$)/;

/** Without a scheme `redis:7` may be an image, so the name of the variable has to say that it is an address. */
const ADDRESS_NAME = /addr|host|url|uri|endpoint|server|service|backend|upstream|broker|target/i;

/** Schemes whose host is dialled over TCP. That of `s3://` or `dns://` is something else. */
const DIALLED = /^(https?|wss?|grpcs?|tcp|amqps?|nats|rediss?|mongodb|(jdbc:)?(postgres(ql)?|mysql|mariadb))$/;

const DEFAULT_PORTS = new Map([
  ['http', 80],
  ['https', 443],
]);

/** A workload's environment variable that holds the address of a declared Service, with a port that the Service may not have. */
export interface Address {
  readonly from: Workload;
  readonly variable: Variable;
  readonly scheme?: string;
  readonly service: Service;
  readonly port: number;
  /** Whether the port is written out, rather than the scheme's. */
  readonly hasOwnPort: boolean;
}

export const configuredAddresses = derived((snapshot): readonly Address[] =>
  declaredWorkloads(snapshot).flatMap((from) =>
    variablesOf(snapshot, from).flatMap((variable) => addressIn(snapshot, from, variable) ?? []),
  ),
);

function addressIn(snapshot: Snapshot, from: Workload, variable: Variable): Address | undefined {
  const [, scheme, host, written] = ADDRESS.exec(variable.value) ?? [];
  const port = written ? Number(written) : DEFAULT_PORTS.get(scheme);
  if (port === undefined || (scheme && !DIALLED.test(scheme))) return undefined;
  const service = serviceDialled(snapshot, host, from.namespace);
  if (!service) return undefined;
  const isAddress = scheme !== undefined || servicePort(service, port) !== undefined || ADDRESS_NAME.test(variable.name);
  return isAddress ? { from, variable, scheme, service, port, hasOwnPort: written !== undefined } : undefined;
}

/** An address that leads to a TCP port of its Service. */
export interface Call {
  readonly from: Workload;
  readonly variable: string;
  readonly to: Target;
  readonly traffic: 'http' | 'any';
  /** Set if the address came with a whole ConfigMap. Of the calls that share this, only one need be meant. */
  readonly sharedAs?: string;
}

export const configuredCalls = derived((snapshot): readonly Call[] =>
  configuredAddresses(snapshot).flatMap(({ from, variable: { name, configMap, bulkKey }, scheme, service, port }): Call[] => {
    const to = targetAt(service, port);
    if (!to) return [];
    const sharedAs = configMap && bulkKey && `${qualifiedName(configMap)}/${bulkKey}`;
    return [{ from, variable: name, to, traffic: scheme === 'http' ? 'http' : 'any', sharedAs }];
  }),
);

/** The ports of declared Services that policies say are called. */
export function targetsOpenedToCallers(snapshot: Snapshot): Target[] {
  return snapshot.ofKind(AUTHORIZATION_POLICY).flatMap(({ annotations, namespace }) => {
    const [name, port] = annotations[CALLED_SERVICE]?.split(':') ?? [];
    return (name ? targetAt(serviceAt(snapshot, `${namespace}/${name}`), Number(port)) : undefined) ?? [];
  });
}

function targetAt(service: Service | undefined, number: number): Target | undefined {
  const port = service && servicePort(service, number);
  return port && { service, port };
}

/** All the pods that a call may end at, after the routes of the caller's sidecar. Nothing if it may also end somewhere out of sight. */
export function backendsOfCall(snapshot: Snapshot, { from, to }: Call): Backend[] | undefined {
  const router = { workload: from, port: to.port.number };
  const isHttp = protocolOf(to.port) !== 'tcp';
  const known = leavesByProxy(snapshot, from, router.port) === false ? [] : meshRoutesTo(snapshot, to.service, from);
  const rules = known.flatMap((route) => rulesFor(snapshot, route, router)).filter(({ protocol }) => (protocol === 'http') === isHttp);
  if (rules.length === 0) return backendsOf(snapshot, to);

  const backends: Backend[] = [];
  for (const rule of rules) {
    if (rule.action.type !== 'forward') return undefined;
    for (const destination of destinationsOf(rule)) {
      const resolution = resolveDestination(snapshot, rule, destination, router);
      if (resolution.is !== 'found') return undefined;
      backends.push(...backendsOf(snapshot, resolution.target));
    }
  }
  return backends;
}
