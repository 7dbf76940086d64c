// Files, folders and standard input, as one snapshot.
import { Allowance, TooMuchInput } from './allowance';
import { isTeamFile, Place } from './apps/find';
import { HELM_TEMPLATE, Located, manifestsIn, NotManifests, TEMPLATE } from './documents';
import { withoutCopies } from './dumps';
import { Candidate, listFiles, mayHoldYaml } from './files';
import { gapsLeftBy, PassedOver, reasonToPassOver, refusalOf } from './odd-files';
import { partialSecretsIn } from './partial-secrets';
import { Repositories } from './repositories';
import { hasUnfilledField, isUnrendered } from './templates';
import { boolean } from '../common/formats';
import { dnsLabel, kindWithGroup } from '../common/names';
import { Format, problemsError, show } from '../common/problems';
import { nameOf, readText, STDIN } from '../common/text-file';
import { kubernetesVersion } from '../common/versions';
import { listed } from '../common/wording';
import { hasOpenMisfit } from '../manifest/acknowledgements';
import { admit, Entry } from '../manifest/admit';
import { kindOf } from '../manifest/kinds';
import { fieldOf, Resource } from '../manifest/resource';
import { ClusterFacts, Snapshot } from '../manifest/snapshot';

export interface InputOptions extends Omit<ClusterFacts, 'isPartial' | 'unread' | 'neighbours' | 'applied' | 'cloud' | 'apps'> {
  /** Set where it is already known that the apps among the files share a cluster. */
  readonly isOneCluster?: boolean;
  /** Globs of the files and folders to leave out. */
  readonly exclude?: readonly string[];
  /** Where objects without a namespace go; `default` if left out. */
  readonly namespace?: string;
}

export interface Input {
  readonly snapshot: Snapshot;
  /** How many files held manifests. */
  readonly files: number;
  readonly passedOver: readonly PassedOver[];
  /** The Secrets in patches and templates. They are no part of the snapshot, but what they hold is in the repository all the same. */
  readonly partialSecrets: readonly Resource[];
  /** How many Pods, ReplicaSets and Jobs are judged through their owner. */
  readonly copies: number;
  /** What the reader must know to trust the result. */
  readonly notes: readonly string[];
  /** The cloud assemblies among the folders, which `readBothHalves` reads. */
  readonly assemblies: readonly Candidate[];
}

interface ManifestFile {
  readonly name: string;
  readonly objects: readonly Located[];
  /** Set if it is to be passed over should it prove to be a template. */
  readonly mayBeTemplate?: boolean;
  /** Set in a folder that Keelson wrote. */
  readonly place?: Place;
}

/** Reading stops after this many unreadable files. */
const MAX_PROBLEMS = 20;

const NAME_THE_ASSEMBLY = 'is a CloudFormation template; name the whole folder that `cdk synth` wrote';

/** Throws, with file and line, for what cannot be read. */
export function readInput(paths: readonly string[], options: InputOptions): Input {
  if (paths.length === 0) throw new Error('no manifests were named; give files or folders, or - for standard input');
  const { candidates, overlays, assemblies, ignored } = listFiles(paths, options);
  const input = readFiles(candidates, options, overlays);
  if (input.snapshot.resources.length > 0) return { ...input, assemblies };
  if (assemblies.some(({ named }) => named)) {
    throw new Error('a cloud assembly has no manifests to be checked against; name those too, as in `cdk8s.out cdk.out`');
  }
  const remedies = ['a chart or an overlay must be rendered first, with `helm template` or `kustomize build`'];
  if (ignored.length > 0) remedies.push(`Git ignores ${listed(ignored)}, which must be named to be read`);
  if (options.exclude?.length) remedies.push('--exclude may leave out too much');
  throw new Error(`found no Kubernetes object in ${paths.map(nameOf).join(', ')}; ${remedies.join('; ')}`);
}

