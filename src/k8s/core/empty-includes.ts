import { Chart, Include } from 'cdk8s';
import { AppFinding } from './context';
import { Rendering } from './render';
import { findingAt } from './warnings';
import { groupBy } from '../../common/objects';

const MESSAGE =
  'this Include holds no object, so nothing of it would be deployed, and what it held before would be deleted; ' +
  'cdk8s reads nothing from a folder or a symbolic link, so give the real path of each file to an Include of its own';

/** One among others that hold objects is passed over, since the program may have emptied it, as when it drops a Namespace. */
export function emptyIncludes(rendering: Rendering): AppFinding[] {
  const includes = rendering.constructs.filter((scope) => scope instanceof Include);
  const byChart = groupBy(includes, (include) => include.node.scopes.filter(Chart.isChart).at(-1));
  const allEmpty = [...byChart.values()].filter((ofChart) => ofChart.every(({ node }) => node.children.length === 0));
  return allEmpty.flat().map((include) => findingAt(include, 'empty-include', MESSAGE));
}
