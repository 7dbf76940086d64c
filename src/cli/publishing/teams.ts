// Holds an output to what the platform in the checkout grants its teams.
import * as fs from 'fs';
import * as path from 'path';
import { Outgoing } from './outputs';
import { isBootstrapFolder } from './places';
import { acknowledged, placedMessage } from '../../checks/finding';
import { acknowledgementOf, RuleFinding, runRules } from '../../checks/rule';
import { RULES } from '../../checks/rules';
import { realPath } from '../../common/output/disk';
import { listed, underHeading } from '../../common/wording';
import { Snapshot } from '../../manifest/snapshot';
import { grantFileOf, ownsHost, ownsNamespace, TeamGrant } from '../../manifest/team';
import { formatTeamFile, readTeamFile } from '../../manifest/team-file';
import { rivalsFor } from '../../model/apps';
import { FoundApp } from '../../sources/apps/find';
import { readApps } from '../../sources/apps/neighbours';
import { isWithin, upwardsFrom } from '../../sources/render/tree';
import { entryOf, keyOf } from '../baseline/entry';

/** Both a team's own folder and those that a platform grants. */
export function refuseAdministratorsFolders({ app }: Outgoing, checkout: string): void {
  const top = realPath(checkout);
  for (const grant of app.madeFrom ? [app.madeFrom] : app.grants) {
    const above = upwardsFrom(realPath(path.join(checkout, grant.path))).filter((folder) => isWithin(folder, top));
    const bootstrap = above.find(isBootstrapFolder);
    if (bootstrap === undefined) continue;
    const shown = path.join(checkout, path.relative(top, bootstrap));
    const remedy =
      bootstrap === top
        ? 'bootstrap Flux on a folder such as clusters/production, and keep the teams outside it'
        : "give the platform's Team a path outside that folder";
    throw new Error(
      `the team ${grant.name} has the path ${grant.path}, but ${path.join(shown, 'flux-system')} shows that Flux applies all of ${shown} with an administrator's rights; ${remedy}`,
    );
  }
}

/** Throws unless the platform still grants all that a team's output was made from. Returns a warning if the grant has changed otherwise. */
export function holdToGrant({ app, output }: Outgoing, all: readonly Outgoing[], checkout: string): string[] {
  const { madeFrom, folder } = app;
  if (!madeFrom) return [];
  const file = path.join(checkout, madeFrom.platformPath, grantFileOf(madeFrom));
  const present = presentGrant(madeFrom, file, all);
  if (!present) {
    throw new Error(
      `${folder} is for the team ${madeFrom.name} of the platform at ${madeFrom.platformPath}, but there is no ${file}; pull the checkout, or have the platform publish its Team first; if the platform has moved, run synth again with the new teamFile`,
    );
  }

  const remedy = `run synth again from ${file}`;
  if (present.path !== output.path) {
    throw new Error(
      `${folder} is for ${output.path}, but the platform gives the team ${present.name} the folder ${present.path}; ${remedy}`,
    );
  }
  if (present.delivery.tool !== madeFrom.delivery.tool) {
    throw new Error(
      `${folder} was made for the delivery ${madeFrom.delivery.tool}, but the platform's is ${present.delivery.tool}; ${remedy}`,
    );
  }
  const withdrawn = withdrawnSince(madeFrom, present);
  if (withdrawn.length > 0) {
    throw new Error(
      `${folder} was made when the team ${present.name} had ${listed(withdrawn)}, which the platform no longer gives it; ${remedy}, and remove what synth then refuses`,
    );
  }
  if (formatTeamFile(present) === formatTeamFile(madeFrom)) return [];
  const broken = errorsOnlyUnder(present, app);
  if (broken.length > 0) {
    throw new Error(underHeading(`${folder} does not fit the platform's present team file; ${remedy}`, broken.map(lineOf)));
  }
  return [`${folder} was made from a team file that differs from the platform's; ${remedy}, so that it is checked against that`];
}

function withdrawnSince(earlier: TeamGrant, present: TeamGrant): string[] {
  return [
    ...earlier.namespaces.filter((name) => !ownsNamespace(present, name)).map((name) => `the namespace ${name}`),
    ...earlier.hosts.filter((host) => !ownsHost(present, host)).map((host) => `the host ${host}`),
  ];
}

/** A platform may narrow a grant, but its owners should know which team has to act. */
export function warningsOfOutdatedTeams(platform: FoundApp, neighbours: readonly FoundApp[]): string[] {
  return neighbours.flatMap(({ madeFrom, folder }) => {
    if (madeFrom?.platformPath !== platform.path) return [];
    const present = platform.grants.find(({ name }) => name === madeFrom.name);
    if (!present) return [];
    const withdrawn = withdrawnSince(madeFrom, present);
    if (present.path !== madeFrom.path) withdrawn.push(`the folder ${madeFrom.path}`);
    if (withdrawn.length === 0) return [];
    return `${platform.folder} no longer gives the team ${present.name} ${listed(withdrawn)}, which it had when ${folder} was made; have the team run synth and publish again`;
  });
}

/** It is no refusal, since a platform that moves is in two folders for a while. */
export function warningsOfSharedFolders(platform: FoundApp, others: readonly FoundApp[]): string[] {
  return platform.grants.flatMap((grant) => {
    const [rival] = rivalsFor({ platform, grant }, others);
    if (!rival) return [];
    return `${platform.folder} gives the team ${grant.name} the folder ${grant.path}, which the platform at ${rival.path} gives out too, so both would apply whatever is published there; unless the platform is moving, give each Team a path of its own`;
  });
}

/** A platform that is published along with its team counts as it will be. */
function presentGrant({ name, platformPath }: TeamGrant, file: string, all: readonly Outgoing[]): TeamGrant | undefined {
  const platform = all.find(({ app }) => app.path === platformPath);
  if (platform) return platform.app.grants.find((grant) => grant.name === name);
  return fs.existsSync(file) ? readTeamFile(file) : undefined;
}

/** Whether a changed limit, such as a stricter Pod Security level, narrows a team shows only in what it does to the team's objects. */
function errorsOnlyUnder(present: TeamGrant, app: FoundApp): RuleFinding[] {
  const { resources, facts } = readApps([app]);
  const errorsUnder = (madeFrom: TeamGrant | undefined): RuleFinding[] => {
    const version = { ...app, madeFrom };
    const own = resources.map((resource) => ({ ...resource, app: version }));
    const findings = runRules(RULES, new Snapshot(own, { ...facts, apps: [version] }));
    return findings
      .map((finding) => acknowledged(finding, acknowledgementOf(finding, undefined)))
      .filter(({ status }) => status === 'error');
  };
  const before = new Set(errorsUnder(app.madeFrom).map((error) => keyOf(entryOf(error))));
  return errorsUnder(present).filter((error) => !before.has(keyOf(entryOf(error))));
}

export function lineOf(finding: RuleFinding): string {
  return `${placedMessage(finding)} (${finding.id})`;
}
