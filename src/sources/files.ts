import * as fs from 'fs';
import * as path from 'path';
import { HELM_TEMPLATE } from './documents';
import { Data, isPlainObject } from '../common/objects';
import { readText, STDIN } from '../common/text-file';
import { parse } from '../common/yaml-reader';

export const MANIFEST_FILE = /\.(ya?ml|json)$/i;
const PATCH = 'a kustomize patch';
const KUSTOMIZATION = /^(kustomization\.ya?ml|Kustomization)$/;
/** Fields with which kustomize makes the applied objects differ from the files. */
const TRANSFORMS =
  /^(namespace|name(Prefix|Suffix)|commonLabels|commonAnnotations|labels|images|patches.*|components|replacements|transformers|helmCharts|.*Generator)$/;

/** What the CDK writes into a cloud assembly. An asset is a copy of something else, and is not applied to a cluster from there. */
const OF_ASSEMBLY =
  /^(asset\.|assembly-|bundling-temp-|cdk\.out$|(manifest|tree|.*validation-report)\.json$)|\.(template|assets|metadata)\.json$/;

export interface Candidate {
  readonly file: string;
  /** Whether the user named the file itself rather than a folder above it. */
  readonly named: boolean;
  /** What the file is, where its place already tells that it is no manifest. */
  readonly reason?: string;
}

export interface Listing {
  readonly candidates: readonly Candidate[];
  /** Kustomizations that change what they list. */
  readonly overlays: readonly string[];
  /** The folders that `cdk synth` wrote. */
  readonly assemblies: readonly Candidate[];
}

/** Every file at or below the paths, once however many paths or links lead to it, in an order that is the same everywhere. */
export function listFiles(paths: readonly string[]): Listing {
  const candidates = new Map<string, Candidate>();
  const folders = new Set<string>();
  const overlays: string[] = [];
  const fragments = new Set<string>();
  const assemblies: Candidate[] = [];
  const namedFolders = new Set(paths.filter(isFolder).map((given) => fs.realpathSync(given)));

  const walk = (folder: string, reason?: string) => {
    const real = fs.realpathSync(folder);
    if (folders.has(real)) return;
    folders.add(real);
    const entries = fs.readdirSync(folder, { withFileTypes: true }).sort((one, other) => (one.name < other.name ? -1 : 1));
    const isChart = entries.some(({ name }) => name === 'Chart.yaml');
    const isAssembly = isCloudAssembly(entries);
    if (isAssembly) assemblies.push({ file: folder, named: namedFolders.has(real) });
    for (const entry of entries.filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')) {
      if (isAssembly && OF_ASSEMBLY.test(entry.name)) continue;
      const file = path.join(folder, entry.name);
      const isManifestName = MANIFEST_FILE.test(entry.name);
      const target = entry.isSymbolicLink() ? fs.statSync(file, { throwIfNoEntry: isManifestName }) : entry;
      if (target?.isDirectory()) walk(file, reason ?? (isChart && entry.name === 'templates' ? HELM_TEMPLATE : undefined));
      if (!target?.isFile()) continue;
      const key = entry.isSymbolicLink() ? fs.realpathSync(file) : path.join(real, entry.name);
      const isKustomization = !reason && KUSTOMIZATION.test(entry.name);
      if (isKustomization) {
        const kustomization = readKustomization(file);
        if (Object.keys(kustomization).some((field) => TRANSFORMS.test(field))) overlays.push(file);
        for (const fragment of fragmentsOf(kustomization)) fragments.add(path.resolve(real, fragment));
      }
      const why = reason ?? (isManifestName ? undefined : 'not YAML or JSON');
      if (!candidates.has(key)) candidates.set(key, { file, named: false, reason: why });
    }
  };

  for (const given of paths) {
    const stats = given === STDIN ? undefined : fs.statSync(given, { throwIfNoEntry: false });
    if (given !== STDIN && !stats) throw new Error(`${given} does not exist; name a file or a folder, or - for standard input`);
    if (stats?.isDirectory()) walk(given);
    else candidates.set(stats?.isFile() ? fs.realpathSync(given) : given, { file: given, named: true });
  }
  return {
    candidates: [...candidates].map(([key, found]) => (fragments.has(key) && !found.named ? { ...found, reason: PATCH } : found)),
    overlays,
    assemblies,
  };
}

function isFolder(given: string): boolean {
  return given !== STDIN && fs.statSync(given, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** The CDK marks its folder with a file `cdk.out`, which a copy of the JSON files alone lacks. */
function isCloudAssembly(entries: readonly fs.Dirent[]): boolean {
  if (entries.some((entry) => entry.name === 'cdk.out' && entry.isFile())) return true;
  return entries.some(({ name }) => name === 'manifest.json') && entries.some(({ name }) => name.endsWith('.template.json'));
}

/** Whether a file's name allows it to hold YAML or JSON, or a kustomization says that it does. */
export function mayHoldYaml({ file, reason }: Pick<Candidate, 'file' | 'reason'>): boolean {
  return MANIFEST_FILE.test(file) || KUSTOMIZATION.test(path.basename(file)) || reason === PATCH;
}

/** Nothing for a broken one, which is reported when the file itself is read. */
function readKustomization(file: string): Data {
  try {
    return (
      parse(readText(file), file)
        .map(({ value }) => value)
        .find(isPlainObject) ?? {}
    );
  } catch {
    return {};
  }
}

/** Patches look like objects, but are only parts of them. */
function fragmentsOf({ patches, patchesStrategicMerge, patchesJson6902 }: Data): string[] {
  return [patches, patchesStrategicMerge, patchesJson6902]
    .flat()
    .map((patch) => patch?.path ?? patch)
    .filter((file) => typeof file === 'string');
}
