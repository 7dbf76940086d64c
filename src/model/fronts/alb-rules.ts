// The conditions and actions of an ALB's listener rules.
import { jsonOf } from './alb-annotations';
import { AlbRoute } from './alb-ingress';
import { escapeRegex, matchesWhole } from '../../common/re2';
import { TEXTS } from '../../manifest/shapes/common';
import { fit, Typed } from '../../manifest/shapes/shape';
import { decodeUnreserved, withoutDotSegments } from '../mesh/paths';
import { hostOf, HttpRequest } from '../request';
import { all, every, Verdict } from '../verdict';

const VALUES = { values: TEXTS, regexValues: TEXTS } as const;
const CONDITION = {
  field: 'text',
  hostHeaderConfig: VALUES,
  pathPatternConfig: VALUES,
  httpHeaderConfig: { httpHeaderName: 'text', ...VALUES },
  httpRequestMethodConfig: VALUES,
  sourceIpConfig: VALUES,
  queryStringConfig: { values: [{ key: 'text', value: 'text' }] },
} as const;

const ACTION = {
  type: 'text',
  fixedResponseConfig: { statusCode: 'text' },
  redirectConfig: { protocol: 'text', host: 'text', port: 'text', path: 'text', query: 'text', statusCode: 'text' },
  forwardConfig: { targetGroups: [{ serviceName: 'text', servicePort: 'port', weight: 'integer' }] },
} as const;

type AlbCondition = Typed<typeof CONDITION>;
export type AlbAction = Typed<typeof ACTION>;

/** The conditions that an annotation adds to a rule, or nothing if it is not a JSON list. */
export function albConditionsOf({ ingress, serviceName }: AlbRoute): readonly AlbCondition[] | undefined {
  const annotation = ingress.annotation(`conditions.${serviceName}`);
  return annotation === undefined ? [] : fit(jsonOf(annotation), [CONDITION] as const).value;
}

/** What a rule does in place of forwarding to a Service, or nothing if the annotation is missing or broken. */
export function albActionOf({ ingress, serviceName }: AlbRoute): AlbAction | undefined {
  return fit(jsonOf(ingress.annotation(`actions.${serviceName}`) ?? ''), ACTION).value;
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
  return all(
    hostPatterns(route).length === 0 || namesHost(route, hostOf(request)),
    pathMatches(route, request.path),
    every(conditions, (condition) => conditionHolds(condition, request)),
  );
}

/** An ALB tests the normalized path, and forwards the one that it was sent. */
function pathMatches(route: AlbRoute, path: string): Verdict {
  if (route.ingress.annotation('use-regex-path-match') === 'true') return undefined;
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
