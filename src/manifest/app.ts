import * as path from 'path';
import { TeamGrant } from './team';
import { endsIn } from '../common/output/identity';

/** The output of one `GitOpsApp`, as it was read from a folder. */
export interface App {
  /** As messages name it. */
  readonly folder: string;
  /** Where the folder belongs in Git. It tells an app from the others of its cluster, and from one commit to the next. */
  readonly path: string;
  /** The delivery's `name`. Left out where no object at the top of the folder has one. */
  readonly name?: string;
  readonly usesFlux: boolean;
  /** For a team's app: the grant that it was made from. */
  readonly madeFrom?: TeamGrant;
  /** What it grants to its teams now. */
  readonly grants: readonly TeamGrant[];
}

/** Whether an app is applied by what another writes for one of its teams. */
export function isTeamOf(app: App | undefined, platform: App | undefined): boolean {
  if (!app || !platform) return false;
  return app.madeFrom?.platformPath === platform.path || platform.grants.some((grant) => grant.path === app.path);
}

/** The top of the repository in which an app lies at its own path. Nothing for a copy elsewhere, such as cdk8s.out. */
export function checkoutOf(app: App): string | undefined {
  if (!endsIn(path.resolve(app.folder), app.path)) return undefined;
  return path.join(app.folder, ...app.path.split('/').map(() => '..'));
}
