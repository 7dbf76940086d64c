/**
 * The Flux lab: Flux's source, kustomize and helm controllers on a real control plane, with Git and chart servers on loopback.
 * The controllers run with the flags of the documented bootstrap.
 *
 *     describeLive('a change', FLUX, () => {
 *       const flux = useFluxLab();
 *
 *       test('keeps the claim', async () => {
 *         await flux.addChart('store', { 'templates/claim.yaml': CLAIM });
 *         const app = await flux.app('keeps', { version: '2.9' });
 *         await app.deploy((chart) => { ... repository: flux.repository ... });
 *         const before = await app.snapshot();
 *
 *         await app.commit((chart) => { ... });
 *         expect(await app.settle()).toEqual({});
 *         expect(await before.losses()).toEqual({ deleted: [], replaced: [] });
 *       }, FLUX_TIMEOUT);
 *     });
 *
 * Apps run side by side, also under `test.concurrent`. Each has a repository, a GitRepository and stages of its own name. They share
 * the cluster, so give each its own namespaces and cluster-scoped names. There can be one mesh.
 *
 * | `flux.`                     | Does |
 * | --------------------------- | ---- |
 * | `app(name, options)`        | Bootstraps an app. The options are those of `Delivery.flux`. |
 * | `addChart(name, files, v)`  | Serves a small chart from `flux.repository` and `flux.registry`. `addChartFolder` and `addIstio` serve real ones. |
 * | `api`, `cluster`            | The cluster, as in every other live test. |
 * | `waitUntil(what, probe)`    | Polls, with a limit that suits Flux. |
 *
 * | `app.`                      | Does |
 * | --------------------------- | ---- |
 * | `commit(build)`             | Synthesizes and commits, and returns the output folder and the warnings. `commitOutput` takes a folder, and `commitFiles` any files. |
 * | `settle()`                  | Waits until the last commit has converged, giving `{}`, or cannot, giving `{ stuck: { stage, reason, message } }`. |
 * | `converge()`                | Waits until it has converged, through any failure on the way. |
 * | `deploy(build)`             | `commit` and `settle`, and throws if a stage is stuck. |
 * | `snapshot()`                | The UIDs of what Flux and Helm have applied for the app, HelmCharts included. Its `losses()` later tells what was deleted or replaced. |
 * | `stage(name)`, `releases()` | Flux's own objects. `readyOf` gives the condition that `flux get` shows. |
 * | `suspend()`                 | Stops an app's stages and releases. Call it on one that is left stuck, which would keep the machine busy. |
 *
 * A commit that names a source other than the lab's is refused, so set `repository` on every construct.
 *
 * No container runs. A stand-in reports each pod ready, or a Job's pod finished, once the ConfigMaps, Secrets and claims that it needs
 * exist. An image with `unready` in its name never starts, and one with `failing` fails its Job. Another stand-in binds each claim, but
 * one of a class with `WaitForFirstConsumer` only when a pod uses it. A third marks every pod as injected, for the mesh's guards.
 */
import { FluxLab, FluxLabOptions } from './lab';
import { whyNoFlux } from './programs';
import { CLUSTER } from '../cluster';
import { Need } from '../needs';

export type { Build, Commit, FluxApp } from './app';
export type { FluxLab } from './lab';
export { helmRelease, readyOf } from './objects';
export type { Outcome, Stuck } from './progress';
export type { Losses, UidSnapshot } from './snapshot';

export const FLUX: Need[] = [...CLUSTER, 'kube-controller-manager', 'helm', whyNoFlux];

/** A limit for a test of a few commits on a busy machine. */
export const FLUX_TIMEOUT = 20 * 60_000;

/** One cluster with Flux, for the enclosing `describe`. */
export function useFluxLab(options: FluxLabOptions = {}): FluxLab {
  const lab = new FluxLab();
  beforeAll(() => lab.start(options), FLUX_TIMEOUT);
  afterAll(() => lab.stop());
  return lab;
}
