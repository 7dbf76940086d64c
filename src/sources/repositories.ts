import * as path from 'path';
import { MANIFEST_FILE } from './files';
import { readLedger } from '../common/ledger';
import { StageName, STAGES } from '../manifest/stages';

interface Repository {
  readonly root: string;
  readonly unread: Set<string>;
}

/** Follows which of the files that are read lie in a folder that Keelson wrote. */
export class Repositories {
  private readonly byFolder = new Map<string, Repository | undefined>();
  private found?: Repository;

  /** Whether some of a repository was left out, so that what is absent may only be unread. */
  public get incomplete(): boolean {
    return (this.found?.unread.size ?? 0) > 0;
  }

  /** Notes that a file was read. Returns nothing for one outside a repository, and no stage for one at its root. */
  public place(file: string): { stage?: StageName } | undefined {
    const absolute = path.resolve(file);
    const repository = this.around(path.dirname(absolute));
    if (!repository) return undefined;
    this.found ??= repository;
    if (repository !== this.found) {
      throw new Error(`${this.found.root} and ${repository.root} each describe a whole cluster; check them one at a time`);
    }
    const steps = path.relative(repository.root, absolute).split(path.sep);
    repository.unread.delete(steps.join('/'));
    return { stage: STAGES.find((stage) => stage === steps[0]) };
  }

  private around(folder: string): Repository | undefined {
    if (!this.byFolder.has(folder)) {
      const [ledger, parent] = [readLedger(folder), path.dirname(folder)];
      const own = ledger && { root: folder, unread: new Set(ledger.files.filter((file) => MANIFEST_FILE.test(file))) };
      this.byFolder.set(folder, own ?? (parent === folder ? undefined : this.around(parent)));
    }
    return this.byFolder.get(folder);
  }
}
