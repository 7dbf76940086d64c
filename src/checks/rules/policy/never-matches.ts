import { show } from '../../../common/problems';
import { AUTHORIZATION_POLICY } from '../../../manifest/kinds';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { rulesOf } from '../../../model/mesh/clauses';
import { allConditions, HOST, METHOD, PATH } from '../../../model/mesh/conditions';
import { Rule } from '../../rule';

/** A policy's `*` is a wildcard only once, at the start or at the end. */
function hasLiteralStar(pattern: string): boolean {
  const rest = pattern.startsWith('*') ? pattern.slice(1) : pattern.slice(0, -1);
  return rest.includes('*');
}

// Each function below gives the remedy for a pattern that no request meets.

function mendMethod(method: string): string | undefined {
  if (/[\s,|]/.test(method)) return 'give each method its own entry';
  return method === method.toUpperCase() ? undefined : `write ${method.toUpperCase()}`;
}

function mendPath(path: string): string | undefined {
  if (path.includes('{*')) return undefined;
  if (hasLiteralStar(path)) return 'write {*} for one segment and {**} for several, as "*" is a wildcard only once and at an end';
  if (path.includes('?')) return 'leave out the query, as the path is compared without it';
  return /^[^/*]/.test(path) ? `write /${path}` : undefined;
}

function mendHost(host: string): string | undefined {
  if (host.includes('/')) return 'write the host alone, with no scheme or path';
  return hasLiteralStar(host) ? 'use "*" only once, at the start or at the end' : undefined;
}

const MENDERS = new Map([
  [METHOD, { what: 'method', mend: mendMethod }],
  [PATH, { what: 'path', mend: mendPath }],
  [HOST, { what: 'host', mend: mendHost }],
]);

export const conditionNeverMatches: Rule = {
  id: 'condition-never-matches',
  severity: 'warning',
  summary: "A policy's methods are in capitals, its paths start with a slash, and `*` is only at the start or the end.",
  consequence: 'the requests that it is meant for would not meet it',
  *check(snapshot) {
    for (const resource of snapshot.ofKind(AUTHORIZATION_POLICY)) {
      for (const { attribute, values, notValues } of rulesOf(snapshot, resource).flatMap(allConditions)) {
        const mender = MENDERS.get(attribute);
        if (!mender) continue;
        for (const pattern of [...values, ...notValues]) {
          const remedy = mender.mend(pattern);
          if (!remedy || hasPlaceholder(pattern)) continue;
          yield { resource, problem: `has the ${mender.what} ${show(pattern)}, which is compared letter for letter`, remedy };
        }
      }
    }
  },
};