/** @param overlays the kustomizations that change what they list */
export function readFiles(candidates: readonly Candidate[], options: InputOptions, overlays: readonly string[] = []): Input {
  const { namespace = 'default', fargate, inertKinds } = options;
  const facts = { kubernetesVersion: options.kubernetesVersion, fargate, inertKinds };
  demand('the namespace', namespace, dnsLabel);
  demand('the Kubernetes version', facts.kubernetesVersion, kubernetesVersion);
  demand('fargate', facts.fargate, boolean);
  for (const kind of facts.inertKinds ?? []) demand('the inert kind', kind, kindWithGroup);

  const repositories = new Repositories();
  const allowance = new Allowance();
  const { files: parsed, passedOver, problems } = parseFiles(candidates, repositories, allowance);
  if (!options.isOneCluster) repositories.demandOneCluster();
  const mayBeChanged = overlays.length > 0;
  const admitted = admit(entriesOf(parsed, namespace).map((entry) => ({ mayBeChanged, ...entry })));

  // Only the schemas tell that `replicas: $REPLICAS` stands where no text can.
  const unfilled = new Set(admitted.filter(hasUnfilledField).map(({ manifest }) => manifest));
  const templates = new Set(parsed.filter((file) => file.mayBeTemplate && file.objects.some(({ manifest }) => unfilled.has(manifest))));
  for (const { name } of templates) passedOver.push({ file: name, reason: TEMPLATE });
  const dropped = new Set([...templates].flatMap(({ objects }) => objects.map(({ manifest }) => manifest)));
  const files = parsed.filter((file) => !templates.has(file));
  const all = admitted.filter(({ manifest }) => !dropped.has(manifest));
  problems.push(...wrongTypes(files, all));
  if (problems.length > 0) throw problemsError(problems.slice(0, MAX_PROBLEMS));

  const notes = overlays.map(
    (file) => `${file} changes objects, which are checked as written; check the output of \`kustomize build\` instead`,
  );
  if (passedOver.some(({ reason }) => reason === HELM_TEMPLATE)) {
    notes.push('Helm templates were not rendered; check the output of `helm template` as well');
  }
  if (repositories.incomplete) notes.push('only part of a synthesized repository was read, so nothing can be called absent');

  const gaps = gapsLeftBy(passedOver);
  const isPartial = notes.length > 0 || gaps.mayBeAnything;
  notes.push(...gaps.notes);

  const snapshot = new Snapshot(withoutCopies(all), { ...facts, isPartial, unread: gaps.unread, apps: repositories.apps });
  return {
    snapshot,
    files: files.length,
    passedOver,
    partialSecrets: partialSecretsOf(passedOver, snapshot.ofKind('Secret'), namespace, allowance),
    copies: all.length - snapshot.resources.length,
    notes,
    assemblies: [],
  };
}

/** @param whole the Secrets that patches among the files may change */
export function partialSecretsOf(
  passedOver: readonly PassedOver[],
  whole: readonly Resource[],
  namespace: string,
  allowance: Allowance,
): Resource[] {
  const fragments = passedOver.filter(mayHoldYaml).map(({ file }) => ({ name: file, objects: partialSecretsIn(file, whole, allowance) }));
  return admit(entriesOf(fragments, namespace));
}

function demand(name: string, value: unknown, format: Format): void {
  const problem = value === undefined ? undefined : format(value);
  if (problem) throw new Error(`${name} ${show(value)} ${problem}`);
}

function parseFiles(
  candidates: readonly Candidate[],
  repositories: Repositories,
  allowance: Allowance,
): { files: ManifestFile[]; passedOver: PassedOver[]; problems: string[] } {
  const files: ManifestFile[] = [];
  const passedOver: PassedOver[] = [];
  const problems: string[] = [];
  for (const { file, named, reason } of candidates) {
    if (problems.length === MAX_PROBLEMS) break;
    if (reason) {
      passedOver.push({ file, reason });
      continue;
    }
    const place = file === STDIN ? undefined : repositories.place(file);
    if (place && isTeamFile(place.file)) continue;
    try {
      const text = readText(file);
      const objects = manifestsIn(text, nameOf(file));
      const mayBeTemplate = !named && !place;
      if (mayBeTemplate && isUnrendered(text, objects)) {
        passedOver.push({ file, reason: TEMPLATE });
        continue;
      }
      allowance.spend(nameOf(file), text.length, objects);
      files.push({ name: nameOf(file), objects, place, mayBeTemplate });
    } catch (error) {
      if (error instanceof TooMuchInput) throw error;
      const excuse = named ? undefined : reasonToPassOver(file, error as Error);
      if (excuse) passedOver.push({ file, reason: excuse });
      else if (error instanceof NotManifests && file.endsWith('.template.json')) problems.push(`${file} ${NAME_THE_ASSEMBLY}`);
      else problems.push(refusalOf(file, error as Error));
    }
  }
  return { files, passedOver, problems };
}

function entriesOf(files: readonly ManifestFile[], defaultNamespace: string): Entry[] {
  return files.flatMap(({ name: file, objects, place }) =>
    objects.map(({ manifest, line }): Entry => {
      // Most custom resources are namespaced. Synth has already given a namespace to those that it knew to be.
      const assumedScope = place || kindOf(manifest).startsWith('Cluster') ? 'Cluster' : 'Namespaced';
      return { manifest, origin: { file, line }, stage: place?.stage, app: place?.app, defaultNamespace, assumedScope };
    }),
  );
}

/** Each field of the wrong type at its own line, up to the limit. */
function wrongTypes(files: readonly ManifestFile[], resources: readonly Resource[]): string[] {
  const misfitting = new Map(resources.filter(hasOpenMisfit).map((resource) => [resource.manifest, resource]));
  const problems: string[] = [];
  for (const { name, objects } of files) {
    for (const { manifest, line, lineOf } of objects) {
      const resource = misfitting.get(manifest);
      for (const misfit of resource?.misfits.slice(0, MAX_PROBLEMS - problems.length) ?? []) {
        const place = `${name}:${lineOf?.(misfit.path) ?? line}`;
        problems.push(`${place}: ${manifest.kind}: ${fieldOf(resource!, misfit)} ${misfit.problem}; ${misfit.remedy}`);
      }
    }
  }
  return problems;
}
