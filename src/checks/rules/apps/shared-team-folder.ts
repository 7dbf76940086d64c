import * as path from 'path';
import { App, checkoutOf } from '../../../manifest/app';
import { grantAsSubject, grantedTeams, rivalsFor } from '../../../model/apps';
import { Doubt } from '../../../model/verdict';
import { Rule } from '../../rule';

const UNPUBLISHED: Doubt = { because: 'they may go to different repositories or branches; check the checkout after publishing' };

function repositoryOf(app: App): string | undefined {
  const checkout = checkoutOf(app);
  return checkout === undefined ? undefined : path.resolve(checkout);
}

export const sharedTeamFolder: Rule = {
  id: 'shared-team-folder',
  severity: 'warning',
  summary: 'No two platforms in one repository grant the same folder to a team.',
  consequence: 'both would apply whatever is published there',
  *check(snapshot) {
    for (const team of grantedTeams(snapshot)) {
      for (const rival of rivalsFor(team, snapshot.facts.appsOfAllUnits ?? [])) {
        const [ours, theirs] = [team.platform, rival].map(repositoryOf);
        const arePublished = ours !== undefined && theirs !== undefined;
        if (arePublished && ours !== theirs) continue;
        yield {
          resource: grantAsSubject(team),
          problem: `has the folder ${team.grant.path}, which the platform at ${rival.path} gives out too`,
          remedy: 'unless the platform is moving, give each Team a path of its own',
          doubt: arePublished ? undefined : UNPUBLISHED,
        };
      }
    }
  },
};
