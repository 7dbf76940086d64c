import { albIngresses, AlbRoute } from '../../../model/fronts/alb-ingress';
import { valueCount } from '../../../model/fronts/alb-rules';
import { Rule, Violation } from '../../rule';

/** AWS does not raise this quota. */
const MAX_VALUES = 5;

function violationOf(route: AlbRoute): Violation | undefined {
  const { resource } = route.ingress;
  const name = `conditions.${route.serviceName}`;
  const count = valueCount(route);
  if (count <= MAX_VALUES) return undefined;
  const problem = `has ${count} condition values for ${route.host}, where AWS takes ${MAX_VALUES}`;
  return { resource, problem, remedy: `shorten ${name}, or match in routes` };
}

export const albConditionValues: Rule = {
  id: 'alb-condition-values',
  severity: 'error',
  summary: `An ALB rule has at most ${MAX_VALUES} condition values, counting its host and path.`,
  consequence: 'the controller would stop updating the whole group',
  check(snapshot) {
    return albIngresses(snapshot).flatMap(({ rules }) => rules.map(violationOf).find(Boolean) ?? []);
  },
};
