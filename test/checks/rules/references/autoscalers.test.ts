import { deployment, inShop, RELEASE } from './objects';
import { autoscalerReference, autoscalerRequests } from '../../../../src/checks/rules/references/autoscalers';
import { object } from '../judge';

const check = inShop([autoscalerReference, autoscalerRequests]);

const CPU = { resources: { requests: { cpu: '100m' } } };
const WEB = deployment('web', CPU);
const SHARE = { type: 'Utilization', averageUtilization: 70 };
const hpa = (target: object = {}, metrics?: object[]) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', ...target }, metrics },
  });
const onResource = (name: string, target: object = SHARE) => hpa({}, [{ type: 'Resource', resource: { name, target } }]);
const keda = (name: string, ...triggers: object[]) =>
  object('keda.sh/v1alpha1', 'ScaledObject', 'web', { spec: { scaleTargetRef: { name }, triggers } });

describe("an autoscaler's target", () => {
  test.each<[string, (name: string) => object]>([
    ['an HPA', (name) => hpa({ name })],
    ['KEDA', keda],
  ])('exists, for %s', (_, scaling) => {
    expect(check([WEB, scaling('wbe')])).toMatchObject({ ids: ['autoscaler-reference'], text: expect.stringContaining('write web') });
    expect(check([WEB, scaling('web')]).ids).toEqual([]);
    expect(check([RELEASE, scaling('cache')]).ids).toEqual(['autoscaler-reference?']);
  });

  test('is of the kind that it names, and has replicas', () => {
    expect(check([{ ...WEB, kind: 'StatefulSet' }, hpa()]).text).toContain('kind: StatefulSet');
    expect(check([WEB, hpa({ apiVersion: 'v1' })]).text).toContain('apiVersion: apps/v1');
    expect(check([{ ...WEB, kind: 'DaemonSet' }, hpa({ kind: 'DaemonSet' })]).text).toContain('has no replicas');
  });

  test('may be a custom resource', () => {
    expect(check([object('example.com/v1', 'Pool', 'web'), hpa({ apiVersion: 'example.com/v1', kind: 'Pool' })]).ids).toEqual([]);
  });

  test("KEDA's authentication exists", () => {
    const scaler = keda('web', { type: 'aws-sqs-queue', authenticationRef: { name: 'aws' } });
    expect(check([WEB, scaler]).ids).toEqual(['autoscaler-reference']);
    expect(check([WEB, scaler, object('keda.sh/v1alpha1', 'TriggerAuthentication', 'aws')]).ids).toEqual([]);
  });
});

describe('utilization', () => {
  const limitRange = (limit: object) => object('v1', 'LimitRange', 'l', { spec: { limits: [{ type: 'Container', ...limit }] } });
  const withHelper = (helper: object) => deployment('web', CPU, { initContainers: [{ name: 'helper', ...helper }] });
  const onContainer = (container: string) =>
    hpa({}, [{ type: 'ContainerResource', containerResource: { name: 'cpu', container, target: SHARE } }]);
  const meshed = (annotations: object) => deployment('web', CPU, {}, { labels: { 'sidecar.istio.io/inject': 'true' }, annotations });

  test.each<[string, any[], string]>([
    ['the default metric', [deployment('web'), hpa()], 'resources.requests.cpu'],
    ['memory', [WEB, onResource('memory')], 'resources.requests.memory'],
    ["KEDA's trigger", [deployment('web'), keda('web', { type: 'cpu', metricType: 'Utilization' })], 'resources.requests.cpu'],
    ['a native sidecar', [withHelper({ restartPolicy: 'Always' }), hpa()], 'container helper'],
    ['a range for another resource', [deployment('web'), hpa(), limitRange({ default: { memory: '1Gi' } })], 'container web'],
    ["Istio's sidecar, once it is annotated", [meshed({ 'sidecar.istio.io/proxyMemory': '1Gi' }), hpa()], 'sidecar.istio.io/proxyCPU'],
    ['a misspelt container', [WEB, onContainer('wbe')], 'write web'],
  ])('lacks a request with %s', (_, manifests, text) => {
    expect(check(manifests)).toMatchObject({ ids: ['autoscaler-requests'], text: expect.stringContaining(text) });
  });

  test.each<[string, any[]]>([
    ['a limit', [deployment('web', { resources: { limits: { cpu: 1 } } }), hpa()]],
    ['a default request', [deployment('web'), hpa(), limitRange({ defaultRequest: { cpu: '1' } })]],
    ['a maximum, which becomes the default', [deployment('web'), hpa(), limitRange({ max: { cpu: '1' } })]],
    ["the pod's own request", [deployment('web', {}, CPU), hpa()]],
    ['an absolute target', [deployment('web'), onResource('cpu', { type: 'AverageValue', averageValue: '1' })]],
    ['an init container that ends', [withHelper({}), hpa()]],
    ['a metric of the one container that has a request', [withHelper({ restartPolicy: 'Always' }), onContainer('web')]],
    ["the defaults of Istio's sidecar", [meshed({}), onContainer('istio-proxy')]],
    ["a limit on Istio's sidecar", [meshed({ 'sidecar.istio.io/proxyCPULimit': '1' }), hpa()]],
  ])('can be worked out with %s', (_, manifests) => {
    expect(check(manifests).ids).toEqual([]);
  });

  test('is unknown where something may set the request', () => {
    const assign = object('mutations.gatekeeper.sh/v1', 'Assign', 'requests');
    expect(check([deployment('web'), hpa(), assign]).ids).toEqual(['autoscaler-requests?']);
    expect(check([deployment('web'), hpa(), RELEASE]).ids).toEqual(['autoscaler-requests?']);
  });
});
