// What Keelson says of a recorded group.
import { CLASSES, Group, ingressesOf, surroundingsIn } from '.';
import { RuleFinding, runRules } from '../../../src/checks/rule';
import { RULES } from '../../../src/checks/rules';
import { snapshotOf } from '../../snapshot';

/** The rules that say that the controller cannot build its model. The others are about AWS, or about a model that is built. */
const ON_THE_MODEL = ['alb-refused-ingress', 'alb-group-conflict', 'ingress-port', 'ingress-target-type'];
const rules = RULES.filter(({ id }) => ON_THE_MODEL.includes(id));

/** With a stage, the manifests count as all that the cluster has, as they were in the lab. */
export function refusalsOf(group: Group): RuleFinding[] {
  const manifests = [...CLASSES, ...surroundingsIn('shop'), ...ingressesOf(group, 'shop')];
  const snapshot = snapshotOf(manifests, {}, () => 'apps');
  return runRules(rules, snapshot);
}
