import * as fs from 'fs';
import * as path from 'path';
import { readVerbatim } from '../text-file';

/** Reads below one folder. It never follows a link, which could lead out of the folder. */
export class Disk {
  private readonly folders = new Map<string, boolean>();

  constructor(public readonly root: string) {}

  public locate(file: string): string {
    return path.join(this.root, file);
  }

  public entry(file: string): fs.Stats | undefined {
    return this.hasFolder(path.posix.dirname(file)) ? fs.lstatSync(this.locate(file), { throwIfNoEntry: false }) : undefined;
  }

  public hasFolder(folder: string): boolean {
    if (!this.folders.has(folder)) {
      const entry = folder === '.' ? fs.statSync(this.root, { throwIfNoEntry: false }) : this.entry(folder);
      this.folders.set(folder, entry?.isDirectory() ?? false);
    }
    return this.folders.get(folder)!;
  }

  /** The text of a plain file. Git may check files out with Windows line ends, which do not count as a change. */
  public read(file: string): string | undefined {
    return this.entry(file)?.isFile() ? readVerbatim(this.locate(file)).replaceAll('\r\n', '\n') : undefined;
  }

  /** Every plain file below a folder. */
  public filesBelow(folder: string): string[] {
    if (!this.hasFolder(folder)) return [];
    return fs.readdirSync(this.locate(folder), { withFileTypes: true }).flatMap((entry) => {
      const child = `${folder}/${entry.name}`;
      return entry.isFile() ? [child] : this.filesBelow(child);
    });
  }
}

/** The absolute path without links. Its end need not exist yet. */
export function realPath(file: string): string {
  const absolute = path.resolve(file);
  const parent = path.dirname(absolute);
  if (fs.existsSync(absolute)) return fs.realpathSync.native(absolute);
  return parent === absolute ? absolute : path.join(realPath(parent), path.basename(absolute));
}
