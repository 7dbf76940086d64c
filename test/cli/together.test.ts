// Several apps on one cluster, under check, explain and graph.
import * as fs from 'fs';
import * as path from 'path';
import * as kplus from 'cdk8s-plus-28';
import { bootstrapOf, PUBLIC, Repository, run, serve } from './clusters';
import { check, fileOf, ingressTo, reportOn, SERVICE, streamOf } from './run';
import { explainCommand } from '../../src/cli/explain';
import { graphCommand } from '../../src/cli/graph';
import { KeelsonValidation } from '../../src/cli/plugin';
import * as k8s from '../../src/k8s';
import * as programs from '../../src/sources/render/programs';
import { addObject, errorOf, readTree, scratch } from '../helpers';

const base = new Repository();
beforeAll(() => {
  base.platform('production', { teams: { reviews: {}, search: {} } });
  base.platform('staging', { teams: { reviews: {} } });
  base.team('production', 'reviews');
  base.team('production', 'search');
  base.team('staging', 'reviews');
});
afterEach(() => jest.restoreAllMocks());

const findings = (...args: string[]) => [...new Set(reportOn(...args).findings.map(({ id, status }: any) => `${id} ${status}`))].sort();
const appsByUnit = (root: string, ...args: string[]) =>
  Object.fromEntries(
    reportOn(...args).units.map(({ name, apps = [] }: any) => [path.relative(root, name), apps.map((app: any) => app.path)]),
  );
const PRODUCTION = ['clusters/production/platform', 'teams/production/reviews', 'teams/production/search'];
const STAGING = ['clusters/staging/platform', 'teams/staging/reviews'];
const BROKEN = streamOf([SERVICE, ingressTo('web', 81)]);

describe('which clusters are found', () => {
  test('in a repository', () => {
    expect(appsByUnit(base.root, base.root)).toEqual({ 'clusters/production': PRODUCTION, 'clusters/staging': STAGING });
    expect(check(base.root)).toEqual({ code: 0, output: expect.stringContaining(`(a cluster of ${STAGING.join(', ')}, `) });
    expect(findings(base.root)).toEqual([]);
  });

  test('in folders that lie anywhere, by their paths', () => {
    const out = scratch();
    const places = { a: STAGING[0], 'a/nested': PRODUCTION[1], b: PRODUCTION[0], c: STAGING[1] };
    for (const [to, from] of Object.entries(places)) fs.cpSync(base.at(from), path.join(out, to), { recursive: true });
    const expected = { a: STAGING, b: PRODUCTION.slice(0, 2) };
    expect(appsByUnit(out, out)).toEqual(expected);
    expect(appsByUnit(out, ...['c', 'b', 'a'].map((folder) => path.join(out, folder)))).toEqual(expected);
    expect(Object.keys(appsByUnit(out, out, '--unit', 'production'))).toEqual(['b']);
  });

  test('two copies of a repository stay apart', () => {
    expect(reportOn(base.root, base.copy().root)).toMatchObject({ failed: false, units: { length: 4 } });
  });

  test('teams of two clusters stay apart although their folders are neighbours', () => {
    const repository = new Repository();
    for (const cluster of ['a', 'b']) {
      repository.platform(cluster, { teams: { reviews: { path: `teams/reviews-${cluster}` } } });
      repository.team(cluster, 'reviews', undefined, repository.at(`teams/reviews-${cluster}`));
    }
    expect(Object.values(appsByUnit(repository.root, repository.at('teams')))).toEqual([['teams/reviews-a'], ['teams/reviews-b']]);
  });

  test('--unit must be unambiguous', () => {
    expect(errorOf(() => check(base.root, '--unit', 'clusters'))).toContain('several units are called "clusters"');
    expect(errorOf(() => check(base.root, '--unit', 'prod'))).toContain('there is no unit "prod"');
  });

  test('a single app has no units, whatever plain manifests lie beside it', () => {
    const repository = new Repository();
    repository.platform('production');
    repository.write({ ...bootstrapOf('production'), 'elsewhere/web.yaml': BROKEN });
    expect(reportOn(repository.root).units).toBeUndefined();
    expect(findings(repository.root)).toContain('ingress-port error');
  });

  test('the cdk8s plugin judges each cluster', async () => {
    const manifests = Object.keys(readTree(base.root)).filter((file) => file.endsWith('.yaml'));
    const report = { addViolation: jest.fn(), submit: jest.fn() };
    await new KeelsonValidation().validate({ manifests: manifests.map((file) => base.at(file)), logger: { log: jest.fn() }, report });
    expect(report.submit).toHaveBeenCalledWith('success', { Checked: expect.stringContaining('2 units') });
  });
});

