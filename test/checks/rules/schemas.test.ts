import * as fs from 'fs';
import * as path from 'path';
import * as fc from 'fast-check';
import { judge, object } from './judge';
import { SCHEMA_RULES } from '../../../src/checks/rules/schemas';
import { misspeltFor } from '../../../src/checks/rules/schemas/certainty';
import { Findings } from '../../../src/k8s';
import { knownKinds, schemasOf } from '../../../src/manifest/schema/known';
import { Schema } from '../../../src/manifest/schema/schema';
import { reportOn, streamOf } from '../../cli/run';
import { addObject, errorOf, meshedApp, scratch, testApp } from '../../helpers';
import { crdSpec, workloadSpec } from '../../specs';

const check = (manifest: object | object[], kubernetesVersion?: string) => judge(SCHEMA_RULES, [manifest].flat(), { kubernetesVersion });
const statuses = (manifest: object | object[], kubernetesVersion?: string) => check(manifest, kubernetesVersion).statuses;

const deployment = (pod: object = {}) => object('apps/v1', 'Deployment', 'web', { spec: workloadSpec('web', pod) });
const container = (fields: object) => deployment({ containers: [{ name: 'web', image: 'web:1', ...fields }] });
const policy = (spec: object) => object('security.istio.io/v1', 'AuthorizationPolicy', 'web', { spec });
const route = (http: object) => object('networking.istio.io/v1', 'VirtualService', 'web', { spec: { hosts: ['web'], http: [http] } });
const source = (spec: object) =>
  object('source.toolkit.fluxcd.io/v1', 'GitRepository', 'web', { spec: { interval: '1m', url: 'https://example.com', ...spec } });

describe('unknown fields', () => {
  test.each([
    [container({ imagepullpolicy: 'Always' }), 'containers[0].imagepullpolicy', 'write imagePullPolicy'],
    [container({ port: [] }), 'containers[0].port', 'write ports'],
    [container({ limits: {} }), 'containers[0].limits', 'move it under resources'],
    [container({ nodeSelector: {} }), 'containers[0].nodeSelector', 'move it up one level'],
    [container({ resources: { most: {} } }), 'resources.most', 'use only claims, limits, requests'],
    [container({ constructor: 1 }), 'containers[0].constructor', 'remove it'],
    [object('v1', 'ConfigMap', 'web', { metadata: { label: {} } }), 'metadata.label', 'write labels'],
    [policy({ rules: [{ from: [{ source: { principal: 'a' } }] }] }), 'source.principal', 'write principals'],
  ])('%#: the remedy says what was meant', (manifest, field, remedy) => {
    const { statuses: found, text } = check(manifest, '1.33');
    expect(found).toEqual(['error']);
    expect(text).toContain(`${field}, so`);
    expect(text.endsWith(remedy)).toBe(true);
  });

  test.each([
    ['1.28', 'error'],
    ['1.36', 'error'],
    [undefined, 'warning'],
    ['1.27', 'warning'],
    ['1.99', 'unknown'],
  ])('one that a later Kubernetes may add, on %s', (version, status) => {
    expect(statuses(deployment({ quantumPolicy: 'Never' }), version)).toEqual([status]);
    expect(statuses(deployment({ hostnames: [] }), version)).toEqual([status]);
    expect(statuses(deployment({ hostnmae: 'a' }), version)).toEqual(['error']);
  });

  test('one that a later release of an add-on may add is a warning, which names the release that is known', () => {
    const { statuses: found, text } = check(policy({ dryRun: true }), '1.33');
    expect(found).toEqual(['warning']);
    expect(text).toContain('istio 1.30.3');
  });

  test.each([
    ['1.29.6', 'error'],
    ['1.30.3', 'error'],
    ['1.31.0', 'warning'],
  ])('one that Istio lacks, where the app installs %s', (version, severity) => {
    const { app, chart } = meshedApp({ version });
    addObject(chart, 'security.istio.io/v1', 'PeerAuthentication', 'web', { namespace: 'production', spec: { dryRun: true } });
    expect(Findings.of(app).list()).toContainEqual(expect.objectContaining({ id: 'unknown-field', severity }));
  });

  test('no field that Kubernetes has added would have been taken for a slip', () => {
    const seen = new Set<Schema>();
    const added: [string, string | undefined][] = [];
    const visit = (schema: Schema | undefined) => {
      if (!schema || seen.has(schema)) return;
      seen.add(schema);
      const { fields = {}, spans = {} } = schema;
      for (const [field, { addedIn }] of Object.entries(spans)) {
        const older = Object.keys(fields).filter((other) => (spans[other]?.addedIn ?? 0) < addedIn!);
        if (addedIn) added.push([field, misspeltFor(field, older)]);
      }
      [...Object.values(fields), schema.items, schema.others].forEach(visit);
    };
    for (const kind of knownKinds()) visit(schemasOf(kind)!.merged);
    expect(added.length).toBeGreaterThan(50);
    expect(added.filter(([, meant]) => meant)).toEqual([]);
  });

  test("a field counts from the version that added it until the one that removed it, and not at all without the cluster's", () => {
    const sleeps = container({ lifecycle: { preStop: { sleep: { seconds: 5 } } } });
    expect(check(sleeps, '1.28').text).toMatch(/preStop.sleep, which Kubernetes 1.28 does not have.*upgrade to 1.29$/);
    const claims = deployment({ resourceClaims: [{ name: 'gpu', source: {} }] });
    expect(check(claims, '1.31').text).toContain('source, which Kubernetes removed in 1.31');
    expect([check(sleeps, '1.29'), check(sleeps), check(claims, '1.30'), check(claims)].flatMap(({ ids }) => ids)).toEqual([]);
  });

  test('an old backend in a v1 Ingress is refused', () => {
    const ingress = object('networking.k8s.io/v1', 'Ingress', 'web', { spec: { defaultBackend: { serviceName: 'web' } } });
    expect(check(ingress).text).toContain('serviceName, which Kubernetes removed in 1.22');
  });

  test('a status, what SOPS adds, an empty field and free-form values are no concern', () => {
    const release = object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'web', { spec: { interval: '1m', values: { any: { thing: 1 } } } });
    expect(check([{ ...deployment({ stray: null }), status: { any: 1 }, sops: { mac: 'x' } }, release], '1.33').ids).toEqual([]);
  });
});

