// The conditions and actions of an ALB's listener rules.
import { flagOf } from './alb-annotations';
import { AlbIngress, AlbRoute } from './alb-ingress';
import { ACTION, CONDITIONS, readJson } from './alb-json';
import { escapeRegex, matchesWhole } from '../../common/re2';
import { Typed } from '../../manifest/shapes/shape';
import { decodeUnreserved, withoutDotSegments } from '../mesh/paths';
import { hostOf, HttpRequest } from '../request';
import { all, every, Verdict } from '../verdict';

type AlbCondition = Typed<typeof CONDITIONS>[number];
export type AlbAction = Typed<typeof ACTION>;

/** The conditions that an annotation adds to a rule, or nothing if it is not a JSON list. */
export function albConditionsOf({ ingress, serviceName }: AlbRoute): readonly AlbCondition[] | undefined {
  const annotation = ingress.annotation(`conditions.${serviceName}`);
  return annotation === undefined ? [] : readJson(annotation, CONDITIONS).value;
}

/** What a rule does in place of forwarding to a Service, or nothing if the annotation is missing or broken. */
export function albActionOf({ ingress, serviceName }: AlbRoute): AlbAction | undefined {
  return readJson(ingress.annotation(`actions.${serviceName}`), ACTION).value;
}

/** Before the annotation `ssl-redirect`, an Ingress redirected by a first rule with an action of its own. */
export function redirectsByAction({ rules: [first] }: AlbIngress): boolean {
  return first?.isAction && albActionOf(first)?.type === 'redirect';
}

/** None if the rule takes every host. */
export function hostPatterns(route: AlbRoute): string[] {
  const added = (albConditionsOf(route) ?? []).flatMap(({ hostHeaderConfig }) => hostHeaderConfig?.values ?? []);
  return route.host === '*' ? added : [route.host, ...added];
}

/** None if the rule takes every path. The prefix `/a` becomes the two patterns `/a` and `/a/*`. */
export function pathPatterns(route: AlbRoute): string[] {
  const added = (albConditionsOf(route) ?? []).flatMap(({ pathPatternConfig }) => pathPatternConfig?.values ?? []);
  if (route.path === undefined) return added;
  if (route.pathType !== 'Prefix') return [route.path, ...added];
  const stem = route.path.replace(/\/$/, '');
  return stem === '' ? ['/*', ...added] : [stem, `${stem}/*`, ...added];
}

/** How many values a rule's conditions have, which AWS limits. */
export function valueCount(route: AlbRoute): number {
  const others = (albConditionsOf(route) ?? []).flatMap((condition): readonly unknown[] => [
    ...(condition.httpHeaderConfig?.values ?? []),
    ...(condition.httpRequestMethodConfig?.values ?? []),
    ...(condition.sourceIpConfig?.values ?? []),
    ...(condition.queryStringConfig?.values ?? []),
    ...regexValuesOf(condition),
  ]);
  return hostPatterns(route).length + pathPatterns(route).length + others.length;
}

function regexValuesOf({ hostHeaderConfig, pathPatternConfig, httpHeaderConfig }: AlbCondition): string[] {
  return [hostHeaderConfig, pathPatternConfig, httpHeaderConfig].flatMap((config) => config?.regexValues ?? []);
}

export function namesHost(route: AlbRoute, host: string): boolean {
  return anyGlob(hostPatterns(route), host);
}

export function ruleMatches(route: AlbRoute, request: HttpRequest): Verdict {
  const conditions = albConditionsOf(route);
  if (!conditions || conditions.some((condition) => regexValuesOf(condition).length > 0)) return undefined;
  if (hostPatterns(route).length > 0 && !namesHost(route, hostOf(request))) return false;
  return all(
    pathMatches(route, request.path),
    every(conditions, (condition) => conditionHolds(condition, request)),
  );
}

/** An ALB tests the normalized path, and forwards the one that it was sent. */
function pathMatches(route: AlbRoute, path: string): Verdict {
  if (flagOf(route.ingress.annotation('use-regex-path-match'))) return undefined;
  const patterns = pathPatterns(route);
  return patterns.length === 0 || patterns.some((glob) => globMatches(glob, withoutDotSegments(decodeUnreserved(path))));
}

function conditionHolds(condition: AlbCondition, { method, headers, query }: HttpRequest): Verdict {
  switch (condition.field) {
    case 'host-header':
    case 'path-pattern':
      return true;
    case 'http-request-method':
      return (condition.httpRequestMethodConfig?.values ?? []).includes(method);
    case 'http-header': {
      const { httpHeaderName = '', values = [] } = condition.httpHeaderConfig ?? {};
      const name = httpHeaderName.toLowerCase();
      return Object.hasOwn(headers, name) && anyGlob(values, headers[name]);
    }
    case 'query-string': {
      const given = [...new URLSearchParams(query)];
      const wanted = condition.queryStringConfig?.values ?? [];
      return wanted.some(({ key = '*', value = '' }) => given.some(([name, text]) => anyGlob([key], name) && anyGlob([value], text)));
    }
    default:
      return undefined;
  }
}

/** Without regard to case. */
function anyGlob(globs: readonly string[], value: string): boolean {
  return globs.some((glob) => globMatches(glob.toLowerCase(), value.toLowerCase()));
}

/** In an ALB's pattern, `*` is any text and `?` any character. */
function globMatches(glob: string, value: string): boolean {
  if (!/[*?]/.test(glob)) return glob === value;
  const pieces = glob.split('*').map((piece) => piece.split('?').map(escapeRegex).join('.'));
  return matchesWhole(pieces.join('.*'), value);
}
