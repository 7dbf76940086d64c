// What a proxy makes of a request before it sends it on, or sends the client elsewhere.
import { HeaderChanges, PathRewrite, Redirect, RouteMatch } from './route';
import { replaceMatches } from '../../common/re2';
import { headerValue, HttpRequest } from '../request';

/** A match with no path is the prefix `/`. */
export function rewritePath(rewrite: PathRewrite | undefined, { path: match }: RouteMatch, path: string): string {
  if (!rewrite) return path;
  if (rewrite.type === 'regex') return replaceMatches(rewrite.pattern, path, rewrite.replacement);
  if (!match) return rewrite.replacement + path.slice(1);
  return match.type === 'prefix' ? rewrite.replacement + path.slice(match.value.length) : rewrite.replacement;
}

export function changeHeaders(request: HttpRequest, { set = {}, add = {}, remove = [] }: HeaderChanges): HttpRequest {
  const headers = new Map([...Object.entries(request.headers), ['host', request.authority]]);
  const removed = remove.map((name) => name.toLowerCase());
  for (const name of removed) headers.delete(name);
  for (const [name, value] of Object.entries(set)) headers.set(name.toLowerCase(), value);
  for (const [name, value] of Object.entries(add)) {
    const earlier = headers.get(name.toLowerCase());
    headers.set(name.toLowerCase(), earlier === undefined ? value : `${earlier},${value}`);
  }

  const { host: authority = request.authority, ...others } = Object.fromEntries(headers);
  return { ...request, authority, headers: others, token: removed.includes('authorization') ? undefined : request.token };
}

/** The `Location` of a redirect. */
export function locationOf(redirect: Redirect, request: HttpRequest): string {
  const scheme = redirect.scheme || headerValue(request, ':scheme');
  const authority = redirect.authority || request.authority;
  const path = redirect.path || request.path;
  const host = redirect.port ? `${authority.replace(/:\d+$/, '')}:${redirect.port}` : authority;
  return `${scheme}://${host}${path}${path.includes('?') ? '' : request.query}`;
}
