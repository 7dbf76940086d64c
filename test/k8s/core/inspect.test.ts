import * as fs from 'fs';
import { ApiObject, App, Chart, Include, JsonPatch, Lazy, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { RULES } from '../../../src/checks/rules';
import { Condition, Field, Guardrail } from '../../../src/guardrails';
import * as k8s from '../../../src/k8s';
import { addObject, errorOf, findingIds, meshedApp, scratch, stderrOf, synth, testApp } from '../../helpers';

const plainApp = () => new App({ outdir: scratch() });

function platformIn(app: App, version = '1.30.3') {
  const chart = new Chart(app, 'base');
  const mesh = new k8s.IstioFoundation(chart, 'mesh', { version });
  new k8s.HardenedNamespace(chart, 'shop', { mesh });
  const entrypoint = (scope: Construct, name: string, host: any = `${name}.example.com`) =>
    new k8s.AlbMeshedHttpEntrypoint(scope, name, {
      mesh,
      host,
      serviceRef: { namespace: 'shop', name, port: 80 },
      workloadSelector: { app: name },
    });
  return { chart, mesh, entrypoint };
}

describe.each([
  ['a GitOpsApp', () => testApp().app],
  ['a plain App', plainApp],
])('in %s', (_, newApp) => {
  function expectFatal(app: App, id: string, path: string, thrown?: string) {
    k8s.Findings.of(app).acknowledge(id, 'hope');
    const errors = k8s.Findings.of(app)
      .list()
      .filter(({ severity }) => severity === k8s.Severity.ERROR);
    expect(errors).toMatchObject([{ id, path }]);
    expect(errorOf(() => app.synth())).toContain(thrown ?? errors[0].message);
  }

  test('an entrypoint with a wrong port is listed', () => {
    const app = newApp();
    const { chart, mesh } = platformIn(app);
    const service = new kplus.Service(chart, 'Service', { metadata: { name: 'api', namespace: 'shop' }, ports: [{ port: 80 }] });
    new k8s.AlbMeshedHttpEntrypoint(chart, 'api', { mesh, host: 'a.example.com', service, port: 81, workloadSelector: { app: 'api' } });
    expectFatal(app, 'invalid-construct', 'base/api');
  });

  test("a validation of the user's on the root is listed", () => {
    const app = newApp();
    platformIn(app);
    app.node.addValidation({ validate: () => ['it is Friday'] });
    expectFatal(app, 'invalid-construct', '');
  });

  test("an object of the user's that cannot be rendered is listed", () => {
    const app = newApp();
    const object = addObject(platformIn(app).chart, 'v1', 'ConfigMap', 'x', { namespace: 'shop' });
    object.addJsonPatch(JsonPatch.add('/no/such/path', 1));
    expectFatal(app, 'unrenderable-object', object.node.path, "Failed serializing construct at path 'base/");
  });

  test('validating and listing print nothing and add nothing, and synth then warns once', () => {
    const app = newApp();
    platformIn(app, '1.30.1');
    const before = app.node.findAll().length;
    expect(stderrOf(() => [app.node.findAll().map(({ node }) => node.validate()), findingIds(app)])).toBe('');
    expect(app.node.findAll()).toHaveLength(before);
    expect(stderrOf(() => [app.synth(), app.synthYaml()]).match(/warning: /g)).toHaveLength(1);
  });

  test('a second synth sees a conflict that no new object or patch brought', () => {
    const app = newApp();
    const { chart, entrypoint } = platformIn(app);
    let host = 'b.example.com';
    entrypoint(chart, 'a');
    entrypoint(chart, 'b', Lazy.any({ produce: () => host }));
    stderrOf(() => app.synth());
    host = 'a.example.com';
    expect(errorOf(() => app.synth())).toContain('(duplicate-host)');
    expect(errorOf(() => app.synthYaml())).toContain('(duplicate-host)');
  });

  test.each([
    ['untested-verison', /^no check has the id "untested-verison".* such as "untested-version"$/],
    ['ownde', /such as "owned"$/],
    ['duplicate-object', /^duplicate-object is fatal/],
  ])('acknowledging %s warns', (id, message) => {
    const app = newApp();
    const chart = new Chart(app, 'base');
    k8s.Findings.of(chart).acknowledge(id, 'hope');
    k8s.Findings.of(chart).acknowledge('owned', 'its guardrail comes later');
    const condition = Condition.present(Field.label('team'));
    new Guardrail(chart, 'owned', { kinds: [{ apiGroup: '', kind: 'Pod' }], condition, message: 'name the team', engines: [] });
    addObject(chart, 'v1', 'Namespace', 'shop');
    expect(k8s.Findings.of(app).list()).toEqual([
      { id: 'useless-acknowledgement', severity: 'warning', path: 'base', message: expect.stringMatching(message) },
    ]);
    expect(stderrOf(() => app.synth())).toContain('(useless-acknowledgement)');
  });
});

test('an annotation that acknowledges an id which does not exist warns', () => {
  const { app, chart } = testApp();
  addObject(chart, 'v1', 'Namespace', 'shop', { metadata: { annotations: { 'acknowledge.keelson/pod-securty': 'fine' } } });
  expect(k8s.Findings.of(app).list()).toMatchObject([{ message: expect.stringContaining('such as "pod-security"') }]);
});

test('two objects that would share a file are listed', () => {
  const { app, chart } = testApp();
  for (const name of ['Viewer', 'viewer']) addObject(chart, 'rbac.authorization.k8s.io/v1', 'ClusterRole', name);
  expect(findingIds(app)).toEqual(['file-collision']);
});

describe('a plain App', () => {
  afterEach(() => jest.restoreAllMocks());

  test('runs the rules once in a synth, however many charts it has', () => {
    const app = plainApp();
    const { entrypoint } = platformIn(app);
    for (const name of ['a', 'b', 'c']) entrypoint(new Chart(app, name), name);
    const check = jest.spyOn(RULES[0], 'check');
    app.synth();
    const callsInOneSynth = check.mock.calls.length;
    check.mockClear();
    findingIds(app);
    expect(callsInOneSynth).toBeGreaterThan(0);
    expect(check).toHaveBeenCalledTimes(callsInOneSynth);
  });

  test('checks what a chart adds as it is written', () => {
    const app = plainApp();
    const { chart, entrypoint } = platformIn(app);
    entrypoint(chart, 'a');
    class Late extends Chart {
      public override toJson() {
        entrypoint(this, 'b', 'a.example.com');
        return super.toJson();
      }
    }
    new Late(app, 'late');
    expect(errorOf(() => app.synth())).toContain('(duplicate-host)');
  });

  test('warns when one chart is synthesized', () => {
    const { chart } = platformIn(plainApp(), '1.30.1');
    expect(stderrOf(() => Testing.synth(chart))).toContain('(untested-version)');
  });
});

describe('another copy of the package', () => {
  function inAnotherCopy(action: (copy: typeof k8s) => void) {
    jest.isolateModules(() => action(jest.requireActual('../../../src/k8s')));
  }

  test('shares the settings, names and acknowledgements of an app', () => {
    const { app, chart } = meshedApp({ version: '1.30.1' });
    const object = addObject(chart, 'v1', 'ConfigMap', 'late', { namespace: 'production' });
    inAnotherCopy((copy) => {
      expect(copy.Findings).not.toBe(k8s.Findings);
      copy.Staging.assign(object, copy.Stage.APPS);
      copy.Findings.of(app).acknowledge('untested-version', 'ran on staging');
    });
    expect(findingIds(app)).toEqual([]);
    expect(synth(app).stageOf('ConfigMap', 'late')).toBe('apps');
  });

  test('does not load the rules on import', () => {
    jest.doMock('../../../src/checks/rules', () => {
      throw new Error('the rules were loaded');
    });
    try {
      inAnotherCopy((copy) => {
        const app = new copy.GitOpsApp({ delivery: copy.Delivery.flux({ path: 'a' }) });
        expect(() => copy.Findings.of(app).list()).toThrow('the rules were loaded');
      });
    } finally {
      jest.dontMock('../../../src/checks/rules');
    }
  });
});

test("a Flux stage allows time for a release, and watches a job's health, where the object really is", () => {
  const { app, chart } = testApp();
  const namespace = new k8s.HardenedNamespace(chart, 'tools').name;
  const release = new k8s.HardenedHelmRelease(chart, 'tool', {
    namespace,
    chart: 'tool',
    version: '1.0.0',
    repository: 'https://example.com',
  });
  k8s.Staging.assign(ApiObject.of(release), k8s.Stage.CONFIG);
  k8s.Staging.assign(addObject(chart, 'bigquery.cnrm.cloud.google.com/v1beta1', 'BigQueryJob', 'load', { namespace }), k8s.Stage.CONFIG);
  const { read } = synth(app);
  expect(read('controllers.yaml').spec.timeout).toBe('5m');
  expect(read('config.yaml').spec).toMatchObject({ timeout: '10m', healthCheckExprs: [{ kind: 'BigQueryJob' }] });
  expect(read('apps.yaml').spec.healthCheckExprs).toBeUndefined();
});

test.each([JsonPatch.replace('/spec/template/spec/volume/0', {}), JsonPatch.add('/spec/templates/spec', {})])(
  'a patch with a wrong path is reported once, with a remedy, however many constructs look at its object (%#)',
  (patch) => {
    const { app } = testApp();
    const { chart, mesh, entrypoint } = platformIn(app);
    const [db] = ['db', 'web'].map(
      (name) => new kplus.Deployment(chart, name, { metadata: { name, namespace: 'shop' }, containers: [{ image: 'example/a:1.0.0' }] }),
    );
    entrypoint(chart, 'front');
    new k8s.MeshedWorkload(chart, 'web-access', { mesh, namespace: 'shop', name: 'web' }).allowTo(k8s.Peer.service('shop', 'db'));
    ApiObject.of(db).addJsonPatch(patch);
    const findings = k8s.Findings.of(app).list();
    expect(findings.filter(({ severity }) => severity === k8s.Severity.ERROR)).toMatchObject([
      { id: 'unrenderable-object', path: 'base/db/Resource', message: expect.stringContaining('check that the path of each JsonPatch') },
    ]);
  },
);

describe('an Include', () => {
  const folder = scratch();
  fs.writeFileSync(`${folder}/map.yaml`, '{ apiVersion: v1, kind: ConfigMap, metadata: { name: map, namespace: default } }');
  fs.writeFileSync(`${folder}/namespace.yaml`, '{ apiVersion: v1, kind: Namespace, metadata: { name: shop } }');
  fs.symlinkSync('map.yaml', `${folder}/link.yaml`);

  test.each([
    ['a folder', '.', ['empty-include']],
    ['a link', 'link.yaml', ['empty-include']],
    ['a file', 'map.yaml', []],
  ])('of %s', (_, file, ids) => {
    const { app, chart } = testApp();
    new Include(chart, 'yaml', { url: `${folder}/${file}` });
    expect(findingIds(app)).toEqual(ids);
  });

  test('may be emptied by the program, beside another', () => {
    const { app, chart } = testApp();
    const [dropped] = ['namespace', 'map'].map((name) => new Include(chart, name, { url: `${folder}/${name}.yaml` }));
    dropped.node.tryRemoveChild(dropped.apiObjects[0].node.id);
    expect(findingIds(app)).toEqual([]);
  });
});
