// A Flux Kustomization or an Argo CD Application names a repository by its address, and a checkout need not know its own.
// This file decides whether the folder that one names is a folder here.
import { spawnSync } from 'child_process';
import * as path from 'path';
import { memoize } from '../../common/memoize';
import { entryAt, isWithin, upwardsFrom } from '../render/tree';

/** What a manifest says of a folder. */
export interface Address {
  /** The file of that manifest. */
  readonly from: string;
  /** From the root of the repository. */
  readonly folder: string;
  readonly url?: string;
  /** Set for the repository from which Flux was bootstrapped. */
  readonly isOwn?: boolean;
}

export interface Found {
  readonly root: string;
  readonly folder: string;
}

/** The last step of an address, which a fork and a mirror keep. */
export function repositoryName(url: string): string {
  return url
    .replace(/(\.git)?\/*$/, '')
    .replace(/^.*[/:]/, '')
    .toLowerCase();
}

export class Checkout {
  private readonly remotesOf = memoize((root: string): string[] => {
    const args = ['config', `--file=${path.join(root, '.git', 'config')}`, '--get-regexp', '^remote\\..*\\.url$'];
    const lines = spawnSync('git', args, { encoding: 'utf8' }).stdout?.split('\n') ?? [];
    return lines.filter(Boolean).map(repositoryName);
  });

  /** @param named the folders that the user named */
  constructor(private readonly named: readonly string[]) {}

  public find({ from, folder, url, isOwn }: Address): Found | undefined {
    const steps = path.posix.resolve('/', folder).slice(1);
    for (const root of this.possibleRoots(from)) {
      const entry = entryAt(root, steps);
      if (!entry?.isFolder) continue;
      return isOwn || this.isThis(root, url, steps) ? { root, folder: entry.path } : undefined;
    }
    return undefined;
  }

  private isThis(root: string, url: string | undefined, steps: string): boolean {
    const remotes = this.remotesOf(root);
    if (url !== undefined && remotes.length > 0) return remotes.includes(repositoryName(url));
    // Every repository has a root, so only another folder that exists here is evidence.
    return steps !== '';
  }

  /** The root of the Git checkout. In a plain copy, each folder from the outermost that can belong to it down to the file. */
  private possibleRoots(file: string): string[] {
    const above = upwardsFrom(path.dirname(file));
    const gitRoot = above.find((folder) => entryAt(folder, '.git'));
    const clusters = above.find((folder) => path.basename(folder) === 'clusters');
    const bounds = [...this.named, ...(clusters ? [path.dirname(clusters)] : [])];
    const inBounds = above.filter((folder) => bounds.some((bound) => isWithin(folder, bound))).reverse();
    return gitRoot ? [gitRoot, ...inBounds.filter((folder) => isWithin(folder, gitRoot))] : inBounds;
  }
}
