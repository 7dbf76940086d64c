import { snapshotOf } from '../snapshot';

const GROUPS: Record<string, string> = {
  Deployment: 'apps/',
  Ingress: 'networking.k8s.io/',
  NetworkPolicy: 'networking.k8s.io/',
  Gateway: 'networking.istio.io/',
  VirtualService: 'networking.istio.io/',
  DestinationRule: 'networking.istio.io/',
  Sidecar: 'networking.istio.io/',
  AuthorizationPolicy: 'security.istio.io/',
  PeerAuthentication: 'security.istio.io/',
  RequestAuthentication: 'security.istio.io/',
};

export function object(kind: string, id: string, spec: any, metadata: any = {}) {
  const [name, namespace] = id.split('/').reverse();
  return { apiVersion: `${GROUPS[kind] ?? ''}v1`, kind, metadata: { name, namespace, ...metadata }, spec };
}

export const to = (host: string, more = {}) => [{ destination: { host, ...more } }];
export const routes = (http: any[], more = {}, id = 'app/web') =>
  object('VirtualService', id, { hosts: ['a.test'], gateways: ['edge/gw'], http, ...more });
export const pods = (id: string, labels: any, name = 'app') =>
  object('Deployment', id, { template: { metadata: { labels }, spec: { containers: [{ name }] } } });
export const gateway = (more = {}) =>
  object('Gateway', 'edge/gw', {
    selector: { app: 'gw' },
    servers: [{ port: { number: 80, protocol: 'HTTP' }, hosts: ['*.test'], ...more }],
  });
export const path = (at: string, pathType = 'Prefix', name = 'gw') => ({
  path: at,
  pathType,
  backend: { service: { name, port: name === 'gw' ? { number: 80 } : { name: 'use-annotation' } } },
});

export function ingress(name: string, settings = {}, paths = [path('/')], host = 'a.test') {
  const annotations = Object.entries({ 'group.name': 'one', 'target-type': 'ip', ...settings }).map(([key, value]) => [
    `alb.ingress.kubernetes.io/${key}`,
    value,
  ]);
  return object('Ingress', `edge/${name}`, { rules: [{ host, http: { paths } }] }, { annotations: Object.fromEntries(annotations) });
}

/** A working way from http://a.test to app/web. A change replaces the object of its kind and name; `Kind name` removes it. */
export function site(...changes: (ReturnType<typeof object> | string)[]) {
  const objects = new Map<string, ReturnType<typeof object>>();
  for (const one of [
    object('Namespace', 'app', {}, { labels: { 'istio-injection': 'enabled' } }),
    ingress('web'),
    object('Service', 'edge/gw', { type: 'LoadBalancer', selector: { app: 'gw' }, ports: [{ port: 80, targetPort: 8080 }] }),
    pods('edge/gw', { app: 'gw' }, 'istio-proxy'),
    gateway(),
    routes([{ route: to('web') }]),
    object('Service', 'app/web', { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 9090 }] }),
    pods('app/web', { app: 'web', version: 'v1' }),
    ...changes,
  ]) {
    if (typeof one === 'string') objects.delete(one);
    else objects.set(`${one.kind} ${[one.metadata.namespace, one.metadata.name].filter(Boolean).join('/')}`, one);
  }
  return snapshotOf([...objects.values()]);
}
