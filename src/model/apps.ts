// The apps of one cluster, and how its teams stand to their platform.
import * as path from 'path';
import { derived } from './derived';
import { App, isTeamOf } from '../manifest/app';
import { Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';
import { grantFileOf, ownsHost, TEAM_FILE, TeamGrant } from '../manifest/team';

/** A team, as its platform has it now. */
export interface GrantedTeam {
  readonly grant: TeamGrant;
  readonly platform: App;
  /** Left out if the team's folder is not in sight. */
  readonly app?: App;
}

export function appsIn({ facts }: Snapshot): readonly App[] {
  return facts.apps ?? [];
}

export function appWithPath(snapshot: Snapshot, wanted: string | undefined): App | undefined {
  return appsIn(snapshot).find((app) => app.path === wanted);
}

export const grantedTeams = derived((snapshot): readonly GrantedTeam[] =>
  appsIn(snapshot).flatMap((platform) => platform.grants.map((grant) => ({ grant, platform, app: appWithPath(snapshot, grant.path) }))),
);

/** Other platforms that give out a team's folder too. Usually its `path` lacks the environment's name. */
export function rivalsFor({ platform, grant }: GrantedTeam, apps: readonly App[]): App[] {
  const others = apps.filter((app) => app.path !== platform.path);
  return others.filter(({ grants }) => grants.some((other) => other.path === grant.path && mayShareBranch(grant, other)));
}

/** Only Argo CD's delivery names its repository. */
function mayShareBranch({ delivery: one }: TeamGrant, { delivery: other }: TeamGrant): boolean {
  if (one.tool !== 'argo-cd' || other.tool !== 'argo-cd') return true;
  return one.repoUrl === other.repoUrl && one.revision === other.revision;
}

export function teamWithHost(snapshot: Snapshot, host: string): GrantedTeam | undefined {
  return grantedTeams(snapshot).find(({ grant }) => ownsHost(grant, host));
}

/** The teams' apps whose platform is not in sight. */
export const teamsWithoutPlatform = derived((snapshot): readonly { app: App; grant: TeamGrant }[] => {
  const alone = appsIn(snapshot).filter((app) => !appsIn(snapshot).some((platform) => isTeamOf(app, platform)));
  return alone.flatMap((app) => (app.madeFrom ? [{ app, grant: app.madeFrom }] : []));
});

/** A team's copy of its grant, as the subject of a finding. */
export function copyAsSubject(app: App, { name }: TeamGrant): Resource {
  return subject(app, name, TEAM_FILE);
}

/** The platform's file for a team, as the subject of a finding or an effect. */
export function grantAsSubject({ platform, grant }: GrantedTeam): Resource {
  return subject(platform, grant.name, grantFileOf(grant));
}

function subject(app: App, name: string, file: string): Resource {
  return {
    kind: 'Team',
    name,
    labels: {},
    annotations: {},
    metadata: { name },
    spec: undefined,
    misfits: [],
    flaws: [],
    manifest: { apiVersion: 'keelson', kind: 'Team' },
    origin: { file: path.join(app.folder, file), line: 1 },
    app,
  };
}
