import * as fs from 'fs';
import * as path from 'path';
import { Manifest } from '../api';
import { findProgram } from '../programs';
import { parseManifests } from '../render';

export const CONTROLLERS = ['source-controller', 'kustomize-controller', 'helm-controller'] as const;
export type Controller = (typeof CONTROLLERS)[number];

export function fluxFile(name: Controller | 'crds'): string {
  return path.resolve(process.env.KEELSON_FLUX!, name);
}

export function fluxCrds(): Manifest[] {
  const folder = fluxFile('crds');
  return fs.readdirSync(folder).flatMap((file) => parseManifests(fs.readFileSync(path.join(folder, file), 'utf8')));
}

/** Why Flux cannot run here, if it cannot. */
export function whyNoFlux(): string | undefined {
  const wanted = [...CONTROLLERS, 'crds'] as const;
  if (!process.env.KEELSON_FLUX) return `KEELSON_FLUX is not set; name a folder with ${wanted.join(', ')} of Flux 2.9`;
  const absent = wanted.filter((name) => !fs.existsSync(fluxFile(name)));
  if (absent.length > 0) return `${process.env.KEELSON_FLUX} lacks ${absent.join(', ')}; see docs/testing.md`;
  return findProgram('git') ? undefined : 'git must be on PATH';
}
