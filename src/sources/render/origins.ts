// Leads from an object that kustomize built back to where it is written.
import * as path from 'path';
import { listOf, nameIn, Sourced } from './rendering';
import { Tree } from './tree';
import { Data, isPlainObject } from '../../common/objects';
import { readText } from '../../common/text-file';
import { parse } from '../../common/yaml-reader';
import { Positions } from '../positions';

/** kustomize writes it where a kustomization's `buildMetadata` asks for it. */
const ORIGIN = 'config.kubernetes.io/origin';

/**
 * @param built the folder that kustomize was given
 * @param fallback the file for an object of which kustomize tells nothing
 */
export function traced(manifest: Data, built: string, fallback: string, tree: Tree): Sourced {
  const origin = takeOrigin(manifest);
  if (origin.path) {
    const file = path.resolve(built, origin.path);
    return { manifest, file, line: likeliest(manifest, tree.writtenIn(file), (one) => one.manifest)?.line ?? 1 };
  }
  if (!origin.configuredIn) return { manifest, file: fallback, line: 1 };

  const file = path.resolve(built, origin.configuredIn);
  const isFromChart = origin.configuredBy?.kind === 'HelmChartInflationGenerator';
  if (manifest.kind === 'Secret') dropEncrypted(manifest);
  return { manifest, file, line: lineOfGenerator(manifest, file), isFromChart };
}

function takeOrigin({ metadata }: Data): Data {
  const text = metadata.annotations?.[ORIGIN];
  if (typeof text !== 'string') return {};
  delete metadata.annotations[ORIGIN];
  if (Object.keys(metadata.annotations).length === 0) delete metadata.annotations;
  return (
    parse(text, ORIGIN)
      .map(({ value }) => value)
      .find(isPlainObject) ?? {}
  );
}

/** Prefixes and suffixes leave the written name inside the built one. A patch may leave nothing of it. */
function likeliest<T>(built: Data, candidates: readonly T[], manifestOf: (candidate: T) => Data): T | undefined {
  let best: T | undefined;
  let bestScore = -1;
  for (const candidate of candidates) {
    const written = manifestOf(candidate);
    if (written.kind !== built.kind) continue;
    const sharedName = nameIn(built).includes(nameIn(written)) ? nameIn(written).length : 0;
    const score = 2 * sharedName + Number(written.metadata?.namespace === built.metadata.namespace);
    if (score > bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}

function lineOfGenerator(manifest: Data, file: string): number {
  const text = readText(file);
  const [{ value, line }] = parse(text, file);
  const field = manifest.kind === 'Secret' ? 'secretGenerator' : 'configMapGenerator';
  const generators = listOf((value as Data)[field]);
  const generator = likeliest(manifest, generators, (metadata) => ({ kind: manifest.kind, metadata }));
  return generator ? new Positions(text).find(line, [field, generators.indexOf(generator)]) : line;
}

/** Flux decrypts a generator's files before it builds. Here they are still encrypted, so what they hold is not known. */
function dropEncrypted({ data = {} }: Data): void {
  const isEncrypted = (value: unknown) => /ENC\[AES256_GCM,|BEGIN AGE ENCRYPTED/.test(Buffer.from(String(value), 'base64').toString());
  const isFromSopsEnv = isEncrypted(data.sops_mac);
  for (const key of Object.keys(data)) {
    if (isFromSopsEnv || isEncrypted(data[key])) data[key] = '';
  }
}
