// The two versions of a platform that `keelson diff` compares.
import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';
import { listFiles, ListOptions, mayHoldYaml } from './files';
import { GitRepository } from './git-ref';
import { Input, InputOptions, readFiles } from './input';
import { BROKEN_LINK } from './odd-files';
import { show } from '../common/problems';
import { nameOf, STDIN } from '../common/text-file';
import { inOrderOfIdentity } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

export interface Version {
  readonly snapshot: Snapshot;
  readonly notes: readonly string[];
  /** The files that hold no manifests but may shape them, such as patches and templates, by their path in the folder. */
  readonly otherFiles: ReadonlyMap<string, Buffer>;
}

export interface Versions {
  readonly before: Version;
  readonly after: Version;
  /** Puts `REF:` in place of the folder, now gone, from which a commit's files were read. */
  readonly withRefNames: (text: string) => string;
}

/** @param earlier a path, or a Git ref at which `later` is read */
export function readVersions(earlier: string, later: string, given: InputOptions): Versions {
  if (earlier === STDIN && later === STDIN) throw new Error('standard input can be only one of OLD and NEW; save the other to a file');
  if (later !== STDIN && !fs.existsSync(later)) {
    throw new Error(
      `${later} does not exist; NEW is a file or a folder, and never a Git ref; for one that is deleted, make an empty folder there`,
    );
  }

  const commit = commitNamed(earlier, later);
  // A glob that names a path on one side leaves the same out of the other.
  const options = { ...given, aliases: commit ? [later] : [earlier, later] };
  const { before, withRefNames } = commit
    ? readCommit(earlier, commit, options)
    : { before: readVersion(earlier, options), withRefNames: (text: string) => text };
  const after = readVersion(later, options);
  if (before.snapshot.resources.length + after.snapshot.resources.length === 0) throw nothingIn(`${nameOf(earlier)} or ${nameOf(later)}`);
  return { before, after, withRefNames };
}

interface Commit {
  readonly repository: GitRepository;
  readonly id: string;
}

/** Nothing if `earlier` is a path. */
function commitNamed(earlier: string, later: string): Commit | undefined {
  if (earlier === STDIN) return undefined;
  const isPath = fs.existsSync(earlier);
  // No ref has such a name.
  if (isPath && (path.isAbsolute(earlier) || earlier.startsWith('.'))) return undefined;

  const repository = isPipe(later) ? 'a ref needs NEW to be a file or a folder of the repository' : GitRepository.around(later);
  if (typeof repository === 'string') {
    if (isPath) return undefined;
    throw new Error(
      `${show(earlier)} does not exist, and is no Git ref either, because ${repository}; name a file or a folder, or publish NEW into the checkout first`,
    );
  }

  const id = repository.commitOf(earlier);
  if (id && isPath) {
    throw new Error(`${show(earlier)} is both a path and a Git ref; write ./${earlier} for the path, or ${earlier}~0 for the ref`);
  }
  if (id) return { repository, id };
  if (isPath) return undefined;
  const remedy = repository.isShallow
    ? 'that is a shallow clone, so fetch the ref, or the whole history with `git fetch --unshallow`'
    : 'check the spelling, or fetch the ref';
  throw new Error(`${show(earlier)} is neither a path nor a commit of ${repository.top}; ${remedy}`);
}

function isPipe(given: string): boolean {
  const stats = given === STDIN ? undefined : fs.statSync(given);
  return !stats?.isFile() && !stats?.isDirectory();
}

function readCommit(ref: string, { repository, id }: Commit, options: InputOptions & ListOptions): Omit<Versions, 'after'> {
  // Only this user can enter it.
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'keelson-diff-')));
  try {
    const top = repository.checkOut(id, scratch);
    const withRefNames = (text: string): string => text.replaceAll(top + path.sep, top).replaceAll(top, () => `${ref}:`);
    const copy = path.join(top, repository.place);
    if (!fs.existsSync(copy)) {
      const notes = [`${ref} has no ${repository.place || 'files'}, so every object is new`];
      return { before: { snapshot: readFiles([], options).snapshot, notes, otherFiles: new Map() }, withRefNames };
    }
    try {
      return { before: readVersion(copy, { ...options, isAllTracked: true }), withRefNames };
    } catch (error) {
      throw new Error(withRefNames((error as Error).message));
    }
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** An empty folder is an empty platform. */
function readVersion(given: string, options: InputOptions & ListOptions): Version {
  const { candidates, overlays, assemblies } = listFiles([given], options);
  if (assemblies.some(({ named }) => named) || given.endsWith('.template.json')) {
    throw new Error(`${given} is what \`cdk synth\` wrote, and only manifests are compared; use \`cdk diff\` for a cloud assembly`);
  }
  const input = readFiles(candidates, options, overlays);
  const { resources } = input.snapshot;
  const { isPartial, unread = [] } = input.snapshot.facts;
  // A change to a template or an encrypted file cannot be judged, whatever it declares.
  const facts = { ...input.snapshot.facts, isPartial: isPartial || unread.length > 0 };
  if (resources.length === 0 && facts.isPartial) throw nothingIn(given);

  const notes = assemblies.map(({ file }) => `${file} is a cloud assembly, and was not compared; use \`cdk diff\` for it`);
  if (facts.isPartial) notes.push('some objects are changed or added by files that were not read or rendered, so less can be judged');
  const snapshot = new Snapshot(inOrderOfIdentity(resources), facts);
  return { snapshot, notes, otherFiles: otherFilesOf({ ...input, snapshot }, given) };
}

function nothingIn(where: string): Error {
  return new Error(
    `found no Kubernetes object in ${where}; a chart or an overlay must be rendered first, with \`helm template\` or \`kustomize build\``,
  );
}

/** The kustomizations of Keelson's own output only list its objects. A generator or a template may read a file of any type. */
function otherFilesOf({ snapshot, passedOver }: Input, folder: string): Map<string, Buffer> {
  const { isPartial } = snapshot.facts;
  if (!isPartial && snapshot.resources.some(({ stage }) => stage)) return new Map();
  const shaping = passedOver.filter((one) => (isPartial ? !one.file.endsWith('.md') : mayHoldYaml(one)));
  const readable = shaping.filter(({ reason }) => reason !== BROKEN_LINK);
  return new Map(readable.map(({ file }) => [path.relative(folder, file), fs.readFileSync(file)]));
}
