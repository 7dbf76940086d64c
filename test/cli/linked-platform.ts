export const object = (
  apiVersion: string,
  kind: string,
  name: string,
  namespace: string | undefined,
  rest: object,
  metadata: object = {},
) => ({ apiVersion, kind, metadata: { name, namespace, ...metadata }, ...rest }) as any;

export const GATEWAY_LABELS = { istio: 'ingressgateway' };

export function workload(name: string, namespace: string, labels: object, container: string, port: number) {
  const containers = [
    { name: container, image: `example/${name}:1.4.2`, ports: [{ containerPort: port }], securityContext: { runAsNonRoot: true } },
  ];
  return [
    object('v1', 'ServiceAccount', name, namespace, {}),
    object('apps/v1', 'Deployment', name, namespace, {
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { serviceAccountName: name, containers } } },
    }),
    object('v1', 'Service', name, namespace, { spec: { selector: labels, ports: [{ name: 'http', port: 80, targetPort: port }] } }),
  ];
}

/** Ten objects that lead from an ALB through the one shared gateway to a workload. */
function application(index: number, namespace: string) {
  const [name, host] = [`app-${index}`, `app-${index}.example.com`];
  const selector = { matchLabels: { app: name } };
  const healthCheck = { 'healthcheck-port': '15021', 'healthcheck-path': '/healthz/ready' };
  const settings = { 'group.name': `group-${Math.floor(index / 50)}`, scheme: 'internal', 'target-type': 'ip', ...healthCheck };
  const annotations = Object.fromEntries(Object.entries(settings).map(([key, value]) => [`alb.ingress.kubernetes.io/${key}`, value]));
  const paths = [{ path: '/', pathType: 'Prefix', backend: { service: { name: 'gateway', port: { number: 80 } } } }];
  const from = [
    { namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'ingress' } }, podSelector: { matchLabels: GATEWAY_LABELS } },
  ];
  const route = [{ destination: { host: name, subset: 'stable', port: { number: 80 } } }];
  return [
    ...workload(name, namespace, { app: name, tier: 'web' }, 'main', 9090),
    object(
      'networking.k8s.io/v1',
      'Ingress',
      name,
      'ingress',
      { spec: { ingressClassName: 'alb', rules: [{ host, http: { paths } }] } },
      { annotations },
    ),
    object('networking.istio.io/v1', 'Gateway', name, namespace, {
      spec: { selector: GATEWAY_LABELS, servers: [{ hosts: [host], port: { name: 'http', number: 80, protocol: 'HTTP' } }] },
    }),
    object('networking.istio.io/v1', 'VirtualService', name, namespace, { spec: { hosts: [host], gateways: [name], http: [{ route }] } }),
    object('networking.istio.io/v1', 'DestinationRule', name, namespace, {
      spec: { host: name, subsets: [{ name: 'stable', labels: { tier: 'web' } }] },
    }),
    object('security.istio.io/v1', 'AuthorizationPolicy', name, namespace, {
      spec: { selector, rules: [{ from: [{ source: { principals: ['cluster.local/ns/ingress/sa/gateway'] } }] }] },
    }),
    object('security.istio.io/v1', 'PeerAuthentication', name, namespace, { spec: { selector, mtls: { mode: 'STRICT' } } }),
    object('networking.k8s.io/v1', 'NetworkPolicy', name, namespace, {
      spec: { podSelector: selector, policyTypes: ['Ingress'], ingress: [{ from, ports: [{ port: 9090 }] }] },
    }),
  ];
}

/** A sound platform of about this many objects, in namespaces of twenty applications. */
export function linkedPlatform(size: number): any[] {
  const labels = { 'istio-injection': 'enabled', 'pod-security.kubernetes.io/enforce': 'baseline' };
  const istiod = { 'istio-injection': 'enabled', 'pod-security.kubernetes.io/enforce': 'privileged' };
  const objects = [
    object('v1', 'Namespace', 'ingress', undefined, {}, { labels: istiod }),
    ...workload('gateway', 'ingress', GATEWAY_LABELS, 'istio-proxy', 8080),
  ];
  for (let index = 0; objects.length < size; index++) {
    const namespace = `team-${Math.floor(index / 20)}`;
    if (index % 20 === 0) objects.push(object('v1', 'Namespace', namespace, undefined, {}, { labels }));
    objects.push(...application(index, namespace));
  }
  return JSON.parse(JSON.stringify(objects));
}
