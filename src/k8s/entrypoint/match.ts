import * as networking from '#imports/networking.istio.io';
import { checkFilled, urlPath } from './formats';
import { HttpMethod, RouteOptions } from './route-props';
import { matching, oneOf } from '../../common/formats';
import { Problems } from '../../common/problems';
import { escapeRegex } from '../../common/re2';
import { decodeUnreserved } from '../../model/mesh/paths';

// Istio ignores the first four in a header match, and Envoy has no `host` header to match.
const headerName = matching(
  /^(?!(uri|scheme|method|authority|host)$)[a-z0-9][a-z0-9_-]*$/,
  'a header name in lower case, other than uri, scheme, method, authority and host',
);
const headerValue = matching(/^[!-~]([ -~]*[!-~])?$/, 'a header value: use printable ASCII, with no space at either end');

/** A prefix without its last slash, so that the root is empty and a path below it always continues with "/". */
export const stem = (prefix: string): string => prefix.replace(/\/$/, '');

export const isBelow = (path: string, prefix: string): boolean => path === prefix || path.startsWith(`${prefix}/`);

export function checkMatch(problems: Problems, route: RouteOptions): void {
  problems.check('pathPrefix', route.pathPrefix, urlPath);
  problems.check('path', route.path, urlPath);
  problems.check('rewritePath', route.rewritePath, urlPath);
  problems.checkMap('headers', route.headers, headerName, headerValue);
  checkFilled(problems, 'methods', route.methods, oneOf(HttpMethod));
  if (route.path != null && route.pathPrefix != null) problems.add('give only one of path and pathPrefix');
}

/** The requests that a route takes, and the paths that its backends see. */
export class Match {
  private readonly path?: string;
  private readonly prefix: string;
  private readonly headers: [name: string, value: string][];
  private readonly methods?: HttpMethod[];
  private readonly rewritePath?: string;

  constructor(route: RouteOptions) {
    this.path = route.path == null ? undefined : decodeUnreserved(route.path);
    this.prefix = stem(decodeUnreserved(route.pathPrefix ?? ''));
    this.headers = Object.entries(route.headers ?? {});
    this.methods = route.methods ? [...new Set(route.methods)].sort() : undefined;
    this.rewritePath = route.rewritePath == null ? undefined : decodeUnreserved(route.rewritePath);
  }

  /** Whether it takes every request whose path is below a prefix. */
  public takesAllBelow(prefix: string): boolean {
    return this.path === undefined && isBelow(prefix, this.prefix) && this.headers.length === 0 && !this.methods;
  }

  /** The earlier matches that between them take every request of this one; none if some request still gets here. */
  public shadowedBy(earlier: readonly Match[]): Match[] {
    const wider = earlier.filter((other) => other.coversPathAndHeadersOf(this));
    const takers = (this.methods ?? [undefined]).map((method) => wider.find(({ methods }) => !methods || methods.includes(method!)));
    return takers.includes(undefined) ? [] : [...new Set(takers as Match[])];
  }

  /** The one path that it matches, or else its prefix. */
  public get basePath(): string {
    return this.path ?? this.prefix;
  }

  /** Whether some request with this path and method gets here, past the earlier matches. */
  public gets(path: string, method: string, earlier: readonly Match[]): boolean {
    const takes = (match: Match) => match.takesPath(path) && match.takesMethod(method) && match.coversHeadersOf(this);
    return takes(this) && !earlier.some(takes);
  }

  /** What the backends see of a path, if it matches. */
  public forwardedPath(path: string): string | undefined {
    if (!this.takesPath(path)) return undefined;
    if (this.path !== undefined) return this.rewritePath ?? path;
    return stem(this.rewritePath ?? this.prefix) + path.slice(this.prefix.length) || '/';
  }

  /** The paths that clients send for the backends to see this one. */
  public sentPaths(forwarded: string): string[] {
    const rest = forwarded.slice(stem(this.rewritePath ?? this.prefix).length);
    const candidates = new Set([this.basePath, this.prefix + rest]);
    return [...candidates].filter((path) => path !== '' && this.forwardedPath(path) === forwarded);
  }

  public toIstio({ withDisguises = false } = {}): Pick<networking.VirtualServiceSpecHttp, 'match' | 'rewrite'> {
    if (this.takesAllBelow('')) return {};
    const { methods } = this;
    const method = methods && (methods.length === 1 ? { exact: methods[0] } : { regex: methods.join('|') });
    const headers = this.headers.length > 0 ? Object.fromEntries(this.headers.map(([name, exact]) => [name, { exact }])) : undefined;
    const uris = [...this.uris(), ...(withDisguises ? this.disguises() : [])];
    return { match: uris.map((uri) => ({ uri, method, headers })), rewrite: this.rewrite() };
  }

  private takesPath(path: string): boolean {
    return this.path === undefined ? isBelow(path, this.prefix) : path === this.path;
  }

  private takesMethod(method: string): boolean {
    return this.methods?.includes(method as HttpMethod) ?? true;
  }

  private coversHeadersOf(other: Match): boolean {
    return this.headers.every(([name, value]) => other.headers.some((header) => header[0] === name && header[1] === value));
  }

  private coversPathAndHeadersOf(other: Match): boolean {
    const coversPath = this.path === undefined ? isBelow(other.basePath, this.prefix) : this.path === other.path;
    return coversPath && this.coversHeadersOf(other);
  }

  /** Istio's prefix is one of characters, so whole segments take two matches. */
  private uris(): networking.VirtualServiceSpecHttpMatchUri[] {
    if (this.path !== undefined) return [{ exact: this.path }];
    return [...(this.prefix ? [{ exact: this.prefix }] : []), { prefix: `${this.prefix}/` }];
  }

  /** Servers differ in whether they merge slashes, decode them, drop what follows a semicolon or mind the case. The gateway does none. */
  private disguises(): networking.VirtualServiceSpecHttpMatchUri[] {
    const segments = this.basePath.split('/').filter((segment) => segment !== '');
    if (segments.length === 0) return [];
    const slashes = '((;[^/]*)?(/|%2F|%5C)(\\.;[^/]*/)?)+';
    const climb = '(.*(/|%2F|%5C)\\.\\.)?';
    const end = this.path === undefined ? '((/|;|%2F|%5C).*)?' : '(;[^/]*|/)*';
    return [{ regex: `(?i)${climb}${segments.map((segment) => slashes + escapeRegex(segment)).join('')}${end}` }];
  }

  /** A plain rewrite replaces whichever of the two matched, and so would lose or double a slash. */
  private rewrite(): networking.VirtualServiceSpecHttpRewrite | undefined {
    if (this.rewritePath === undefined) return undefined;
    if (this.path !== undefined) return { uri: this.rewritePath };
    const [from, to] = [`^${escapeRegex(this.prefix)}`, stem(this.rewritePath)];
    return { uriRegexRewrite: this.prefix && to ? { match: from, rewrite: to } : { match: `${from}/?`, rewrite: `${to}/` } };
  }
}
