import * as fs from 'fs';
import * as path from 'path';
import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { Manifest, ofKind } from './api';
import { Cluster } from './cluster';
import { kustomizeBuild, parseManifests } from './render';

/** Synthesizes a Flux app into an empty folder, which then stands for the folder `platform` of a Git repository. */
export function synthesizeApp(outdir: string, build: (app: k8s.GitOpsApp) => void, cacheDir?: string): string {
  const app = new k8s.GitOpsApp({ outdir, delivery: k8s.Delivery.flux({ path: 'platform', cacheDir }) });
  build(app);
  const summary = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  try {
    app.synth();
  } finally {
    summary.mockRestore();
  }
  return outdir;
}

/** `synthesizeApp` for an app of one chart. */
export function synthesize(outdir: string, build: (chart: Chart) => void): string {
  return synthesizeApp(outdir, (app) => build(new Chart(app, 'platform')));
}

/** Every object in the files of an output folder. */
export function writtenTo(outdir: string): Manifest[] {
  return fs
    .readdirSync(outdir, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.yaml') && path.basename(file) !== 'kustomization.yaml')
    .flatMap((file) => parseManifests(fs.readFileSync(path.join(outdir, file), 'utf8')));
}

export { ofKind };

export function theOnly(manifests: Manifest[], kind: string): Manifest {
  const found = ofKind(manifests, kind);
  if (found.length !== 1) throw new Error(`expected one ${kind}, found ${found.length}`);
  return found[0];
}

export interface Built {
  /** `root`, or the name of a stage's folder. */
  readonly name: string;
  readonly yaml: string;
  readonly manifests: Manifest[];
}

/** What kustomize builds from the root, and then from each stage in the order that the root gives Flux. */
export function buildInOrder(outdir: string): Built[] {
  const build = (name: string, folder: string): Built => {
    const yaml = kustomizeBuild(folder);
    return { name, yaml, manifests: parseManifests(yaml) };
  };
  const root = build('root', outdir);
  const ordered: Manifest[] = [];
  while (ordered.length < root.manifests.length) {
    const done = (dependency: { name: string }) => ordered.some(({ metadata }) => metadata.name === dependency.name);
    const ready = root.manifests.filter((stage) => !ordered.includes(stage) && (stage.spec.dependsOn ?? []).every(done));
    if (ready.length !== 1) throw new Error(`the stages form no single chain: ${ready.length} are ready after the first ${ordered.length}`);
    ordered.push(ready[0]);
  }
  const names = ordered.map(({ spec }) => path.posix.basename(spec.path));
  return [root, ...names.map((name) => build(name, path.join(outdir, name)))];
}

/** Applies what kustomize built, byte for byte, and returns the objects as they are stored. */
export function applyBuilt(cluster: Cluster, { yaml, manifests }: Built): Manifest[] {
  if (manifests.length === 0) return [];
  const stored = JSON.parse(cluster.kubectl(['apply', '--server-side', '--validate=strict', '--filename=-', '--output=json'], yaml));
  return stored.items ?? [stored];
}
