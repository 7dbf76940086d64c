import * as k8s from '../../../src/k8s';
import { check } from '../../cli/run';
import { errorOf, synth, testApp } from '../../helpers';

const GATEWAY = { namespace: 'edge', serviceName: 'front', serviceAccountName: 'porter', podLabels: { istio: 'front' }, httpPort: 8080 };
const MESH = {
  namespace: 'mesh',
  trustDomain: 'example.org',
  defaultMtls: k8s.MtlsMode.PERMISSIVE,
  cniEnabled: true,
  revision: 'stable',
  ingressGateway: GATEWAY,
};
const existing = (attrs, chart = testApp().chart) => k8s.IstioFoundation.fromAttributes(chart, 'mesh', attrs);

test('adds nothing to the app', () => {
  const { app, chart } = testApp();
  existing(MESH, chart);
  expect(synth(app).objects).toEqual([]);
});

test('namespaces and entrypoints are wired to it', () => {
  const { app, chart } = testApp();
  const mesh = existing(MESH, chart);
  new k8s.HardenedNamespace(chart, 'shop', { mesh });
  new k8s.AlbMeshedHttpEntrypoint(chart, 'web', {
    mesh,
    host: 'shop.example.com',
    serviceRef: { namespace: 'shop', name: 'web', port: 80 },
    workloadSelector: { app: 'web' },
  });
  const output = synth(app);
  expect(output.get('Namespace').metadata.labels['istio.io/rev']).toBe('stable');
  expect(output.get('Namespace').metadata.labels).not.toHaveProperty('istio-injection');
  expect(output.get('Gateway').spec).toMatchObject({ selector: { istio: 'front' }, servers: [{ port: { number: 8080 } }] });
  expect(output.get('Ingress').metadata.namespace).toBe('edge');
  expect(output.get('AuthorizationPolicy').spec.rules[0].from[0].source.principals).toEqual(['example.org/ns/edge/sa/porter']);
});

test('the default revision is asked for with istio-injection', () => {
  expect(existing({ ...MESH, revision: 'default' }).injectionLabels).toEqual({ 'istio-injection': 'enabled' });
});

test('guesses nothing', () => {
  expect(errorOf(() => existing({ ingressGateway: {} })).match(/\S+(?= is required)/g)).toEqual([
    ...Object.keys(MESH).slice(0, -1),
    ...Object.keys(GATEWAY).map((key) => `ingressGateway.${key}`),
  ]);
});

test('refuses a selector that would match every proxy', () => {
  expect(() => existing({ ...MESH, ingressGateway: { ...GATEWAY, podLabels: {} } })).toThrow('would select every proxy');
});

describe("the gateway's namespace", () => {
  function served() {
    const { app, chart } = testApp();
    const mesh = existing(MESH, chart);
    const serviceRef = { namespace: 'shop', name: 'web', port: 80 };
    new k8s.AlbMeshedHttpEntrypoint(chart, 'web', { mesh, host: 'shop.example.com', serviceRef, workloadSelector: { app: 'web' } });
    return { app, chart };
  }
  const undeclared = (text: string) => text.match(/(?<=uses the namespace )\w+/g)?.sort();

  test('need not be declared, at synth or in check, as the others must', () => {
    const { app } = served();
    expect(undeclared(synth(app).stderr)).toEqual(['shop']);
    expect(undeclared(check(app.outdir).output)).toEqual(['shop']);
  });

  test('must be, where the app installs the gateway itself', () => {
    const { app, chart } = served();
    const release = { namespace: 'edge', chart: 'gateway', version: '1.30.3', repository: 'https://charts.example.com' };
    new k8s.HardenedHelmRelease(chart, 'front', release);
    expect(undeclared(synth(app).stderr)).toEqual(['edge', 'shop']);
  });
});
