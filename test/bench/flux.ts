// Times commits under real Flux, with the manual's patches or, given --unpatched, without. It needs KEELSON_FLUX and Istio's charts.
import * as kplus from 'cdk8s-plus-28';
import { machine, spread } from './statistics';
import * as k8s from '../../src/k8s';
import { ref } from '../lab/api';
import { Build } from '../lab/flux/app';
import { FluxLab } from '../lab/flux/lab';
import { whyNoFlux } from '../lab/flux/programs';
import takeInventory from '../lab/global-setup';

const ISTIO = '1.30.3';
const isUnpatched = process.argv.includes('--unpatched');
const BUMPS = isUnpatched ? 2 : 5;

/** The README's platform. */
function platform(repository: string, image: string): Build {
  return (chart) => {
    const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: ISTIO, repository });
    new k8s.HardenedNamespace(chart, 'production', { mesh });
    const api = new kplus.Deployment(chart, 'api', {
      metadata: { name: 'api', namespace: 'production' },
      containers: [{ image, portNumber: 9090 }],
    });
    const service = api.exposeViaService({ name: 'api' });
    new k8s.AlbMeshedHttpEntrypoint(chart, 'api-entry', { mesh, host: 'api.example.internal', service });
  };
}

async function measure(lab: FluxLab): Promise<void> {
  await lab.addIstio(ISTIO);
  const app = await lab.app('keelson');

  /** Seconds from the commit until the Deployment has the image, and until every stage is ready. */
  async function timeCommit(image: string): Promise<{ applied: number; ready: number }> {
    const { output } = app.synth(platform(lab.repository, image));
    const start = performance.now();
    const elapsed = () => (performance.now() - start) / 1000;
    await app.commitOutput(output);
    await lab.waitUntil('the image is applied', async () => {
      const deployment = await lab.api.find(ref('apps/v1', 'Deployment', 'api', 'production'));
      return deployment?.spec.template.spec.containers[0].image === image;
    });
    const applied = elapsed();
    await app.converge();
    return { applied, ready: elapsed() };
  }

  console.log(`${machine()}, ${isUnpatched ? 'without' : 'with'} the manual's patches`);
  console.log(`From empty: ${(await timeCommit('example/api:1.0.0')).ready.toFixed(0)} s`);
  const applied: number[] = [];
  const ready: number[] = [];
  for (let bump = 1; bump <= BUMPS; bump++) {
    const seconds = await timeCommit(`example/api:1.0.${bump}`);
    applied.push(seconds.applied);
    ready.push(seconds.ready);
  }
  console.log(`An image bump is applied: ${spread(applied, 0, 's')}`);
  console.log(`An image bump is healthy: ${spread(ready, 0, 's')}`);
}

async function main(): Promise<void> {
  const problem = whyNoFlux();
  if (problem) throw new Error(problem);
  await takeInventory();
  const lab = new FluxLab();
  try {
    await lab.start({ isUnpatched });
    await measure(lab);
  } finally {
    await lab.stop();
  }
}

void main();
