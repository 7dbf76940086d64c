// A team's output against what its platform grants now, which may be newer than what the team's synth saw.
import { Data, firstDifference } from '../../../common/objects';
import { listed } from '../../../common/wording';
import { isTeamOf } from '../../../manifest/app';
import { grantFileOf, TeamGrant } from '../../../manifest/team';
import { appsIn, copyAsSubject, grantedTeams } from '../../../model/apps';
import { Rule } from '../../rule';

const SYNTH_AGAIN = "synthesize the team's app from the platform's present file";

/** A grant less the hosts, namespaces and kinds that it has gained since `older`. An output that uses none of them is as good as before. */
function withoutAdditions(grant: TeamGrant, older: TeamGrant): TeamGrant {
  const hadHost = (host: string) => older.hosts.includes(host);
  const newNamespaces = grant.namespaces.filter((namespace) => !older.namespaces.includes(namespace));
  const isInNewNamespace = ({ kind, metadata }: Data) => newNamespaces.includes(kind === 'Namespace' ? metadata.name : metadata.namespace);
  const ingresses = grant.ingresses.map((ingress) => ({ ...ingress, hosts: ingress.hosts.filter(hadHost) }));
  return {
    ...grant,
    hosts: grant.hosts.filter(hadHost),
    ingresses: ingresses.filter(({ hosts }) => hosts.length > 0),
    namespaces: grant.namespaces.filter((namespace) => !newNamespaces.includes(namespace)),
    supplied: grant.supplied.filter((object) => !isInNewNamespace(object)),
    // team-overreach holds the output to the present lists.
    additionalKinds: older.additionalKinds,
    platformObjects: older.platformObjects,
    installedKinds: older.installedKinds,
    unlisted: older.unlisted,
  };
}

export const staleTeamFile: Rule = {
  id: 'stale-team-file',
  severity: 'warning',
  summary: "A team's output was made from the current team file, or from an older one to which the platform has only added.",
  consequence: 'it was written and checked for a mesh, hosts or limits that may no longer hold',
  *check(snapshot) {
    for (const { grant, platform, app } of grantedTeams(snapshot)) {
      const copy = app?.madeFrom;
      if (!copy) continue;
      const now = withoutAdditions(grant, copy);
      const fields = Object.keys({ ...now, ...copy }) as (keyof TeamGrant)[];
      const changed = fields.filter((field) => firstDifference(now[field], copy[field]));
      if (changed.length === 0) continue;
      yield {
        resource: copyAsSubject(app, copy),
        problem: `was made from a team file that differs from ${platform.path}/${grantFileOf(grant)} in ${listed(changed)}`,
        remedy: `${SYNTH_AGAIN}, and publish it`,
      };
    }
  },
};

export const teamWithoutGrant: Rule = {
  id: 'team-without-grant',
  severity: 'warning',
  summary: "The platform has a `Team` whose `path` is the folder of a team's output.",
  consequence: 'nothing applies that folder',
  *check(snapshot) {
    const granted = new Set(grantedTeams(snapshot).map(({ app }) => app));
    for (const app of appsIn(snapshot).filter((one) => !granted.has(one))) {
      const platform = appsIn(snapshot).find((other) => isTeamOf(app, other));
      if (!platform || !app.madeFrom) continue;
      const moved = platform.grants.find(({ name }) => name === app.madeFrom?.name);
      yield {
        resource: copyAsSubject(app, app.madeFrom),
        problem: `is written for ${app.path}, which the platform at ${platform.path} gives to no team`,
        remedy: moved
          ? `${SYNTH_AGAIN}, which has the path ${moved.path}, and delete this folder`
          : 'add the Team again, or delete this folder',
      };
    }
  },
};
