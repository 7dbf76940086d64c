import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { COOKBOOK, imageOf, NOTHING_LOST } from './fixture';
import { stderrOf } from '../../helpers';
import { CHARTS, describeLive, ref } from '../../lab';
import { FLUX, FLUX_TIMEOUT, FluxApp, useFluxLab } from '../../lab/flux';
import { nameOf } from '../../lab/flux/objects';
import { writtenTo } from '../../lab/repository';
import { evaluate, samplesIn } from '../../samples';

jest.setTimeout(FLUX_TIMEOUT);

const README = samplesIn('README.md').find(({ language }) => language === 'ts')!.code;
const ISTIO = /IstioFoundation.*version: '(.*?)'/.exec(README)![1];

/** What a later commit changes in the README's program. */
interface Edits {
  readonly image?: string;
  readonly flux?: string;
  readonly mesh?: Partial<k8s.IstioFoundationProps>;
  /** Adds to the app, and returns more props for the entrypoint. */
  readonly entrypoint?: (mesh: k8s.IstioFoundation, chart: Chart) => Partial<k8s.AlbMeshedHttpEntrypointProps> | void;
}

// Each test goes on from the one before.
describeLive("the README's platform under Flux", [...FLUX, CHARTS[`istio-${ISTIO}`]], () => {
  const flux = useFluxLab();
  let app: FluxApp;
  let edits: Edits = {};
  beforeAll(async () => {
    await flux.addIstio(ISTIO);
    app = await flux.app('keelson');
  });

  /** Runs the README's own text, pointed at the lab, and waits until Flux has applied its output. */
  async function deploy(more: Edits = {}): Promise<string> {
    edits = { ...edits, ...more };
    const outdir = flux.scratch();
    const code = README.replace(/delivery: k8s.Delivery.flux\(.*?\)/, '...appProps')
      .replace(`version: '${ISTIO}'`, '$&, ...meshProps')
      .replace(/(?<=image: ').*?(?=')/, (image) => edits.image ?? image)
      .replace('mesh, host:', '...entrypointProps?.(mesh, chart), $&');
    const appProps = { outdir, delivery: app.delivery({ version: edits.flux }) };
    const stderr = stderrOf(() =>
      evaluate(code, { appProps, meshProps: { repository: flux.repository, ...edits.mesh }, entrypointProps: edits.entrypoint }),
    );
    expect(stderr).not.toContain('warning');
    await app.commitOutput(outdir);
    expect(await app.settle()).toEqual({});
    return outdir;
  }

  async function revisions(): Promise<number[]> {
    return (await app.releases()).map(({ status }) => status.history[0].version);
  }

  test('converges from empty in one commit, with each release installed at the first attempt', async () => {
    const written = writtenTo(await deploy()).filter(({ kind }) => kind !== 'Kustomization');
    const { names } = await app.snapshot();
    expect(names).toEqual(expect.arrayContaining([...written.map(nameOf), 'Deployment istio-system/istiod']));
    expect(await revisions()).toEqual([1, 1, 1, 1]);
    expect((await flux.api.get(ref('apps/v1', 'Deployment', 'api', 'production'))).status.readyReplicas).toBe(2);
  });

  test('an image bump reaches apps, and touches nothing else', async () => {
    const before = await app.snapshot();
    await deploy({ image: 'example/api:1.4.3' });
    expect(await imageOf(flux, 'production', 'api')).toBe('example/api:1.4.3');
    expect(await before.losses()).toEqual(NOTHING_LOST);
    expect(await revisions()).toEqual([1, 1, 1, 1]);
  });

  test('naming a newer Flux upgrades no release', async () => {
    const before = await app.snapshot();
    await deploy({ flux: '2.9' });
    expect((await app.releases()).map(({ spec }) => spec.upgrade.strategy.name)).toEqual(Array(4).fill('RetryOnFailure'));
    expect(await before.losses()).toEqual(NOTHING_LOST);
    expect(await revisions()).toEqual([1, 1, 1, 1]);
  });

  test('base is handed over to another name', async () => {
    const before = await app.snapshot();
    await deploy({ entrypoint: (mesh) => COOKBOOK.keepObjects(mesh.baseRelease) });
    await deploy({ mesh: { baseReleaseName: 'crds' } });
    await deploy({ entrypoint: undefined });
    const deleted = [
      'HelmChart istio-system/istio-system-istio-base',
      'HelmRelease istio-system/istio-base',
      'HelmRepository istio-system/istio-base',
    ];
    expect(await before.losses()).toEqual({ deleted, replaced: [] });
  });

  test('a gateway is renamed by running the new one beside it', async () => {
    const principals = ['istio-ingress/sa/istio-ingressgateway', 'istio-ingress-edge/sa/edge'];
    const authorizationPolicy = { extraPrincipals: principals.map((principal) => `cluster.local/ns/${principal}`) };
    const addEdge = (mesh: k8s.IstioFoundation) => mesh.addIngressGateway('edge', { releaseName: 'edge', namespace: 'istio-ingress-edge' });
    const before = await app.snapshot();

    await deploy({ entrypoint: (mesh) => addEdge(mesh) && { authorizationPolicy } });
    expect(await before.losses()).toEqual(NOTHING_LOST);
    await deploy({ entrypoint: (mesh) => ({ gateway: addEdge(mesh), authorizationPolicy }) });
    expect(await before.losses()).toEqual({ deleted: ['Ingress istio-ingress/production.api-entry'], replaced: [] });
    await deploy({ entrypoint: (mesh) => ({ gateway: addEdge(mesh) }), mesh: { ...edits.mesh, ingressGateway: { enabled: false } } });

    const { deleted, replaced } = await before.losses();
    expect(deleted).toContain('Deployment istio-ingress/istio-ingressgateway');
    expect([...deleted.filter((name) => !name.includes(' istio-ingress/')), ...replaced]).toEqual([]);
    const [ingress] = await flux.api.list('networking.k8s.io/v1', 'Ingress');
    const backend = ref('v1', 'Service', ingress.spec.rules[0].http.paths[0].backend.service.name, ingress.metadata.namespace);
    expect(nameOf(await flux.api.get(backend))).toBe('Service istio-ingress-edge/edge');
  });
});
