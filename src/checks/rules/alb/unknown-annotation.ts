import { annotationNamed, ANNOTATIONS, familyOf } from './annotations';
import { choose } from './formats';
import { CONDITION_FIELDS } from './json-formats';
import { nearMatch } from '../../../common/near-match';
import { show } from '../../../common/problems';
import { derived } from '../../../model/derived';
import { ALB_PREFIX } from '../../../model/fronts/alb-annotations';
import { AlbIngress, albIngresses } from '../../../model/fronts/alb-ingress';
import { albConditionsOf } from '../../../model/fronts/alb-rules';
import { targetGroups } from '../../../model/fronts/alb-target-groups';
import { Rule, Violation } from '../../rule';

type Unknown = Omit<Violation, 'resource'>;

/** Such as `alb.ingress.k8s.io/` and `alb.kubernetes.io/`. */
const LIKE_THE_PREFIX = /^alb\.(ingress\.)?(kubernetes\.io|k8s\.io|k8s\.aws)\/$/;

const wordsOf = (name: string) => name.split(/[-._]/);

/** Beyond one slip: other separators, or a word left out. A word more may well be a new annotation. */
function meantName(name: string): string | undefined {
  const known = [...ANNOTATIONS.keys()];
  const family = nearMatch(
    familyOf(name),
    known.filter((one) => one.endsWith('.')),
  );
  if (family) return family + name.slice(familyOf(name).length);

  const byLetters = new Map(known.map((one) => [wordsOf(one).join(''), one]));
  const typed = wordsOf(name).join('');
  const near = nearMatch(typed, byLetters.keys());
  if (near) return byLetters.get(near);

  const lacksOneWord = (words: string[]) => words.some((_, left) => words.filter((__, index) => index !== left).join('') === typed);
  const longer = known.filter((one) => lacksOneWord(wordsOf(one)));
  return longer.length === 1 ? longer[0] : undefined;
}

/** Remembered, since many Ingresses have the same annotations. */
const judged = derived((_, key: string): Unknown | undefined => {
  const prefix = key.slice(0, key.indexOf('/') + 1);
  const name = key.slice(prefix.length);
  const problem = `has the annotation ${key}`;
  if (prefix !== ALB_PREFIX) {
    // `nlb.` and the like are one slip away too, but are other controllers' own.
    const isSlip = LIKE_THE_PREFIX.test(prefix) || (prefix.startsWith('al') && nearMatch(prefix, [ALB_PREFIX]));
    return isSlip && annotationNamed(name) ? { problem, remedy: `did you mean ${ALB_PREFIX}${name}?` } : undefined;
  }
  if (annotationNamed(name)) return undefined;

  const meant = meantName(name);
  if (meant) return { problem, remedy: `did you mean ${meant}?` };
  return {
    problem,
    remedy: 'check its spelling',
    doubt: { because: 'version 3.5.0 of the controller has none such, but a newer one may' },
  };
});

function* unknownConditions({ resource, rules }: AlbIngress): Iterable<Violation> {
  for (const route of rules) {
    for (const { field = '' } of albConditionsOf(route) ?? []) {
      if (CONDITION_FIELDS.includes(field)) continue;
      yield {
        resource,
        problem: `has the field ${show(field)} in conditions.${route.serviceName}`,
        remedy: choose(field, CONDITION_FIELDS),
      };
    }
  }
}

export const unknownAnnotation: Rule = {
  id: 'unknown-annotation',
  severity: 'warning',
  summary:
    'The load balancer controller knows each annotation that is meant for it, on an Ingress or its Services. It also knows each field in a `conditions.*` annotation.',
  consequence: 'the controller would silently ignore it',
  *check(snapshot) {
    const ingresses = albIngresses(snapshot);
    const services = new Set(targetGroups(snapshot).flatMap(({ service }) => service?.resource ?? []));
    for (const resource of [...ingresses.map((ingress) => ingress.resource), ...services]) {
      for (const key in resource.annotations) {
        const unknown = judged(snapshot, key);
        if (unknown) yield { resource: resource.impliedBy ?? resource, ...unknown };
      }
    }
    for (const ingress of ingresses) yield* unknownConditions(ingress);
  },
};
