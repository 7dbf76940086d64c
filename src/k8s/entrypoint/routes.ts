import * as networking from '#imports/networking.istio.io';
import { Duration } from 'cdk8s';
import { BackendProtocol } from './alb-props';
import { Answer, answerOf, isRefusal } from './answers';
import { DeclaredBackend } from './backend';
import { BackendOptions } from './backend-props';
import { protoDuration, within } from './formats';
import { checkMatch, Match } from './match';
import { checkPatience, retryPolicy } from './retries';
import { ForwardingOptions, RetryOptions, RouteOptions } from './route-props';
import { integer, struct } from '../../common/formats';
import { Problems } from '../../common/problems';

interface Share {
  readonly backend: DeclaredBackend;
  readonly weight: number;
}

export interface DeclaredRoute {
  readonly match: Match;
  /** The main backend, then the canaries. None if the gateway answers. */
  readonly shares: readonly Share[];
  readonly answer?: Answer;
  readonly timeout?: Duration;
  readonly retries?: RetryOptions;
}

type BackendFactory = (options: BackendOptions, problems: Problems) => DeclaredBackend;

/** An entrypoint's routes in the order in which they are tried, and the default route that takes the rest. */
export class RouteTable {
  public readonly fallback: DeclaredRoute;
  private readonly routes: DeclaredRoute[] = [];

  constructor(
    defaults: ForwardingOptions,
    problems: Problems,
    private readonly protocol: BackendProtocol,
    private readonly backendOf: BackendFactory,
  ) {
    checkPatience(problems, defaults);
    const shares = this.share(backendOf(defaults, problems), defaults, problems);
    this.fallback = { match: new Match({}), shares, timeout: defaults.timeout, retries: defaults.retries };
  }

  public get all(): DeclaredRoute[] {
    return [...this.routes, this.fallback];
  }

  /** Adds a route, unless there is something wrong with it. */
  public add(options: RouteOptions, problems: Problems, label: string = `routes[${this.routes.length}]`): DeclaredRoute | undefined {
    if (!problems.require(label, options, struct)) return undefined;
    return within(problems, label, (inner) => {
      const route = this.read(options, inner);
      if (!route || inner.list().length > 0) return undefined;
      this.routes.push(route);
      return route;
    });
  }

  public toIstio(corsPolicy?: networking.VirtualServiceSpecHttpCorsPolicy): networking.VirtualServiceSpecHttp[] {
    // CORS is on every route, since a preflight has neither the method nor the headers of the request that it asks about.
    return this.all.map((route) => ({ ...istioRoute(route), corsPolicy }));
  }

  private read(options: RouteOptions, problems: Problems): DeclaredRoute | undefined {
    checkMatch(problems, options);
    const match = problems.list().length === 0 ? new Match(options) : undefined;
    if (match) this.checkReachable(match, problems);
    if (this.protocol === BackendProtocol.GRPC) problems.ignored({ methods: options.methods }, 'every gRPC call is a POST');
    const answer = answerOf(options, match, problems);
    if (answer) return match && { match, shares: [], answer };

    const patience = { timeout: options.timeout ?? this.fallback.timeout, retries: options.retries ?? this.fallback.retries };
    if (options.timeout != null || options.retries != null) checkPatience(problems, patience);
    const shares = this.sharesOf(options, problems);
    return match && { match, shares, ...patience };
  }

  private checkReachable(match: Match, problems: Problems): void {
    if (match.takesAllBelow('')) {
      problems.add("it matches every request, so the entrypoint's own backend would get none; set pathPrefix, path, headers or methods");
    }
    const earlier = this.routes.map((route) => route.match);
    const shadows = match.shadowedBy(earlier).map((other) => `routes[${earlier.indexOf(other)}]`);
    if (shadows.length > 0) {
      problems.add(`no request would reach it, since all that it matches go to ${shadows.join(' and ')}; put the narrower route first`);
    }
  }

  private sharesOf(options: RouteOptions, problems: Problems): readonly Share[] {
    if (options.service != null || options.serviceRef != null) return this.share(this.backendOf(options, problems), options, problems);
    const { port, workload, workloadSelector } = options;
    problems.ignored({ port, workload, workloadSelector }, 'the route has no service or serviceRef');
    return options.canaries == null ? this.fallback.shares : this.share(this.fallback.shares[0].backend, options, problems);
  }

  private share(main: DeclaredBackend, { canaries }: ForwardingOptions, problems: Problems): Share[] {
    if (canaries == null || !problems.checkEach('canaries', canaries, struct)) return [{ backend: main, weight: 100 }];
    const shares = canaries.map((canary, index) =>
      within(problems, `canaries[${index}]`, (inner) => ({
        backend: this.backendOf(canary, inner),
        weight: inner.require('weight', canary.weight, integer(0, 100)) ? canary.weight : 0,
      })),
    );
    const portOf = (options: BackendOptions) => options.serviceRef?.port ?? options.port;
    if (shares.some(({ backend }, index) => backend.host === main.host && portOf(canaries[index]) === portOf(main.options))) {
      problems.add(`a canary leads to ${main.label} too, so nothing would be split; give the canary's pods a Service of their own`);
    }
    const taken = shares.reduce((sum, { weight }) => sum + weight, 0);
    if (taken > 100) problems.add(`the weights of the canaries add up to ${taken}; they are percentages, so keep the sum at 100 or less`);
    return [{ backend: main, weight: 100 - taken }, ...shares];
  }
}

function istioRoute({ match, shares, answer, timeout, retries }: DeclaredRoute): networking.VirtualServiceSpecHttp {
  if (answer) return { ...match.toIstio({ withDisguises: isRefusal(answer) }), ...answer };
  return {
    ...match.toIstio(),
    route: shares.map(({ backend, weight }) => ({
      destination: { host: backend.host, port: { number: backend.resolve().port } },
      weight: shares.length > 1 ? weight : undefined,
    })),
    timeout: protoDuration(timeout),
    retries: retries ? retryPolicy(retries) : undefined,
  };
}