describe('required fields', () => {
  test('one is named, unless it is only misspelt', () => {
    expect(check(container({ ports: [{ name: 'http' }] })).text).toContain(
      'has no spec.template.spec.containers[0].ports[0].containerPort',
    );
    expect(check(container({ ports: [{ containerport: 80 }] })).ids).toEqual(['unknown-field']);
  });

  test('what the API server takes as empty is not required, whatever the definitions say', () => {
    const probe = { httpGet: { port: 80, httpHeaders: [{ name: 'Accept' }] } };
    const roleRef = { kind: 'Role', name: 'web' };
    const others = [
      object('rbac.authorization.k8s.io/v1', 'RoleBinding', 'web', { roleRef }),
      object('networking.k8s.io/v1', 'NetworkPolicy', 'web', { spec: {} }),
    ];
    expect(check([container({ livenessProbe: probe }), ...others], '1.28').ids).toEqual([]);
  });

  test('beside a kustomization that may add one, it is unknown', () => {
    const folder = scratch();
    const { selector, ...spec } = workloadSpec('web');
    fs.writeFileSync(path.join(folder, 'web.yaml'), streamOf([object('apps/v1', 'Deployment', 'web', { spec })]));
    const status = () => reportOn(folder, '--no-render').findings.find(({ id }) => id === 'missing-field')?.status;
    expect(status()).toBe('error');
    fs.writeFileSync(
      path.join(folder, 'kustomization.yaml'),
      JSON.stringify({ resources: ['web.yaml'], commonLabels: selector.matchLabels }),
    );
    expect(status()).toBe('unknown');
  });
});

