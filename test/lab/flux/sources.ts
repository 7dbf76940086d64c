import * as fs from 'fs';
import * as path from 'path';
import { nameOf } from './objects';
import { Manifest } from '../api';
import { parseManifests } from '../render';

/** Throws if a manifest would send a controller anywhere but to one of the lab's own origins, such as `https://127.0.0.1:4000`. */
export function assertOwnSources(manifests: Manifest[], origins: string[]): void {
  const problems = manifests.flatMap((manifest) => foreignAddressOf(manifest, origins) ?? []);
  if (problems.length === 0) return;
  throw new Error(`the lab reaches only its own servers; set repository to flux.repository on each construct:\n${problems.join('\n')}`);
}

function foreignAddressOf(manifest: Manifest, origins: string[]): string | undefined {
  if (!/\.toolkit\.fluxcd\.io\//.test(manifest.apiVersion)) return undefined;
  const { url, endpoint, provider = 'generic', kubeConfig } = manifest.spec ?? {};
  if (kubeConfig) return `${nameOf(manifest)} names another cluster`;
  if (provider !== 'generic') return `${nameOf(manifest)} would ask ${provider} for credentials`;
  const address = url ?? endpoint;
  if (address === undefined || origins.some((origin) => `${address}/`.startsWith(`${origin}/`))) return undefined;
  return `${nameOf(manifest)} names ${address}`;
}

/** The objects in the YAML files below a folder. */
export function manifestsBelow(folder: string): Manifest[] {
  if (!fs.existsSync(folder)) return [];
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.ya?ml$/.test(file))
    .flatMap((file) => parseManifests(fs.readFileSync(path.join(folder, file), 'utf8')));
}
