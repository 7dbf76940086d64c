// `jwt.openPaths` are paths as clients send them, and the sidecar sees them after the routes have rewritten them.
// This file works out what a sidecar may let through without a token on one port.
import { isBelow, Match } from './match';
import { HttpMethod } from './route-props';
import { groupBy } from '../../common/objects';

/** Stands for the methods that a route cannot name, such as TRACE. */
const OTHER_METHOD = 'OTHER';
const METHODS: readonly string[] = [...Object.values(HttpMethod), OTHER_METHOD];

const EVERY_PATH = '/*';

/** A route of the entrypoint, as seen from one port of some pods. */
export interface RouteToPort {
  readonly match: Match;
  /** The route's backends that are, or may be, this port. Two with the same text are known to be one. */
  readonly backends: readonly string[];
}

/** Requests that need a token, in the fields of an AuthorizationPolicy. */
export interface GuardedRequests {
  readonly paths?: string[];
  readonly notPaths?: string[];
  readonly methods?: string[];
  readonly notMethods?: string[];
}

/** A request that reaches the port. */
interface Arrival {
  readonly backend: string;
  readonly sentPath: string;
  /** Whether the client sent it below one of the open paths. */
  readonly isOpen: boolean;
}

/**
 * The paths that a port sees, split into patterns such as `/docs` and `/docs/*`. A path belongs to the narrowest pattern
 * that matches it, and all paths of one pattern are routed alike, so one example of each tells whether it is open.
 */
export class OpenPaths {
  private readonly patterns: readonly string[];
  private readonly methods: readonly string[];

  /** @param routes all routes, in the order in which they are tried */
  constructor(
    private readonly routes: readonly RouteToPort[],
    private readonly openPrefixes: readonly string[],
    options: { readonly openPreflight: boolean },
  ) {
    this.methods = METHODS.filter((method) => !options.openPreflight || method !== HttpMethod.OPTIONS);
    this.patterns = openPrefixes.length === 0 ? [EVERY_PATH] : this.splitPaths();
  }

  /** The requests to this port that need a token. */
  public guarded(): GuardedRequests[] {
    const byMethod = this.methods.map((method) => ({ method, guarded: this.guardedPaths(method) }));
    const alike = groupBy(byMethod, ({ guarded }) => JSON.stringify(guarded));
    return [...alike.values()].flatMap((group) => {
      const methods = methodFields(group.map(({ method }) => method));
      return group[0].guarded.map((paths) => ({ ...paths, ...methods }));
    });
  }

  /** Says how the open paths would open more than they lead to, if they would. */
  public problem(): string | undefined {
    for (const method of this.methods) {
      const opensEverything = this.isOpen(EVERY_PATH, method);
      for (const pattern of this.patterns) {
        const arrivals = this.arrivals(pattern, method);
        const opened = arrivals.filter(({ isOpen }) => isOpen);
        if (opened.length === 0) continue;

        for (const closed of arrivals.filter(({ isOpen }) => !isOpen)) {
          if (!opened.some(({ backend }) => backend === closed.backend)) return portsLookAlike(opened[0], closed);
          if (opensEverything) return opensWholeBackend(opened[0], closed);
        }
      }
    }
    return undefined;
  }

  /** Routing can change only at an open prefix or at a route's path, so the split is made where the port sees those. */
  private splitPaths(): string[] {
    const sent = [...this.openPrefixes, ...this.routes.map(({ match }) => match.basePath)];
    const leadingHere = this.routes.filter(({ backends }) => backends.length > 0);
    const seen = leadingHere.flatMap(({ match }) => sent.flatMap((path) => match.forwardedPath(path) ?? []));
    const patterns = seen.flatMap((path) => (path.endsWith('/') ? [path, `${path}*`] : [path, `${path}/*`]));
    return [...new Set([EVERY_PATH, ...patterns])].filter((pattern) => pattern !== '').sort();
  }

  private arrivals(pattern: string, method: string): Arrival[] {
    // No path of a route has a "*", so the pattern is an example of itself.
    const example = pattern;
    return this.routes.flatMap(({ match, backends }, index) => {
      if (backends.length === 0) return [];
      const earlier = this.routes.slice(0, index).map((route) => route.match);
      return match
        .sentPaths(example)
        .filter((sentPath) => match.gets(sentPath, method, earlier))
        .flatMap((sentPath) => {
          const isOpen = this.openPrefixes.some((prefix) => isBelow(sentPath, prefix));
          return backends.map((backend) => ({ backend, sentPath, isOpen }));
        });
    });
  }

  private isOpen(pattern: string, method: string): boolean {
    return this.arrivals(pattern, method).some(({ isOpen }) => isOpen);
  }

  /** All but the open patterns, then each closed pattern that lies within an open one. */
  private guardedPaths(method: string): GuardedRequests[] {
    const open = new Set(this.patterns.filter((pattern) => this.isOpen(pattern, method)));
    const isWithinOpen = (pattern: string) => open.has(this.enclosing(pattern));
    const openings = this.patterns.filter((pattern) => open.has(pattern) && !isWithinOpen(pattern));
    const closings = this.patterns.filter((pattern) => !open.has(pattern) && isWithinOpen(pattern));

    const exceptOpenings = (pattern: string) => orNothing(openings.filter((opening) => contains(pattern, opening)));
    return [{ notPaths: orNothing(openings) }, ...closings.map((pattern) => ({ paths: [pattern], notPaths: exceptOpenings(pattern) }))];
  }

  /** The narrowest other pattern that contains this one; the empty string for the widest of all. */
  private enclosing(pattern: string): string {
    const wider = this.patterns.filter((other) => contains(other, pattern));
    return wider.reduce((narrowest, other) => (other.length > narrowest.length ? other : narrowest), '');
  }
}

function contains(wide: string, narrow: string): boolean {
  return wide !== narrow && wide.endsWith('*') && narrow.startsWith(wide.slice(0, -1));
}

function orNothing(values: string[]): string[] | undefined {
  return values.length > 0 ? values : undefined;
}

/** The methods that nobody can list are covered by listing the others. */
function methodFields(methods: readonly string[]): GuardedRequests {
  if (!methods.includes(OTHER_METHOD)) return { methods: [...methods] };
  return { notMethods: orNothing(METHODS.filter((method) => !methods.includes(method))) };
}

function opensWholeBackend(open: Arrival, closed: Arrival): string {
  return (
    `jwt.openPaths would open every path of ${closed.backend}: a route rewrites an open path to "/", so the sidecar cannot tell ` +
    `${open.sentPath} from ${closed.sentPath}, which needs a token; rewrite to a path of its own, or lead the route to another port or Service`
  );
}

function portsLookAlike(open: Arrival, closed: Arrival): string {
  return (
    `jwt.openPaths opens ${open.sentPath} on ${open.backend}, and would also open ${closed.sentPath} on ${closed.backend}, since ` +
    "both lead to the same pods and a container's port is unknown; declare the Service in this app, with each targetPort as a number"
  );
}
