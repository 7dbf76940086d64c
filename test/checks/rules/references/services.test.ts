import { deployment, inNamespace, inShop, RELEASE, service } from './objects';
import { callPort } from '../../../../src/checks/rules/calls/call-port';
import { callerNotAdmitted } from '../../../../src/checks/rules/policy/caller-not-admitted';
import { destinationService, destinationSubset } from '../../../../src/checks/rules/routes/destination';
import { routeGateway } from '../../../../src/checks/rules/routes/gateway';
import { ingressService } from '../../../../src/checks/rules/routes/ingress';
import { serviceSelector, serviceTargetPort } from '../../../../src/checks/rules/routes/service';
import { object } from '../judge';

const check = inShop([serviceSelector, serviceTargetPort, callPort, callerNotAdmitted]);

const API = deployment('api', { ports: [{ name: 'http', containerPort: 8080 }] });
const told = (value: string, name = 'API_URL') => deployment('web', { env: [{ name, value }] });

describe('a Service that no route uses', () => {
  const selecting = (selector: object, ...more: object[]) => check([API, service('api', { selector }), ...more]);

  test('selects some pods', () => {
    expect(selecting({ app: 'apl' })).toMatchObject({
      ids: ['service-selector'],
      text: expect.stringContaining('write app=api for app=apl'),
    });
    expect(selecting({ name: 'backend' }).text).toContain('[shop/api]: app=api');
    expect(selecting({ app: 'api' }).ids).toEqual([]);
    expect(selecting({ app: 'cache' }, RELEASE).ids).toEqual(['service-selector?']);
  });

  test.each(['statefulset.kubernetes.io/pod-name', 'rollouts-pod-template-hash', 'service.istio.io/canonical-name'])(
    'may select by %s, which pods get later',
    (key) => {
      expect(selecting({ app: 'api', [key]: 'x' }).ids).toEqual([]);
      expect(selecting({ app: 'other', [key]: 'x' }).ids).toEqual(['service-selector']);
    },
  );

  test('may select a leader that labels itself, or a virtual machine', () => {
    const role = object('rbac.authorization.k8s.io/v1', 'Role', 'r', { rules: [{ resources: ['pods'], verbs: ['patch'] }] });
    expect(selecting({ app: 'api', role: 'leader' }).ids).toEqual(['service-selector']);
    expect(selecting({ app: 'api', role: 'leader' }, role).ids).toEqual(['service-selector?']);
    expect(selecting({ app: 'vm' }, object('networking.istio.io/v1', 'WorkloadEntry', 'vm')).ids).toEqual(['service-selector?']);
  });

  const leadingTo = (targetPort: unknown, ...more: object[]) =>
    check([API, service('api', { ports: [{ port: 80, targetPort }] }), ...more]);

  test('names a port that some of its pods have', () => {
    expect(leadingTo('htp')).toMatchObject({ ids: ['service-target-port'], text: expect.stringContaining('write http') });
    expect(leadingTo('http').ids).toEqual([]);
    expect(leadingTo('http', deployment('worker', {}, {}, { labels: { app: 'api' } })).ids).toEqual([]);
    expect(leadingTo('http-envoy-prom').ids).toEqual([]);
  });

  test('may lead to an undeclared number, until something calls it', () => {
    expect(leadingTo(9090).ids).toEqual([]);
    expect(leadingTo(9090, told('http://api')).ids).toEqual(['service-target-port']);
  });
});

