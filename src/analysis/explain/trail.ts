import { Resource } from '../../manifest/resource';
import { Gate } from '../../model/gate';
import { hostOf, HttpRequest, parseAddress, urlOf } from '../../model/request';
import { Doubt, isSerious } from '../../model/verdict';

export type Outcome = 'reached' | 'denied' | 'unknown';
export type Layer = 'load balancer' | 'redirect' | 'gateway' | 'route' | 'service' | 'pods' | 'outside' | Gate['layer'];

export interface Step {
  readonly layer: Layer;
  readonly text: string;
  readonly by: readonly Resource[];
  /** Absent where the request simply goes on. */
  readonly outcome?: Outcome;
}

/** One way that a request takes, to its end. */
export interface Branch {
  readonly steps: readonly Step[];
  readonly outcome: Outcome;
  readonly decidedBy: Step;
  /** The request that the client is told to make instead. */
  readonly redirect?: HttpRequest;
}

type Objects = readonly (Resource | undefined)[];

const FIXED_ANSWER = 'answered with a fixed';

export function isFixedAnswer({ text }: Step): boolean {
  return text.startsWith(FIXED_ANSWER);
}

/** The steps so far. Each method returns a new trail, so branches share their beginning. */
export class Trail {
  constructor(public readonly steps: readonly Step[] = []) {}

  /** Whether a step has refused the request. Later ones are then not recorded. */
  public get isRefused(): boolean {
    return this.steps.at(-1)?.outcome === 'denied';
  }

  public pass(layer: Layer, text: string, ...by: Objects): Trail {
    return this.add(undefined, layer, text, by);
  }

  /** Something unseen may stop the request here. It is followed further, since a certain refusal still settles the matter. */
  public doubt(layer: Layer, text: string, ...by: Objects): Trail {
    return this.add('unknown', layer, text, by);
  }

  public deny(layer: Layer, text: string, ...by: Objects): Trail {
    return this.add('denied', layer, text, by);
  }

  public arrive(layer: Layer, text: string, ...by: Objects): Trail {
    return this.add('reached', layer, text, by);
  }

  /** Something is not among the manifests. That refuses the request unless it may be somewhere out of sight. */
  public miss(blindSpot: Doubt | undefined, layer: Layer, text: string, ...by: Objects): Trail {
    if (isSerious(blindSpot)) return this.doubt(layer, `${text} among the manifests, but ${blindSpot.because}`, ...by);
    return this.deny(layer, text, ...by);
  }

  public through(gates: readonly Gate[]): Trail {
    return gates.reduce((trail: Trail, { layer, allowed, text, by }) => {
      if (allowed === undefined) return trail.doubt(layer, text, ...by);
      return allowed ? trail.pass(layer, text, ...by) : trail.deny(layer, text, ...by);
    }, this);
  }

  /** Ends with a response that a proxy makes up itself. */
  public answer(layer: Layer, status: number, by: Resource): Branch[] {
    const text = `${FIXED_ANSWER} ${status}`;
    return (status < 400 ? this.arrive(layer, text, by) : this.deny(layer, text, by)).end();
  }

  /** @param request as the client sent it */
  public redirect(request: HttpRequest, status: number, location: string, by: Resource): Branch[] {
    if (!URL.canParse(location) || !/^https?:/i.test(location)) {
      return this.doubt('redirect', `${status} to ${location}, which cannot be followed`, by).end();
    }
    if (this.isRefused) return this.end();

    // As clients do: they normalize the address, these codes turn a POST into a GET, and credentials are not sent to another host.
    const address = parseAddress(new URL(location).href)!;
    const method = status === 303 || (status < 303 && request.method === 'POST') ? 'GET' : request.method;
    const { authorization: _, ...anonymous } = request.headers;
    const credentials = hostOf(address) === hostOf(request) ? request : { headers: anonymous };
    const redirect = { ...credentials, ...address, method };
    const [branch] = this.pass('redirect', `${status} to ${method} ${urlOf(address)}`, by).end();
    return [{ ...branch, redirect }];
  }

  public end(): Branch[] {
    const last = this.steps[this.steps.length - 1];
    const decidedBy = this.isRefused ? last : (this.steps.find(({ outcome }) => outcome === 'unknown') ?? last);
    return [{ steps: this.steps, outcome: decidedBy.outcome ?? 'unknown', decidedBy }];
  }

  private add(outcome: Outcome | undefined, layer: Layer, text: string, by: Objects): Trail {
    if (this.isRefused) return this;
    const objects = [...new Set(by.filter((resource) => resource !== undefined))];
    return new Trail([...this.steps, { layer, text, outcome, by: objects }]);
  }
}
