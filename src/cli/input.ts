import { Candidate, listFiles, mayHoldYaml } from './files';
import { HELM_TEMPLATE, Located, manifestsIn, NotManifests } from './manifests';
import { withoutCopies } from './normalize';
import { partialSecretsIn } from './partial-secrets';
import { Repositories } from './repositories';
import { kindOf, scopesIn } from '../checks/kinds';
import { Platform, Resource } from '../checks/platform';
import { StageName } from '../checks/stages';
import { boolean } from '../common/formats';
import { dnsLabel } from '../common/names';
import { Format, problemsError, show } from '../common/problems';
import { nameOf, readText, STDIN } from '../common/text-file';
import { kubernetesVersion } from '../common/versions';

export interface InputOptions {
  /** Where objects without a namespace go; `default` if left out. */
  readonly namespace?: string;
  /** The cluster's version and whether it has Fargate, which no manifest tells. */
  readonly kubernetesVersion?: string;
  readonly fargate?: boolean;
}

export interface Input {
  readonly platform: Platform;
  /** How many files held manifests. */
  readonly files: number;
  readonly passedOver: readonly { file: string; reason: string }[];
  /** The Secrets in patches and templates. They are no part of the platform, but what they hold is in the repository all the same. */
  readonly partialSecrets: readonly Resource[];
  /** How many Pods, ReplicaSets and Jobs are judged through their owner. */
  readonly copies: number;
  /** What the reader must know to trust the result. */
  readonly notes: readonly string[];
}

/** Reading stops after this many unreadable files. */
const MAX_PROBLEMS = 20;

/** Reads files, folders and `-` as one platform. Throws, with file and line, for what cannot be read. */
export function readPlatform(paths: string[], options: InputOptions): Platform {
  return readInput(paths, options).platform;
}

/** Like `readPlatform`, with an account of what was read. */
export function readInput(paths: readonly string[], options: InputOptions): Input {
  if (paths.length === 0) throw new Error('no manifests were named; give files or folders, or - for standard input');
  const { candidates, overlays } = listFiles(paths);
  const input = readFiles(candidates, options, overlays);
  if (input.platform.resources.length > 0) return input;
  throw new Error(
    `found no Kubernetes object in ${paths.map(nameOf).join(', ')}; a chart or an overlay must be rendered first, with \`helm template\` or \`kustomize build\``,
  );
}

export function readFiles(candidates: readonly Candidate[], options: InputOptions, overlays: readonly string[] = []): Input {
  const { namespace = 'default', ...cluster } = options;
  demand('the namespace', namespace, dnsLabel);
  demand('the Kubernetes version', cluster.kubernetesVersion, kubernetesVersion);
  demand('fargate', cluster.fargate, boolean);
  const repositories = new Repositories();
  const read: ManifestFile[] = [];
  const passedOver: { file: string; reason: string }[] = [];
  const problems: string[] = [];

  for (const { file, named, reason } of candidates) {
    if (reason) {
      passedOver.push({ file, reason });
      continue;
    }
    const place = file === STDIN ? undefined : repositories.place(file);
    try {
      read.push({ name: nameOf(file), objects: manifestsIn(readText(file), nameOf(file)), place });
    } catch (error) {
      if (error instanceof NotManifests && !named) passedOver.push({ file, reason: error.reason });
      else if (problems.push((error as Error).message) === MAX_PROBLEMS) break;
    }
  }
  if (problems.length > 0) throw problems.length === 1 ? new Error(problems[0]) : problemsError(problems);

  const notes = [
    ...overlays.map((file) => `${file} changes objects, which are checked as written; check the output of \`kustomize build\` instead`),
    ...(passedOver.some(({ reason }) => reason === HELM_TEMPLATE)
      ? ['Helm templates were not rendered; check the output of `helm template` as well']
      : []),
    ...(repositories.incomplete ? ['only part of a synthesized repository was read, so nothing can be called absent'] : []),
  ];
  const all = toResources(read, namespace);
  const resources = withoutCopies(all);
  const secrets = resources.filter(({ kind }) => kind === 'Secret');
  const partial = passedOver.filter(mayHoldYaml).map(({ file }) => ({ name: file, objects: partialSecretsIn(file, secrets) }));
  return {
    platform: new Platform(resources, notes.length > 0, cluster),
    files: read.length,
    passedOver,
    partialSecrets: toResources(partial, namespace),
    copies: all.length - resources.length,
    notes,
  };
}

function demand(name: string, value: unknown, format: Format): void {
  const problem = value === undefined ? undefined : format(value);
  if (problem) throw new Error(`${name} ${show(value)} ${problem}`);
}

interface ManifestFile {
  readonly name: string;
  readonly objects: readonly Located[];
  /** Set in a folder that Keelson wrote. */
  readonly place?: { stage?: StageName };
}

function toResources(files: readonly ManifestFile[], namespace: string): Resource[] {
  const scopeOf = scopesIn(files.flatMap(({ objects }) => objects.map(({ manifest }) => manifest)));
  let generated = 0;
  return files.flatMap(({ name: file, objects, place }) =>
    objects.map(({ manifest, line }) => {
      const [kind, { metadata }] = [kindOf(manifest), manifest];
      // Most custom resources are namespaced. Synth has already given a namespace to those that it knew to be.
      const scope = scopeOf(kind) ?? (metadata.namespace || !(place || kind.startsWith('Cluster')) ? 'Namespaced' : 'Cluster');
      if (scope === 'Cluster') delete metadata.namespace;
      else metadata.namespace ||= namespace;
      const name = metadata.name || `${metadata.generateName}${++generated}`;
      return { manifest, kind, name, namespace: metadata.namespace, origin: `${file}:${line}`, stage: place?.stage };
    }),
  );
}
