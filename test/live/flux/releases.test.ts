import * as k8s from 'cdk8s-keelson/k8s';
import { addRelease, COOKBOOK, imageOf, NOTHING_LOST, refuseDeployments, SERVER_CHART, STORE_CHART } from './fixture';
import { describeLive, ref, run } from '../../lab';
import { writeChart } from '../../lab/chart-server';
import { Build, FLUX, FLUX_TIMEOUT, FluxApp, helmRelease, UidSnapshot, useFluxLab } from '../../lab/flux';
import { conditionOf, SOURCE_API } from '../../lab/flux/objects';

jest.setTimeout(FLUX_TIMEOUT);

const { keepObjects, keepRelease } = COOKBOOK;
const VERSIONS = ['2.6', '2.9'];

describeLive('the cookbook on adopting and renaming a release, under Flux', FLUX, () => {
  const flux = useFluxLab();
  beforeAll(async () => {
    for (const name of ['store', 'successor']) await flux.addChart(name, STORE_CHART);
  });

  const newApp = (name: string, version = '2.6') => flux.app(`${name}-${version.replace('.', '-')}`, { version });

  function store(app: FluxApp, props: Partial<k8s.HardenedHelmReleaseProps> = {}, keep?: typeof keepObjects): Build {
    return (chart) => {
      const release = addRelease(flux, chart, app.name, { chart: 'store', ...props });
      keep?.(release);
    };
  }

  const dataOf = ({ name }: FluxApp) => [`CustomResourceDefinition tables.${name}.example.com`, `PersistentVolumeClaim ${name}/data`];

  async function installed(app: FluxApp, build: Build): Promise<UidSnapshot> {
    await app.deploy(build);
    const snapshot = await app.snapshot();
    expect(snapshot.names).toEqual(expect.arrayContaining(dataOf(app)));
    return snapshot;
  }

  /** The names of Helm's records, which end in their revisions. */
  async function recordsOf({ name: namespace }: FluxApp): Promise<string[]> {
    const secrets = await flux.api.list('v1', 'Secret', { namespace, labels: { owner: 'helm' } });
    return secrets.map(({ metadata: { labels } }) => `${labels.name}.v${labels.version}`);
  }

  const hasRunDeleteHook = async ({ name }: FluxApp) => Boolean(await flux.api.find(ref('v1', 'ConfigMap', 'cleaned-up', name)));

  async function expectHandedOver(app: FluxApp, before: UidSnapshot): Promise<void> {
    const namespace = app.name;
    const deleted = [`HelmChart ${namespace}/${namespace}-main`, `HelmRelease ${namespace}/main`, `HelmRepository ${namespace}/main`];
    expect(await before.losses()).toEqual({ deleted, replaced: [] });
    expect(await hasRunDeleteHook(app)).toBe(false);
    expect((await recordsOf(app)).filter((record) => !record.startsWith('next.'))).toEqual([]);
    const charts = await flux.api.list(SOURCE_API, 'HelmChart', { namespace });
    expect(charts.map(({ metadata }) => metadata.name)).toEqual([`${namespace}-next`]);
    const { metadata } = await flux.api.get(ref('v1', 'PersistentVolumeClaim', 'data', namespace));
    expect(metadata.annotations['meta.helm.sh/release-name']).toBe('next');
    expect(metadata.annotations).not.toHaveProperty(['helm.sh/resource-policy']);
  }

  test.concurrent.each(VERSIONS)('a release that Helm installed is adopted, with output for %s', async (version) => {
    const app = await newApp('adopted', version);
    const folder = writeChart(flux.scratch(), 'store', STORE_CHART);
    run('helm', [
      'install',
      'store-0c1d',
      folder,
      `--namespace=${app.name}`,
      '--create-namespace',
      `--kubeconfig=${flux.cluster.kubeconfig}`,
    ]);
    const claim = await flux.api.get(ref('v1', 'PersistentVolumeClaim', 'data', app.name));

    await app.deploy(store(app, { releaseName: 'store-0c1d' }));
    expect(await recordsOf(app)).toEqual(['store-0c1d.v1', 'store-0c1d.v2']);
    expect((await flux.api.get(claim)).metadata.uid).toBe(claim.metadata.uid);
  });

  test.concurrent.each<[string, Partial<k8s.HardenedHelmReleaseProps>]>([
    ['stage', { stage: k8s.Stage.APPS }],
    ['chart', { chart: 'successor' }],
  ])('a new %s in one commit loses the data', async (name, props) => {
    const app = await newApp(`hasty-${name}`);
    const before = await installed(app, store(app));
    await app.deploy(store(app, props));
    const { deleted, replaced } = await before.losses();
    expect([...deleted, ...replaced]).toEqual(expect.arrayContaining(dataOf(app)));
    expect(await hasRunDeleteHook(app)).toBe(true);
  });

  test.concurrent.each(VERSIONS)(
    'a release moves to a later stage in three commits, and back in one, with output for %s',
    async (version) => {
      const app = await newApp('moved', version);
      const before = await installed(app, store(app));
      const later = { stage: k8s.Stage.APPS };
      const stageOfRelease = async () => (await app.releases())[0].metadata.labels['kustomize.toolkit.fluxcd.io/name'];

      for (const build of [store(app, {}, keepRelease), store(app, later, keepRelease), store(app, later)]) await app.deploy(build);
      expect(await stageOfRelease()).toBe(`${app.name}-apps`);
      await app.deploy(store(app));
      expect(await stageOfRelease()).toBe(`${app.name}-controllers`);
      expect(await before.losses()).toEqual(NOTHING_LOST);
      expect(await recordsOf(app)).toEqual(['main.v1']);
    },
  );

  test.concurrent.each(VERSIONS)('a release gets another chart in three commits, with output for %s', async (version) => {
    const app = await newApp('charted', version);
    const before = await installed(app, store(app));
    const next = { chart: 'successor' };
    for (const build of [store(app, {}, keepObjects), store(app, next, keepObjects), store(app, next)]) await app.deploy(build);
    expect((await app.releases())[0].status.history[0].chartName).toBe('successor');
    expect(await before.losses()).toEqual(NOTHING_LOST);
    expect(await hasRunDeleteHook(app)).toBe(false);
  });

  describe.each(VERSIONS)('a hand-over with output for %s', (version) => {
    const next = { releaseName: 'next' };

    test.concurrent('keeps every object, and leaves nothing of the old release', async () => {
      const app = await newApp('handed', version);
      const before = await installed(app, store(app));
      for (const build of [store(app, {}, keepObjects), store(app, next, keepObjects), store(app, next)]) await app.deploy(build);
      await expectHandedOver(app, before);
      expect(await flux.api.list('apps/v1', 'ReplicaSet', { namespace: app.name })).toHaveLength(1);
    });

    test.concurrent('loses nothing if the install fails, is reverted, and is then tried again', async () => {
      const app = await newApp('fumbled', version);
      const before = await installed(app, store(app));
      await app.deploy(store(app, {}, keepObjects));

      const admit = await refuseDeployments(flux, app.name);
      await app.commit(store(app, next, keepObjects));
      await flux.waitUntil('Flux has dealt with a failed install', async () => {
        const release = await flux.api.find(helmRelease(app.name, 'next'));
        return version === '2.6' ? conditionOf(release, 'Stalled') : release?.status?.failures >= 2;
      });
      await admit();

      for (const build of [store(app, {}, keepObjects), store(app, next, keepObjects), store(app, next)]) {
        await app.commit(build);
        await app.converge();
      }
      await expectHandedOver(app, before);
    });
  });

  test.concurrent('a chart comes from a registry', async () => {
    const app = await newApp('registry');
    await app.deploy(store(app, { repository: flux.registry }));
    expect(await imageOf(flux, app.name, 'server')).toBe('example/server:1.0.0');
  });

  test.concurrent('an edit to a chart in the repository is deployed without a new version', async () => {
    const app = await newApp('in-git');
    writeChart(`${app.checkout}/charts`, 'server', SERVER_CHART);
    await app.deploy((chart) => addRelease(flux, chart, app.name, { chartPath: 'charts/server' }));
    expect(await imageOf(flux, app.name, 'server')).toBe('example/server:1.0.0');
    await app.commitFiles({ 'charts/server/values.yaml': 'image: example/server:2.0.0' });
    await flux.waitUntil('the edit is deployed', async () => (await imageOf(flux, app.name, 'server')) === 'example/server:2.0.0');
  });
});
