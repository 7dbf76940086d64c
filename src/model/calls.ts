// The calls between workloads that the manifests tell of.
import { derived } from './derived';
import { leavesByProxy } from './mesh/mtls';
import { protocolOf } from './mesh/protocols';
import { meshRoutesTo, rulesFor } from './routing/attachment';
import { destinationsOf } from './routing/route';
import { resolveDestination } from './routing/targets';
import { Backend, backendsOf, Service, serviceAt, serviceDialled, servicePort, Target } from './services';
import { declaredWorkloads, Workload } from './workloads';
import { AUTHORIZATION_POLICY } from '../manifest/kinds';
import { Snapshot } from '../manifest/snapshot';

/** On an AuthorizationPolicy: the Service beside it, as `name:port`, that its callers dial. No route says so. */
export const CALLED_SERVICE = 'keelson/called-service';

const HTTP_URL = /^http:\/\/([a-z0-9.-]+)(?::(\d+))?(?:[/?]|$)/;

/** A workload's environment variable that holds the URL of a declared Service. */
export interface Call {
  readonly from: Workload;
  readonly variable: string;
  readonly to: Target;
}

export const configuredCalls = derived((snapshot): readonly Call[] =>
  declaredWorkloads(snapshot).flatMap((from) => {
    const variables = (from.pod.containers ?? []).flatMap(({ env = [] }) => env);
    return variables.flatMap(({ name: variable = '', value = '' }) => {
      const [, host, port = '80'] = HTTP_URL.exec(value) ?? [];
      const to = host ? targetAt(serviceDialled(snapshot, host, from.namespace), Number(port)) : undefined;
      return to ? [{ from, variable, to }] : [];
    });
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
