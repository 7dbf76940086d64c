// Finds the folders that Keelson wrote. Each is known by its ledger.
import * as fs from 'fs';
import * as path from 'path';
import { readLedger } from '../../common/ledger';
import { memoize } from '../../common/memoize';
import { Disk } from '../../common/output/disk';
import { identityOf, rootObjects } from '../../common/output/identity';
import { App } from '../../manifest/app';
import { StageName, STAGES } from '../../manifest/stages';
import { TEAM_FILE, TeamGrant, TEAMS_FOLDER } from '../../manifest/team';
import { readTeamFile } from '../../manifest/team-file';
import { isHidden, MANIFEST_FILE } from '../files';

export interface FoundApp extends App {
  /** The files of its ledger that hold manifests or list them, from its folder. */
  readonly manifestFiles: readonly string[];
}

/** Where a file lies in Keelson's output. */
export interface Place {
  readonly app: FoundApp;
  /** From the app's folder. */
  readonly file: string;
  /** Left out at the top of that folder. */
  readonly stage?: StageName;
}

export function isTeamFile(file: string): boolean {
  return file === TEAM_FILE || isGrantToTeam(file);
}

function isGrantToTeam(file: string): boolean {
  return path.posix.dirname(file) === TEAMS_FOLDER && file.endsWith('.json');
}

/** The app whose output is this very folder. Throws if its ledger or a team file is damaged. */
export function appAt(folder: string): FoundApp | undefined {
  const ledger = readLedger(folder);
  if (!ledger) return undefined;
  const disk = new Disk(folder);
  const roots = rootObjects((file) => disk.read(file), STAGES);
  const grantsIn = (files: readonly string[]): TeamGrant[] => {
    const present = files.map((file) => path.join(folder, file)).filter((file) => fs.existsSync(file));
    return present.map(readTeamFile);
  };
  return {
    folder,
    path: ledger.path,
    name: roots.length > 0 ? identityOf(roots).name : undefined,
    usesFlux: roots[0]?.kind === 'Kustomization',
    madeFrom: grantsIn(ledger.files.filter((file) => file === TEAM_FILE))[0],
    grants: grantsIn(ledger.files.filter(isGrantToTeam)),
    manifestFiles: ledger.files.filter((file) => MANIFEST_FILE.test(file) && !isTeamFile(file)),
  };
}

/** The apps at or below a folder, in order. Links are not followed, as Git would not. */
export function appsBelow(folder: string): FoundApp[] {
  const app = appAt(folder);
  const subfolders = fs.readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory() && !isHidden(entry.name));
  const names = subfolders.map(({ name }) => name).sort();
  return [...(app ? [app] : []), ...names.flatMap((name) => appsBelow(path.join(folder, name)))];
}

/** Tells which app a file belongs to, and reads each app once. */
export class AppFinder {
  private readonly byAbsoluteFolder = new Map<string, FoundApp | undefined>();

  private readonly around = memoize((folder: string): FoundApp | undefined => {
    const absolute = path.resolve(folder);
    if (!this.byAbsoluteFolder.has(absolute)) {
      const isTop = path.dirname(absolute) === absolute;
      this.byAbsoluteFolder.set(absolute, appAt(folder) ?? (isTop ? undefined : this.around(path.join(folder, '..'))));
    }
    return this.byAbsoluteFolder.get(absolute);
  });

  /** Nothing for a file that lies in no app's folder. */
  public placeOf(file: string): Place | undefined {
    const app = this.around(path.dirname(file));
    if (!app) return undefined;
    const steps = path.relative(app.folder, file).split(path.sep);
    return { app, file: steps.join('/'), stage: STAGES.find((stage) => stage === steps[0]) };
  }
}