describe('what lies beside the apps', () => {
  const unitsOf = (id: string, repository: Repository, ...args: string[]) =>
    reportOn(repository.root, ...args)
      .findings.filter((finding: any) => finding.id === id)
      .flatMap(({ units }: any) => units.map((name: string) => path.relative(repository.root, name)));

  test.each([
    ['with a bootstrap', { ...bootstrapOf('production'), ...bootstrapOf('staging') }],
    ['without one', {}],
  ])("hand-written files belong to their folder's cluster, %s", (_, bootstrap) => {
    const repository = base.copy();
    repository.write({
      ...bootstrap,
      'clusters/staging/extra/web.yaml': BROKEN,
      'clusters/production/extra/web.yaml': streamOf([SERVICE]),
      'clusters/production/extra/kustomization.yaml': 'resources: [web.yaml]',
      'samples/kustomization.yaml': 'resources: [web.yaml]',
      'samples/web.yaml': streamOf([SERVICE]),
    });
    const expected = { 'clusters/production': PRODUCTION, 'clusters/staging': STAGING, samples: [] };
    expect(appsByUnit(repository.root, repository.root)).toEqual(expected);
    expect(unitsOf('ingress-port', repository)).toEqual(['clusters/staging']);
    expect(unitsOf('duplicate-object', repository)).toEqual([]);
    expect(reportOn(repository.root).notes).toEqual([]);
  });

  test("a hand-written copy of a team's object is a duplicate", () => {
    const repository = base.copy();
    const copy = { ...SERVICE, metadata: { name: 'web', namespace: 'reviews' } };
    repository.write({ ...bootstrapOf('production'), 'clusters/production/web.yaml': streamOf([copy]) });
    expect(unitsOf('duplicate-object', repository)).toEqual(['clusters/production']);
  });

  test('a folder that a stage applies belongs to the cluster', () => {
    const repository = base.copy();
    const spec = { interval: '1m', prune: true, path: './legacy', sourceRef: { kind: 'GitRepository', name: 'flux-system' } };
    const add = (chart: any) =>
      addObject(chart, 'kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'legacy', { namespace: 'flux-system', spec });
    repository.platform('staging', { teams: { reviews: {} }, add });
    repository.write({ 'legacy/web.yaml': BROKEN });
    expect(unitsOf('ingress-port', repository)).toEqual(['clusters/staging']);
  });

  test("kustomize builds a patched flux-system, and none of Keelson's folders", () => {
    const repository = base.copy();
    const kustomization = 'resources: [gotk-sync.yaml]\nlabels: [{ pairs: { a: b } }]';
    repository.write({ ...bootstrapOf('production'), 'clusters/production/flux-system/kustomization.yaml': kustomization });
    const built: string[] = [];
    jest.spyOn(programs, 'findProgram').mockReturnValue('kustomize');
    jest.spyOn(programs, 'run').mockImplementation(({ scratch: folder }) => {
      built.push(fs.readFileSync(path.join(folder, 'kustomization.yaml'), 'utf8'));
      return { failure: 'it failed' };
    });
    expect(appsByUnit(repository.root, repository.root)['clusters/production']).toEqual(PRODUCTION);
    expect(built.length).toBeGreaterThan(0);
    for (const wrapper of built) expect([wrapper.includes('flux-system'), wrapper.includes('platform')]).toEqual([true, false]);
  });

  test('a named file is taken with every cluster', () => {
    expect(unitsOf('ingress-port', base, fileOf(BROKEN))).toEqual(['clusters/production', 'clusters/staging']);
  });

  test('a part of an app makes only its own cluster partial', () => {
    const { units, notes } = reportOn(base.root, '--exclude', 'teams/staging/reviews/apps/reviews/service_web.yaml');
    expect(units.map(({ rendered }: any) => rendered)).toEqual([true, false]);
    expect(notes).toEqual([expect.stringContaining(`only part of ${base.at(STAGING[1])} was read`)]);
  });

  describe('a cloud assembly', () => {
    const assemblyFor = (...clusters: string[]) => {
      const sync = (ClusterName: string) => ({
        Type: 'Custom::KeelsonKubernetesSecret',
        Properties: { ClusterName, Namespace: 'search', Name: 'db' },
      });
      const assembly = new Repository();
      const stack = { type: 'aws:cloudformation:stack', properties: { templateFile: 'S.template.json' } };
      assembly.write({
        'manifest.json': JSON.stringify({ version: '40.0.0', artifacts: { S: stack } }),
        'S.template.json': JSON.stringify({ Resources: Object.fromEntries(clusters.map((name) => [name, sync(name)])) }),
      });
      return assembly.root;
    };
    const aboutStacks = (...args: string[]) =>
      reportOn(base.root, ...args).findings.flatMap(({ construct, units }: any) =>
        construct ? [`${construct} ${path.basename(units[0])}`] : [],
      );

    test('goes to the units that are called as its clusters are', () => {
      // Only production has the namespace that the stacks write to.
      const both = assemblyFor('production', 'staging');
      expect(new Set(aboutStacks(both))).toEqual(new Set(['S/staging staging']));
      expect(reportOn(base.root, both).assembly.cluster).toBe('production and staging');
      expect(reportOn(base.root, assemblyFor('staging')).notes).toEqual([expect.stringContaining('production was checked without')]);
    });

    test('needs --unit where the names do not tell', () => {
      expect(errorOf(() => check(base.root, assemblyFor('eks1')))).toContain('check one at a time, with --unit');
      expect(new Set(aboutStacks(assemblyFor('eks1', 'eks2'), '--unit=staging', '--cluster=eks2'))).toEqual(new Set(['S/eks2 staging']));
    });
  });
});

test('apps that deploy on their own are found to expose a host, take a host, break a group and share a name', () => {
  const repository = new Repository();
  repository.platform('production');
  repository.neighbour('production', 'search', 'search', { host: '*.production.example.com', ...PUBLIC });
  const alb = { ...PUBLIC.alb, inboundCidrs: ['192.0.2.0/24'] };
  repository.neighbour('production', 'loyalty', 'loyalty', { host: 'shop.production.example.com', ...PUBLIC, alb });
  repository.neighbour('production', 'reviews', undefined, { host: 'reviews.example.internal' });
  const ids = ['alb-group-inherits', 'duplicate-app-name', 'duplicate-host', 'wildcard-exposes-host'];
  expect(findings(repository.root)).toEqual(ids.map((id) => `${id} error`));
  expect(reportOn(repository.root).findings.filter(({ id }: any) => id === 'duplicate-app-name')).toHaveLength(1);
});

describe('a team and its platform', () => {
  test.each([false, true])('are clean together and apart, with a team that routes nothing; Argo CD: %s', (isArgoCd) => {
    const repository = new Repository();
    const platform = repository.platform('production', { teams: { reviews: {}, idle: {} }, isArgoCd });
    const team = repository.team('production', 'reviews');
    repository.team('production', 'idle', () => undefined);
    expect([repository.root, platform, team].flatMap((folder) => findings(folder))).toEqual([]);
  });

  test("a link into a team's namespace is unknown without its folder, and judged with it", () => {
    const repository = base.copy();
    const ingress = { ...ingressTo('absent', 80), metadata: { name: 'web', namespace: 'reviews' } };
    repository.write({ 'clusters/staging/ingress.yaml': streamOf([ingress]) });
    expect(findings(repository.at('clusters/staging'))).toContain('ingress-service unknown');
    expect(findings(repository.root)).toContain('ingress-service warning');
  });

  test.each<[string, Record<string, Partial<k8s.TeamProps>>, string[]]>([
    ['gives one more host', { reviews: { hosts: ['reviews.staging.example.com', 'a.example.com'] } }, []],
    ['gives one more namespace', { reviews: { namespaces: ['reviews', 'other'] } }, []],
    ['gives one more kind', { reviews: { additionalKinds: [{ apiGroup: 'argoproj.io', kind: 'Rollout' }] } }, []],
    ['changes the namespace', { reviews: { namespaceOptions: { podSecurityVersion: 'v1.34' } } }, ['stale-team-file warning']],
    ['takes the host', { reviews: { hosts: ['a.example.com'] } }, ['stale-team-file warning', 'team-overreach error']],
    ['takes the namespace', { reviews: { namespaces: ['other'] } }, ['stale-team-file warning', 'team-overreach error']],
    ['moves the team', { reviews: { path: 'teams/staging/new' } }, ['team-without-grant warning']],
    ['removes the team', {}, ['team-without-grant warning']],
  ])('the platform %s', (_, teams, expected) => {
    const repository = base.copy();
    repository.platform('staging', { teams });
    const ofTeams = (findings(repository.root) as string[]).filter((finding) => finding.includes('team'));
    expect(ofTeams).toEqual(expected);
  });

  test("stages are compared within an app, and a team's come after the platform's", () => {
    const repository = new Repository();
    const settings = (chart: any, name: string, stage: k8s.Stage) =>
      k8s.Staging.assign(addObject(chart, 'v1', 'ConfigMap', name, { namespace: 'reviews' }), stage);
    const reader = (chart: any, name: string, stage: k8s.Stage) => {
      const envFrom = [kplus.Env.fromConfigMap(kplus.ConfigMap.fromConfigMapName(chart, `of-${name}`, name))];
      const metadata = { name: `reads-${name}`, namespace: 'reviews' };
      k8s.Staging.assign(new kplus.Deployment(chart, name, { metadata, containers: [{ image: 'example/a:1.0.0', envFrom }] }), stage);
    };
    const namespaceOptions = { podSecurity: k8s.PodSecurity.BASELINE };
    repository.platform('production', {
      teams: { reviews: { mesh: undefined, hosts: undefined, namespaceOptions } },
      add: (chart) => [settings(chart, 'platforms', k8s.Stage.POLICY), reader(chart, 'teams', k8s.Stage.POLICY)],
    });
    repository.team('production', 'reviews', (chart) => [
      settings(chart, 'teams', k8s.Stage.BASE),
      reader(chart, 'platforms', k8s.Stage.BASE),
    ]);
    const early = reportOn(repository.root).findings.filter(({ id }: any) => id === 'staged-too-early');
    expect(early).toMatchObject([{ object: { name: 'reads-teams' }, problem: expect.stringContaining('from a team, whose stages wait') }]);
  });
});

describe('explain and graph', () => {
  const explain = (...args: string[]) => run(explainCommand, ...args);

  test("a request goes from the platform's Ingress to the team's pods, in the only cluster that has the host", () => {
    const { code, output, notes } = explain('http://reviews.staging.example.com/', base.root);
    expect([code, notes]).toEqual([0, `note: read the unit ${base.at('clusters/staging')}; --unit picks another`]);
    expect(output).toMatch(
      /Ingress istio-ingress\/team.reviews.internal[^]*VirtualService reviews\/[^]*teams\/staging\/reviews\/apps\/reviews\/deployment/,
    );
  });

  test("without the team's folder that is unknown, and a team that routes nothing denies it", () => {
    const url = 'http://reviews.staging.example.com/';
    expect(explain(url, base.at('clusters')).output).toMatch(/^unknown: .* teams\/staging\/reviews/m);
    const repository = base.copy();
    repository.team('staging', 'reviews', () => undefined);
    expect(explain(url, repository.root).output).toMatch(/^denied: /m);
  });

  test('a call from one team to another is denied until the other admits it', () => {
    const call = ['--from', 'search/web', 'http://web.reviews:8080/'];
    expect(explain(...call, base.root).output).toMatch(/^denied: GET \/ from cluster.local\/ns\/search/m);
    const repository = base.copy();
    repository.team('production', 'reviews', (chart, app) => {
      serve(chart, app.mesh, 'web', { host: app.hosts[0] });
      const spec = { rules: [{ from: [{ source: { namespaces: ['search'] } }] }] };
      addObject(chart, 'security.istio.io/v1', 'AuthorizationPolicy', 'from-search', { spec });
    });
    expect(explain(...call, repository.root).code).toBe(0);
  });

  test('where several clusters fit, --unit is needed', () => {
    const call = ['--from', 'reviews/web', 'http://shop.shop:8080/', base.root];
    expect(errorOf(() => explain(...call))).toContain('these are 2 units');
    expect(explain(...call, '--unit', 'staging').output).toContain('teams/staging/reviews');
    expect(errorOf(() => run(graphCommand, base.root))).toContain('these are 2 units');
    const { output } = run(graphCommand, base.root, '--unit', 'production');
    expect([output.includes('Service<br>search/web'), output.includes('staging')]).toEqual([true, false]);
  });
});

describe("two clusters that give out one team's folder", () => {
  const teams = { reviews: { path: 'teams/reviews' } };
  const shared = (...paths: string[]) => reportOn(...paths).findings.filter(({ id }: any) => id === 'shared-team-folder');
  const repository = new Repository();
  beforeAll(() => ['production', 'staging'].forEach((cluster) => repository.platform(cluster, { teams })));

  test('are each warned, in a repository', () => {
    expect(shared(repository.root).map(({ status }: any) => status)).toEqual(['warning', 'warning']);
    const problem = 'has the folder teams/reviews, which the platform at clusters/production/platform gives out too';
    expect(shared(repository.root, '--unit', 'staging')).toMatchObject([{ problem, object: { kind: 'Team', name: 'reviews' } }]);
  });

  test('may yet go to different repositories, until they are published', () => {
    const out = scratch();
    for (const cluster of ['production', 'staging']) repository.platform(cluster, { teams, outdir: path.join(out, cluster) });
    expect(shared(out).map(({ status }: any) => status)).toEqual(['unknown', 'unknown']);
  });

  test('are fine in different repositories', () => {
    const other = new Repository();
    other.platform('staging', { teams });
    expect(shared(repository.at('clusters/production'), other.root)).toEqual([]);
  });
});

describe('a finding that two environments have', () => {
  const repository = new Repository();
  const pod = (image: string) => ({ containers: [{ name: 'job', image }] });
  beforeAll(() => {
    for (const cluster of ['production', 'staging']) {
      const add = (chart: any) => {
        addObject(chart, 'v1', 'Pod', 'same', { namespace: 'shop', spec: pod('example/job') });
        addObject(chart, 'v1', 'Pod', 'unlike', { namespace: 'shop', spec: pod(`example/${cluster}`) });
      };
      repository.platform(cluster, { add });
      const own = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'own', namespace: 'shop' }, spec: pod('example/job') };
      repository.write({ [`clusters/${cluster}/own.yaml`]: streamOf([own]) });
    }
  });

  test('is read once, with both names, unless it differs or its files are written by hand', () => {
    const { output } = check(repository.root);
    const told = output
      .replaceAll(`${repository.root}/clusters/`, '')
      .matchAll(/Pod shop\/(\w+) .*mutable-image-tag.*\n.*\n.*\n {2}in: (.*)/g);
    expect(Array.from(told, ([, name, units]) => `${name}: ${units}`).sort()).toEqual([
      'own: production',
      'own: staging',
      'same: production, staging',
      'unlike: production',
      'unlike: staging',
    ]);
    expect(output).toContain(` ${output.match(/: warning: /g)!.length} warnings, `);
  });

  test('stays one for each file in JSON', () => {
    const found = reportOn(repository.root).findings.filter(({ id, object }: any) => id === 'mutable-image-tag' && object.name === 'same');
    expect(found.map(({ units }: any) => units)).toEqual([[repository.at('clusters/production')], [repository.at('clusters/staging')]]);
  });
});