describe('values', () => {
  test.each([
    [container({ resources: { limits: { memory: '512MB' } } }), 'limits.memory "512MB" is not a quantity'],
    [container({ ports: [{ containerPort: 2 ** 31 }] }), 'is too large'],
    [policy({ action: 'Deny' }), 'spec.action is "Deny", so the API server would refuse it; write DENY'],
    [source({ url: 'git@example.com:a/b' }), 'has the wrong form'],
    [route({ match: [{ uri: { exact: '/a', prefix: '/a' } }] }), 'match[0].uri has exact and prefix together'],
    [object('v1', 'Secret', 'web', { data: { password: 'hunter2!' } }), 'a value of data is not base64'],
  ])('%#: refused', (manifest, words) => {
    const { ids, statuses: found, text } = check(manifest);
    expect([ids, found]).toEqual([['invalid-value'], ['error']]);
    expect(text).toContain(words);
    expect(text).not.toContain('hunter2');
  });

  test('a choice that a later release may add is a warning', () => {
    expect(statuses(policy({ action: 'THROTTLE' }))).toEqual(['warning']);
  });

  test.each(['${MEMORY}', '${SIZE}Mi', '$(MEMORY)', 0.5, '1e3', '+.5Gi', '100m'])('%s may stand for a quantity', (memory) => {
    expect(check(container({ resources: { limits: { memory } } })).ids).toEqual([]);
  });
});

describe('a CRD among the manifests', () => {
  const properties = {
    size: { type: 'string', enum: ['small', 'large'] },
    owner: { type: 'string', pattern: '^(?i)[a-z]+$', maxLength: 8 },
    count: { type: 'integer', minimum: 1, default: 1 },
    parts: { type: 'array', items: { type: 'string' }, 'x-kubernetes-list-type': 'set' },
    extra: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  };
  const crd = (spec: unknown, kind = 'Widget', group = 'example.com') => {
    const schema = { openAPIV3Schema: { type: 'object', properties: { spec } } };
    const versions = [
      { name: 'v1', served: true, storage: true, schema },
      { name: 'v1beta1', served: false },
    ];
    return object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', {
      spec: crdSpec(kind, group, { versions }),
    });
  };
  const widgets = crd({ type: 'object', properties, required: ['size', 'count'] });
  const widget = (spec: unknown, version = 'v1') => object(`example.com/${version}`, 'Widget', 'one', { spec });

  test.each([
    [{ size: 'small', owner: 'Ann', parts: ['a', 'b'], extra: { any: 1 } }, []],
    [{}, ['missing-field']],
    [{ size: 'huge' }, ['invalid-value']],
    [{ size: 'small', colour: 'red' }, ['unknown-field']],
    [{ size: 'small', count: '2' }, ['wrong-type']],
    [{ size: 'small', count: 0, owner: 'a1', parts: ['a', 'a'] }, ['invalid-value', 'invalid-value', 'invalid-value']],
  ])('judges %j for certain', (spec, ids) => {
    const found = check([widgets, widget(spec)]);
    expect(found.ids).toEqual(ids);
    expect(found.statuses).not.toContain('warning');
  });

  test('says which versions it serves', () => {
    expect(check([widgets, widget({ size: 'small' }, 'v1beta1')]).text).toMatch(/does not serve.*write example.com\/v1$/);
  });

  test('takes the place of a pinned one', () => {
    const newer = crd({ type: 'object', properties: { dryRun: { type: 'boolean' } } }, 'AuthorizationPolicy', 'security.istio.io');
    expect(check([newer, policy({ dryRun: true })]).ids).toEqual([]);
    expect(statuses([newer, policy({ wetRun: true })])).toEqual(['error']);
  });

  test('stops nothing, however malformed its schema is', () => {
    const keywords = [
      'type',
      'properties',
      'items',
      'required',
      'enum',
      'pattern',
      'oneOf',
      'not',
      'additionalProperties',
      'maxItems',
      'a',
    ];
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, 1, true, 'object', 'array', 'string', '(', 'a'),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom(...keywords), tie('value')),
      ),
    }));
    const schemas = fc.record({
      type: fc.constantFrom('object', 'array', 'string'),
      ...Object.fromEntries(keywords.slice(1).map((key) => [key, value])),
    });
    fc.assert(
      fc.property(schemas, value, (schema, spec) => expect(() => check([crd(schema), widget(spec)])).not.toThrow()),
      { seed: 20_265, numRuns: 300 },
    );
  });
});

