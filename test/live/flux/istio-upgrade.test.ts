import { imageOf } from './fixture';
import { upgradeSteps } from '../../k8s/mesh/upgrade-steps';
import { CHARTS, describeLive } from '../../lab';
import { FLUX, FLUX_TIMEOUT, useFluxLab } from '../../lab/flux';

const FROM = { revision: 'default', version: '1.29.6' };
const TO = { revision: '1-30', version: '1.30.3' };

describeLive(
  'the cookbook on upgrading Istio, under Flux',
  [...FLUX, ...[FROM, TO].map(({ version }) => CHARTS[`istio-${version}`])],
  () => {
    const flux = useFluxLab();

    test(
      'each commit converges, and only the one that drops the old control plane deletes anything',
      async () => {
        for (const { version } of [FROM, TO]) await flux.addIstio(version);
        const app = await flux.app('keelson');
        const [first, ...later] = upgradeSteps(FROM, TO, { repository: flux.repository });
        await app.deploy(first.build);

        for (const { name, build } of later) {
          const before = await app.snapshot();
          await app.deploy(build);
          const { deleted, replaced } = await before.losses();
          const isDropping = name === 'drop the old control plane';
          expect([name, replaced]).toEqual([name, []]);
          expect([name, deleted]).toEqual([name, isDropping ? expect.arrayContaining(['Deployment istio-system/istiod']) : []]);
          expect(deleted.filter((object) => /1-30|^CustomResourceDefinition|gateway(?!-controller)|cni/.test(object))).toEqual([]);
        }

        expect(await imageOf(flux, 'istio-system', 'istiod-1-30')).toContain(TO.version);
        const versions = (await app.releases()).map(({ status }) => status.history[0].chartVersion);
        expect(versions).toEqual(Array(5).fill(TO.version));
      },
      2 * FLUX_TIMEOUT,
    );
  },
);
