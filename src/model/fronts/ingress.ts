// Ingresses of any class: the Services that they lead to.
import { groupBy } from '../../common/objects';
import { INGRESS } from '../../manifest/kinds';
import { ResourceOf } from '../../manifest/resource';
import { IngressBackend as IngressBackendSpec } from '../../manifest/types';
import { derived } from '../derived';
import { Service, serviceAt, ServicePort, servicePort } from '../services';

/** In place of a port: the backend is an action in the load balancer controller's annotations. */
const ACTION_PORT = 'use-annotation';

export type Ingress = ResourceOf<typeof INGRESS>;

/** One path of one rule of an Ingress, or its default backend. */
export interface IngressPath {
  /** Its place in `spec.rules`. Absent for the default backend. */
  readonly rule?: number;
  /** `*` where the rule names no host. */
  readonly host: string;
  /** Absent where the Ingress gives none. */
  readonly path?: string;
  readonly pathType: string;
  readonly serviceName: string;
  /** `namespace/name`. */
  readonly serviceKey: string;
  readonly port?: number | string;
  /** Whether `serviceName` names an action and not a Service. */
  readonly isAction: boolean;
}

export function pathsOf({ namespace, spec }: Ingress): IngressPath[] {
  const leadingTo = (backend: IngressBackendSpec | undefined, where: Pick<IngressPath, 'rule' | 'host' | 'path' | 'pathType'>) => {
    const serviceName = backend?.service?.name ?? backend?.serviceName;
    if (serviceName === undefined) return [];
    const port = backend?.service?.port?.number ?? backend?.service?.port?.name ?? backend?.servicePort;
    return [{ serviceName, serviceKey: `${namespace}/${serviceName}`, port, isAction: port === ACTION_PORT, ...where }];
  };

  const ofRules = (spec.rules ?? []).flatMap(({ host, http }, rule) =>
    (http?.paths ?? []).flatMap(({ path, pathType = 'ImplementationSpecific', backend }) =>
      leadingTo(backend, { rule, host: host || '*', path: path || undefined, pathType }),
    ),
  );
  return [...ofRules, ...leadingTo(spec.defaultBackend ?? spec.backend, { host: '*', pathType: 'ImplementationSpecific' })];
}

/** One port of one Service that an Ingress leads to. For an ALB, that is one target group. */
export interface IngressBackend {
  readonly ingress: Ingress;
  readonly hosts: readonly string[];
  readonly serviceKey: string;
  /** As the Ingress names it. */
  readonly portName?: number | string;
  readonly service?: Service;
  readonly port?: ServicePort;
}

export const backendsOfIngress = derived((snapshot, ingress: Ingress): readonly IngressBackend[] => {
  const toServices = pathsOf(ingress).filter(({ isAction }) => !isAction);
  const groups = groupBy(toServices, ({ serviceKey, port }) => `${serviceKey}:${port}`);
  return Array.from(groups.values(), (paths) => {
    const [{ serviceKey, port: portName }] = paths;
    const service = serviceAt(snapshot, serviceKey);
    const hosts = [...new Set(paths.map(({ host }) => host))];
    return { ingress, hosts, serviceKey, portName, service, port: service && servicePort(service, portName) };
  });
});

export const ingressBackends = derived((snapshot): readonly IngressBackend[] =>
  snapshot.ofKind(INGRESS).flatMap((ingress) => backendsOfIngress(snapshot, ingress)),
);