describe('API versions', () => {
  const served = (apiVersion: string, kind: string, version?: string) =>
    judge(SCHEMA_RULES.slice(0, 1), [object(apiVersion, kind, 'a')], { kubernetesVersion: version });

  test.each([
    ['policy/v1beta1', 'PodDisruptionBudget', undefined, /removed in 1.25.*move it to policy\/v1$/],
    ['extensions/v1beta1', 'Ingress', '1.33', /removed in 1.22.*move it to networking.k8s.io\/v1$/],
    ['extensions/v1beta1', 'Deployment', '1.33', /removed in 1.16.*move it to apps\/v1$/],
    ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', '1.99', /removed in 1.26.*autoscaling\/v2$/],
    ['policy/v1beta1', 'PodSecurityPolicy', '1.33', /Pod Security labels/],
    ['flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema', '1.32', /removed in 1.32.*k8s.io\/v1$/],
    ['admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicy', '1.29', /upgrade to 1.30, or write .*v1beta1$/],
    ['apps/v2', 'Deployment', '1.33', /write apps\/v1$/],
    ['apps/V1', 'Deployment', undefined, /write apps\/v1$/],
    ['v1', 'Deployment', undefined, /write apiVersion: apps\/v1$/],
    ['app/v1', 'Deployment', undefined, /write apiVersion: apps\/v1$/],
    ['apps/v1', 'Deploymnet', undefined, /write kind: Deployment$/],
    ['networking.istio.io/v1', 'AuthorizationPolicy', undefined, /write apiVersion: security.istio.io\/v1$/],
  ])('%s %s on %s is refused', (apiVersion, kind, version, words) => {
    const { statuses: found, text } = served(apiVersion, kind, version);
    expect(found).toEqual(['error']);
    expect(text).toMatch(words);
  });

  test.each([
    ['flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema', '1.31', []],
    ['policy/v1beta1', 'PodDisruptionBudget', '1.24', []],
    ['autoscaling/v1', 'HorizontalPodAutoscaler', '1.36', []],
    ['networking.istio.io/v1alpha3', 'VirtualService', '1.33', []],
    ['compute.cnrm.cloud.google.com/v1beta1', 'ComputeRoute', '1.33', []],
    ['example.com/v1', 'Deployment', '1.33', []],
    ['flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema', undefined, ['unknown']],
    ['helm.toolkit.fluxcd.io/v2beta1', 'HelmRelease', '1.33', ['unknown']],
    ['apps/v2', 'Deployment', '1.99', ['unknown']],
    ['apps/v1', 'FutureSet', undefined, ['warning']],
  ])('%s %s on %s is no error', (apiVersion, kind, version, found) => {
    expect(served(apiVersion, kind, version).statuses).toEqual(found);
  });
});

test("synth judges by the app's version, and lists a wrong type and a slip in one object together", () => {
  const { app, chart } = testApp({ kubernetesVersion: '1.28' });
  const { spec } = container({ tty: 'yes', lifecycle: { preStop: { sleep: { seconds: 5 } } } });
  addObject(chart, 'apps/v1', 'Deployment', 'web', { spec });
  expect(errorOf(() => app.synth())).toMatch(/tty is text.*\(wrong-type\)\n.*upgrade to 1.29 \(unknown-field\)/);
});

test('a table is loaded only when one of its kinds is met', () => {
  jest.isolateModules(() => {
    jest.doMock('../../../src/manifest/schema/tables/apps.generated', () => {
      throw new Error('the table was loaded');
    });
    const { snapshotOf } = jest.requireActual('../../snapshot');
    expect(() => snapshotOf([object('v1', 'ConfigMap', 'web')])).not.toThrow();
    expect(() => snapshotOf([deployment()])).toThrow('the table was loaded');
  });
});
