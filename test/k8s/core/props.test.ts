import { App, Chart } from 'cdk8s';
import * as gcp from '../../../src/gcp';
import * as guardrails from '../../../src/guardrails';
import * as k8s from '../../../src/k8s';
import { errorOf, findingIds, meshedApp, scratch, synth, testApp } from '../../helpers';

const JWT = { issuer: 'https://hunter2.example.com', audiences: ['shop'] };

function entrypointWith(props: any) {
  const { app, entrypoint } = meshedApp();
  return { app, shop: entrypoint('shop', props) };
}

test.each([
  [{ JWT }, 'JWT is not a prop, and jwt is unset; rename it to jwt (misspelt-prop)'],
  [{ alb: { inboundCIDRs: ['192.0.2.0/24'] } }, 'alb.inboundCIDRs is not a prop, and inboundCidrs is unset; rename it to inboundCidrs'],
  [{ routes: [{ pathPrefix: '/a', rewrite_path: '/hunter2' }] }, 'routes[0].rewrite_path is not a prop, and rewritePath is unset'],
  [{ authorizationPolicy: true }, 'authorizationPolicy is a boolean; give an object with members among '],
  [{ authorizationPolicy: 'hunter2' }, 'authorizationPolicy is a string; give an object'],
  [{ authorizationPolicy: [{}] }, 'authorizationPolicy is a list; give an object'],
])('%j stops synth, and no value is quoted', (props, message) => {
  const { app } = entrypointWith(props);
  const error = errorOf(() => app.synth());
  expect(error).toContain(`[platform/shop] ${message}`);
  expect(error).not.toMatch(/hunter2|192\.0/);
});

test('a misspelling can be acknowledged', () => {
  const { app, shop } = entrypointWith({ JWT });
  k8s.Findings.of(shop).acknowledge('misspelt-prop', 'a subclass reads it');
  expect(synth(app).stderr).not.toContain('JWT');
});

test.each([{ team: 'shop' }, { JWT: undefined }, { hosts: ['a.example.com'] }])("%j is let be in a construct's own props", (props) => {
  expect(findingIds(entrypointWith(props).shop)).toEqual(findingIds(entrypointWith({}).shop));
});

test("an unknown member warns in a nested struct and in a method's options", () => {
  const { app, shop } = entrypointWith({ alb: { colour: 'red' } });
  shop.addRoute({ pathPrefix: '/a', team: 'shop' } as any);
  const { stderr } = synth(app);
  expect(stderr).toMatch(/warning: \[platform\/shop\] alb\.colour is not a prop, so it is ignored; use .*inboundCidrs.* \(unknown-prop\)/);
  expect(stderr).toContain('warning: [platform/shop] team is not a prop');
});

test('a prop beside the struct that it belongs in warns, unless a subclass has passed it on', () => {
  const inboundCidrs = ['192.0.2.0/24'];
  expect(synth(entrypointWith({ inboundCidrs }).app).stderr).toContain(
    'inboundCidrs is not a prop here, so it is ignored; move it into alb',
  );
  expect(findingIds(entrypointWith({ inboundCidrs, alb: { inboundCidrs } }).shop)).not.toContain('unknown-prop');
});

test('the private fields of an instance are let be', () => {
  class Settings {
    public cache = new Map();
  }
  expect(findingIds(entrypointWith({ alb: new Settings() }).shop)).not.toContain('unknown-prop');
});

test('quota: true is an error, and quota: false a warning', () => {
  const severities = [true, false].map((quota: any) => {
    const namespace = new k8s.HardenedNamespace(testApp().chart, 'shop', { quota });
    return k8s.Findings.of(namespace).list();
  });
  expect(severities).toMatchObject([[{ id: 'malformed-prop', severity: 'error' }], [{ id: 'malformed-prop', severity: 'warning' }]]);
});

test('the error for a missing prop says that it is misspelt', () => {
  const { entrypoint } = meshedApp();
  expect(errorOf(() => entrypoint('a', { host: undefined, Host: 'a.example.com' } as any))).toMatch(
    /host is required[^]*rename it to host/,
  );
  expect(errorOf(() => entrypoint('b', { serviceRef: undefined, serviceref: {} } as any))).toContain('rename it to serviceRef');
  expect(errorOf(() => k8s.Delivery.flux({ paht: 'a/b' } as any))).toMatch(/path is required[^]*\[Delivery.flux\] paht is not a prop/);
  expect(errorOf(() => k8s.Delivery.flux({} as any))).toBe('[Delivery.flux] path is required');
  const labels = () => new guardrails.RequiredLabels(testApp().chart, 'owned', { label: ['team'] } as any);
  expect(errorOf(labels)).toContain('[platform/owned] label is not a prop, and labels is unset');
});

test("the app answers for its own props and for its delivery's", () => {
  const delivery = k8s.Delivery.flux({ path: 'clusters/a/b', sourcename: 'git' } as any);
  const { app, chart } = testApp({ delivery, Fargate: true } as any);
  new k8s.HardenedNamespace(chart, 'shop');
  expect(errorOf(() => app.synth())).toMatch(/^2 problems:\n {2}\[app\] Fargate is not .*\n {2}\[app\] Delivery.flux: sourcename is not /);
  k8s.Findings.of(app).acknowledge('misspelt-prop', 'for a test');
  expect(synth(app).all('Namespace')).toHaveLength(1);
});

test('an ordinary App stops too, even if the construct adds no object', () => {
  const app = new App({ outdir: scratch() });
  const chart = new Chart(app, 'platform');
  const mesh = { namespace: 'istio-system', trustDomain: 'cluster.local', defaultMtls: k8s.MtlsMode.STRICT, cniEnabled: true };
  k8s.IstioFoundation.fromAttributes(chart, 'mesh', { ...mesh, revision: 'default', ingresGateway: {} } as any);
  expect(errorOf(() => app.synth())).toContain('[platform/mesh] ingresGateway is not a prop');
  k8s.Findings.of(chart).acknowledge('misspelt-prop', 'for a test');
  expect(() => app.synth()).not.toThrow();
});

test("a ready-made guardrail reports its own props and its base class's, each once", () => {
  const props: any = { datasets: ['sales'], source: ['gs://a/'], excludeNamespaces: ['a'] };
  const findings = k8s.Findings.of(new gcp.AllowedDatasets(testApp().chart, 'data', props)).list();
  const misspelt = findings.filter(({ id }) => id === 'misspelt-prop');
  expect(misspelt.map(({ message }) => message.split(' ')[0])).toEqual(['excludeNamespaces', 'source']);
});
