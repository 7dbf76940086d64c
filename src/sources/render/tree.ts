import * as fs from 'fs';
import * as path from 'path';
import { Sourced } from './rendering';
import { memoize } from '../../common/memoize';
import { readText } from '../../common/text-file';
import { Allowance, TooMuchInput } from '../allowance';
import { manifestsIn, TEMPLATE } from '../documents';
import { Candidate, isHidden } from '../files';
import { PassedOver, reasonToPassOver } from '../odd-files';
import { isUnrendered } from '../templates';

export interface Entry {
  readonly path: string;
  readonly isFolder: boolean;
}

/** The file or folder at a path, behind any links. Nothing for a pipe or a device, which a program would wait on for ever. */
export function entryAt(...steps: string[]): Entry | undefined {
  try {
    const real = fs.realpathSync(path.resolve(...steps));
    const stats = fs.statSync(real);
    return stats.isFile() || stats.isDirectory() ? { path: real, isFolder: stats.isDirectory() } : undefined;
  } catch {
    return undefined;
  }
}

export function isWithin(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

/** A folder and those above it, the nearest first. */
export function upwardsFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...upwardsFrom(parent)];
}

/**
 * The files below a folder, in order.
 * @param takeWhole picks the subfolders that are listed themselves, in place of their files
 */
export function entriesBelow(folder: string, takeWhole: (folder: string) => boolean = () => false): Entry[] {
  const seen = new Set([folder]);
  const walk = (current: string): Entry[] =>
    fs
      .readdirSync(current)
      .sort()
      .filter((name) => !isHidden(name))
      .flatMap((name) => {
        const entry = entryAt(current, name);
        if (!entry || seen.has(entry.path)) return [];
        seen.add(entry.path);
        return entry.isFolder && !takeWhole(entry.path) ? walk(entry.path) : [entry];
      });
  return walk(folder);
}

/** The files of a repository, each parsed once however many units it is in. */
export class Tree {
  /** The folders that were named. */
  public readonly roots: readonly string[];
  /** The files that were found in them. */
  public readonly files: readonly string[];
  /** The files that were asked for their objects and turned out to be something else, such as templates. */
  public readonly passedOver = new Map<string, PassedOver>();

  /** Counts what is read and what is rendered. */
  public readonly allowance = new Allowance();

  /** Throws for broken YAML. A kustomization may lead to a file outside the folders that were named, which is read only then. */
  public readonly objectsIn = memoize((file: string): readonly Sourced[] => {
    if (this.isLeftOut(file) || this.passedOver.has(file)) return [];
    const { objects, isTemplate, error } = this.parsed(file);
    const reason = isTemplate ? TEMPLATE : error && reasonToPassOver(file, error);
    if (error && !reason) throw error;
    if (!reason) return objects;
    this.passedOver.set(file, { file: this.nameOf(file), reason });
    return [];
  });

  /** The path of a file from how the user or a message names it. */
  public readonly pathOf = memoize((name: string): string => entryAt(name)?.path ?? path.resolve(name));

  private readonly names: ReadonlyMap<string, string>;

  private readonly parsed = memoize((file: string): { objects: Sourced[]; isTemplate?: boolean; error?: Error } => {
    try {
      const text = readText(file);
      const objects = manifestsIn(text, this.nameOf(file)).map(({ manifest, line }) => ({ manifest, line, file }));
      this.allowance.spend(this.nameOf(file), text.length, objects);
      return { objects, isTemplate: isUnrendered(text, objects) };
    } catch (error) {
      if (error instanceof TooMuchInput) throw error;
      return { objects: [], error: error as Error };
    }
  });

  constructor(
    private readonly named: readonly string[],
    candidates: readonly Candidate[],
  ) {
    this.roots = named.map((folder) => this.pathOf(folder));
    this.names = new Map(candidates.map(({ file }) => [this.pathOf(file), file]));
    this.files = [...this.names.keys()];
  }

  /** How messages name a path: as the user would, who named the folders. */
  public readonly nameOf = (file: string): string => {
    const nearest = Math.max(
      0,
      this.roots.findIndex((root) => isWithin(file, root)),
    );
    return this.names.get(file) ?? path.join(this.named[nearest], path.relative(this.roots[nearest], file));
  };

  /** The objects as they are written, as far as they can be read. */
  public writtenIn(file: string): readonly Sourced[] {
    return this.parsed(file).objects;
  }

  /** Whether `--exclude` or .gitignore keeps a file out. */
  public isLeftOut(file: string): boolean {
    const root = this.roots.find((one) => isWithin(file, one));
    if (root === undefined || this.names.has(file) || !entryAt(file)) return false;
    return !path.relative(root, file).split(path.sep).some(isHidden);
  }
}