describe('an address in the environment', () => {
  test.each([
    ['http://api:8080/v1', "the Service's port 80, not the container's"],
    ['api.shop.svc.cluster.local:8080', "the Service's port 80"],
    ['https://api.shop', 'use port 80'],
    ['postgres://me:hunter2@api:5432/db', 'use port 80'],
  ])('%s misses the port', (address, remedy) => {
    const { ids, text } = check([API, service('api'), told(address)]);
    expect(ids).toEqual(['call-port']);
    expect(text).toContain(remedy);
    expect(text).not.toContain('hunter2');
  });

  test.each<[string, object, object?]>([
    ["has the Service's port", told('http://api')],
    ['is of something else', told('http://api.example.com:8080')],
    ['is an image', told('api:7', 'IMAGE')],
    ['is a bucket', told('s3://api:1')],
    ['is of a headless Service', told('http://api:8080'), { clusterIP: 'None' }],
    ['is of a UDP port', told('api:8125'), { ports: [{ port: 8125, protocol: 'UDP' }] }],
    [
      'gets its port from another variable',
      deployment('web', {
        env: [
          { name: 'HOST', value: 'http://api' },
          { name: 'PORT', value: '8080' },
        ],
      }),
      { ports: [{ port: 8080 }] },
    ],
  ])('is sound if it %s', (_, caller, spec = {}) => {
    expect(check([API, service('api', spec), caller]).ids).toEqual([]);
  });

  const addresses = (API_URL: string) => object('v1', 'ConfigMap', 'addresses', { data: { API_URL } });
  const WHOLE = { envFrom: [{ configMapRef: { name: 'addresses' } }] };
  const BY_KEY = { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'addresses', key: 'API_URL' } } }] };
  const admitting = (app: string) => [
    API,
    service('api'),
    object('networking.k8s.io/v1', 'NetworkPolicy', 'api', {
      spec: { podSelector: { matchLabels: { app: 'api' } }, ingress: [{ from: [{ podSelector: { matchLabels: { app } } }] }] },
    }),
  ];

  test.each<[string, object[]]>([
    ['a whole ConfigMap', [addresses('http://api'), deployment('web', WHOLE)]],
    ['one key of a ConfigMap', [addresses('http://api'), deployment('web', BY_KEY)]],
    ['a host and a port', [told('api:80', 'API')]],
  ])('is a call when it comes from %s', (_, caller) => {
    expect(check([...admitting('other'), ...caller]).ids).toEqual(['caller-not-admitted']);
    expect(check([...admitting('web'), ...caller]).ids).toEqual([]);
  });

  test('is checked for its port in a ConfigMap too, unless env replaces it', () => {
    const replaced = { ...WHOLE, env: [{ name: 'API_URL', value: 'http://api' }] };
    expect(check([API, service('api'), addresses('http://api:8080'), deployment('web', WHOLE)]).text).toContain('ConfigMap shop/addresses');
    expect(check([API, service('api'), addresses('http://api:8080'), deployment('web', replaced)]).ids).toEqual([]);
  });

  test('need be meant for only one of those that share its ConfigMap', () => {
    const sharing = [addresses('http://api'), deployment('web', WHOLE), deployment('worker', WHOLE)];
    expect(check([...admitting('web'), ...sharing]).ids).toEqual(['caller-not-admitted?']);
    expect(check([...admitting('other'), ...sharing]).ids).toEqual(['caller-not-admitted', 'caller-not-admitted']);
  });
});

describe("a route's remedy offers the near match", () => {
  const routes = inShop([ingressService, destinationService, destinationSubset, routeGateway]);
  const istio = (kind: string, name: string, spec: object) => object('networking.istio.io/v1', kind, name, { spec });
  const routing = (destination: object, gateways?: string[]) =>
    istio('VirtualService', 'v', {
      hosts: ['api'],
      gateways,
      http: [{ route: [{ destination: { port: { number: 80 }, ...destination } }] }],
    });

  test.each<[string, object[]]>([
    ['write api', [object('networking.k8s.io/v1', 'Ingress', 'i', { spec: { defaultBackend: { service: { name: 'apl' } } } })]],
    ['write api.shop.svc.cluster.local', [routing({ host: 'apl' })]],
    ['write db.data.svc.cluster.local', [routing({ host: 'db' }), inNamespace('data', service('db'))]],
    [
      'write canary',
      [routing({ host: 'api', subset: 'canray' }), istio('DestinationRule', 'd', { host: 'api', subsets: [{ name: 'canary' }] })],
    ],
    ['write shop/public', [routing({ host: 'api' }, ['publc']), istio('Gateway', 'public', {})]],
    ['write edge/public', [routing({ host: 'api' }, ['public']), inNamespace('edge', istio('Gateway', 'public', {}))]],
  ])('%s', (remedy, manifests) => {
    expect(routes([API, service('api'), ...manifests]).text).toContain(`; ${remedy}`);
  });
});
