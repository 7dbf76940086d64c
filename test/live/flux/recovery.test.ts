import * as k8s from 'cdk8s-keelson/k8s';
import { expectDocumented } from './documented';
import { addDeployment, addNamespace, addRelease, imageOf, NOTHING_LOST, refuseDeployments, SERVER_CHART } from './fixture';
import { describeLive, ref } from '../../lab';
import { Build, FLUX, FLUX_TIMEOUT, FluxApp, helmRelease, readyOf, useFluxLab } from '../../lab/flux';
import { conditionOf } from '../../lab/flux/objects';

jest.setTimeout(FLUX_TIMEOUT);

describeLive('failures under Flux', FLUX, () => {
  const flux = useFluxLab();
  beforeAll(async () => {
    await flux.addChart('server', SERVER_CHART);
    await flux.addChart('login', {
      'templates/secret.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: { name: seen }\ndata: { auth: {{ toJson .Values.auth | b64enc }} }',
    });
  });

  const releaseIn = (namespace: string) => flux.api.find(helmRelease(namespace, 'main'));

  describe("while admission refuses a release's Deployment", () => {
    const releaseAndWeb =
      (namespace: string, image = 'example/server:1.0.0'): Build =>
      (chart) => {
        addRelease(flux, chart, namespace, { values: { image } });
        addDeployment(chart, namespace, 'example/web:1.0.0');
      };

    test.concurrent('output for 2.7 outlasts the four attempts of 2.6, and recovers by itself', async () => {
      const app = await flux.app('outlasts', { version: '2.7' });
      const admit = await refuseDeployments(flux, app.name);
      await app.commit(releaseAndWeb(app.name));
      await flux.waitUntil('five attempts have failed', async () => (await releaseIn(app.name))?.status?.failures >= 5);
      expectDocumented((await app.settle()).stuck!.message);

      await admit();
      await app.converge();
      expect(await imageOf(flux, app.name, 'web')).toBe('example/web:1.0.0');
    });

    test.concurrent('an upgrade recovers too', async () => {
      const app = await flux.app('upgrades', { version: '2.7' });
      await app.deploy(releaseAndWeb(app.name));
      const before = await app.snapshot();
      const admit = await refuseDeployments(flux, app.name);
      await app.commit(releaseAndWeb(app.name, 'example/server:2.0.0'));
      expect((await app.settle()).stuck).toMatchObject({ stage: 'controllers', message: expect.stringContaining('not now') });

      await admit();
      await app.converge();
      expect(await imageOf(flux, app.name, 'server')).toBe('example/server:2.0.0');
      expect(await before.losses()).toEqual(NOTHING_LOST);
    });

    test.concurrent('output for 2.6 stalls and holds up the later stages, until it is reset', async () => {
      const app = await flux.app('stalls');
      const admit = await refuseDeployments(flux, app.name);
      await app.commit(releaseAndWeb(app.name));
      const stalled = await flux.waitUntil('the release stalls', async () => conditionOf(await releaseIn(app.name), 'Stalled'));
      expectDocumented(stalled.message);

      await admit();
      const failed = await flux.waitUntil('the stage fails', async () => {
        const ready = readyOf(await app.stage('controllers'));
        return ready?.reason === 'HealthCheckFailed' ? ready : undefined;
      });
      expectDocumented(failed.message);
      expectDocumented(readyOf(await app.stage('apps'))!.message);
      expect(await imageOf(flux, app.name, 'web')).toBeUndefined();

      // What `flux reconcile helmrelease --reset` writes.
      const annotations = { 'reconcile.fluxcd.io/requestedAt': 'now', 'reconcile.fluxcd.io/resetAt': 'now' };
      await flux.api.patch(helmRelease(app.name, 'main'), { metadata: { annotations } });
      await app.converge();
    });

    test.concurrent('a commit that names the newer Flux revives a stalled release', async () => {
      const app = await flux.app('revived');
      const admit = await refuseDeployments(flux, app.name);
      await app.commit(releaseAndWeb(app.name));
      await flux.waitUntil('the release stalls', async () => conditionOf(await releaseIn(app.name), 'Stalled'));
      await admit();
      await app.commit(releaseAndWeb(app.name), { delivery: app.delivery({ version: '2.9' }) });
      await app.converge();
      expect(await imageOf(flux, app.name, 'web')).toBe('example/web:1.0.0');
    });
  });

  describe('a fix does not wait for the health check of the mistake', () => {
    /** The check would time out in five minutes or more. Flux records an event if it is cancelled. */
    async function expectFixedByCancelling(app: FluxApp, stage: string, fix: Build): Promise<void> {
      await app.commit(fix);
      await app.converge();
      const events = await flux.api.list('v1', 'Event', { namespace: 'flux-system' });
      const said = events.filter(({ involvedObject }) => involvedObject.name === `${app.name}-${stage}`).map(({ message }) => message);
      expect(said).toContainEqual(expect.stringContaining('Health checks canceled'));
      expect(said).not.toContainEqual(expect.stringContaining('timeout waiting'));
    }

    test.concurrent("a typo in a chart's version", async () => {
      const app = await flux.app('typo');
      await app.commit((chart) => addRelease(flux, chart, app.name, { version: '1.0.9' }));
      expect((await app.settle()).stuck).toMatchObject({ stage: 'controllers', message: expect.stringContaining('1.0.9') });
      expectDocumented(readyOf(await releaseIn(app.name))!.message);
      expectDocumented(readyOf(await app.stage('controllers'))!.message);
      await expectFixedByCancelling(app, 'controllers', (chart) => addRelease(flux, chart, app.name));
    });

    test.concurrent('a Deployment that is never ready', async () => {
      const app = await flux.app('web');
      const web =
        (image: string): Build =>
        (chart) => {
          addNamespace(chart, app.name);
          addDeployment(chart, app.name, image);
        };
      await app.commit(web('example/unready:1.0.0'));
      expect((await app.settle()).stuck).toMatchObject({ stage: 'apps', reason: 'Unhealthy' });
      await expectFixedByCancelling(app, 'apps', web('example/web:1.0.0'));
    });

    test.concurrent.each(['2.6', '2.9'])("a release's Deployment that is never ready, with output for %s", async (version) => {
      const app = await flux.app(`pods-${version.replace('.', '-')}`, { version });
      await app.commit((chart) => addRelease(flux, chart, app.name, { values: { image: 'example/unready:1.0.0' } }));
      expect((await app.settle()).stuck).toMatchObject({ stage: 'controllers', reason: 'Unhealthy' });
      expectDocumented(readyOf(await releaseIn(app.name))!.message);
      await expectFixedByCancelling(app, 'controllers', (chart) => addRelease(flux, chart, app.name));

      const events = await flux.api.list('v1', 'Event', { namespace: app.name });
      expect(events.map(({ reason }) => reason)).toContain('HealthCheckCanceled');
    });
  });

  describe('a value from a Secret', () => {
    async function commitReading(name: string, version: string, values: Record<string, string>) {
      const app = await flux.app(name, { version });
      await flux.api.apply(ref('v1', 'Namespace', name));
      await flux.api.create({ ...ref('v1', 'Secret', 'login', name), stringData: values });
      const valuesFrom = Object.keys(values).map((key) => ({ secretName: 'login', key, targetPath: `auth.${key.replace('.', '\\.')}` }));
      const { stderr } = await app.commit((chart) => addRelease(flux, chart, name, { chart: 'login', valuesFrom }));
      const { stuck } = await app.settle();
      const seen = await flux.api.find(ref('v1', 'Secret', 'seen', name));
      await app.suspend();
      return { stderr, stuck, arrived: seen && JSON.parse(Buffer.from(seen.data.auth, 'base64').toString()) };
    }

    test.concurrent('arrives as it is with output for 2.9', async () => {
      const values = {
        password: 'ab\\cd',
        comma: 'ab,cd=e',
        list: '{a,b}',
        quoted: '"ab"',
        number: '12',
        lines: 'a\nb\n',
        'key.json': '{"a":1}',
      };
      const { stderr, arrived } = await commitReading('literal', '2.9', values);
      expect(arrived).toEqual(values);
      expect(stderr).not.toContain('warning');
    });

    test.concurrent('loses a backslash with output for 2.8, as synth warns', async () => {
      const { stderr, arrived } = await commitReading('backslash', '2.8', { password: 'ab\\cd', number: '12' });
      expect(arrived).toEqual({ password: 'abcd', number: 12 });
      expect(stderr).toContain('(flux-value-not-literal)');
    });

    test.concurrent('fails on a comma with output for 2.8, and shows what follows it', async () => {
      const { stuck } = await commitReading('comma', '2.8', { password: 'ab,cd' });
      expect(stuck).toMatchObject({ stage: 'controllers', message: expect.stringContaining('"cd"') });
      expectDocumented(stuck!.message);
    });
  });

  test.concurrent.each<[string, Partial<k8s.HardenedHelmReleaseProps>, string]>([
    ['another host', { repository: 'https://127.0.0.1:1' }, 'HelmRepository default/main names https://127.0.0.1:1'],
    ["a cloud's credentials", { registryIdentity: k8s.RegistryIdentity.AWS }, 'would ask aws for credentials'],
  ])('the lab refuses a commit that names %s', async (title, props, message) => {
    const app = await flux.app(title.replace(/\W+/g, '-'));
    const { revision } = app;
    const source = { chart: 'server', version: '1.0.0', repository: flux.registry, namespace: 'default' };
    await expect(app.commit((chart) => new k8s.HardenedHelmRelease(chart, 'main', { ...source, ...props }))).rejects.toThrow(message);
    expect(app.revision).toBe(revision);
  });
});
