import { Duration } from 'cdk8s';
import { BackendOptions } from './backend-props';

/** The method of a request. */
export enum HttpMethod {
  /** GET. */
  GET = 'GET',
  /** HEAD. */
  HEAD = 'HEAD',
  /** POST. */
  POST = 'POST',
  /** PUT. */
  PUT = 'PUT',
  /** PATCH. */
  PATCH = 'PATCH',
  /** DELETE. */
  DELETE = 'DELETE',
  /** OPTIONS. */
  OPTIONS = 'OPTIONS',
}

/** A Service that gets a share of a route's requests. */
export interface CanaryOptions extends BackendOptions {
  /** Its share in whole percent. At 0 it is authorized but gets no request. */
  readonly weight: number;
}

/** How the gateway repeats a request that failed. */
export interface RetryOptions {
  /** How many times a request is repeated after the first try. 0 turns retries off. */
  readonly attempts: number;

  /**
   * How long each try may take before the request is repeated. The backend may have acted on the slow try.
   *
   * @default - as long as the whole request
   */
  readonly perTryTimeout?: Duration;

  /**
   * Envoy's retry conditions, such as `gateway-error`, and status codes, such as `503`. Only `reset`, `gateway-error` and `5xx`
   * repeat a try that exceeds `perTryTimeout`.
   *
   * @default - failures to connect, refused streams, and gRPC's `unavailable` and `cancelled`; with `perTryTimeout`, also `reset`
   */
  readonly retryOn?: string[];
}

/** Where the gateway sends a request, with its timeout and retries. */
export interface ForwardingOptions extends BackendOptions {
  /**
   * Services that each get a share of the requests. The main backend gets what is left of 100.
   *
   * @default - none; a route that names no backend has the entrypoint's
   */
  readonly canaries?: CanaryOptions[];

  /**
   * How long the gateway waits for the whole response, retries included.
   *
   * @default - no limit; a route has the entrypoint's
   */
  readonly timeout?: Duration;

  /**
   * How failed requests are repeated. `{ attempts: 0 }` turns that off.
   *
   * @default - the mesh's, which is two retries; a route has the entrypoint's
   */
  readonly retries?: RetryOptions;
}

/** An answer that the gateway gives itself. */
export interface FixedResponseOptions {
  /** From 200 to 599. */
  readonly status: number;

  /**
   * Plain text, of at most 4,096 bytes.
   *
   * @default - none
   */
  readonly body?: string;
}

/** Where the gateway tells a client to go instead. The query stays. */
export interface RedirectOptions {
  /**
   * What replaces the whole path.
   *
   * @default - the path stays
   */
  readonly path?: string;

  /**
   * What replaces the host.
   *
   * @default - the host stays
   */
  readonly host?: string;

  /**
   * 301, 302, 303, 307 or 308. Browsers remember 301 and 308 for good.
   *
   * @default 302
   */
  readonly status?: number;
}

/** Requests that meet all the given conditions, and where they go. Without a backend they go to the entrypoint's. */
export interface RouteOptions extends ForwardingOptions {
  /**
   * A prefix of whole segments: `/a` matches `/a` and `/a/b`, but not `/ab`.
   *
   * @default - any path, unless `path` is set
   */
  readonly pathPrefix?: string;

  /**
   * The one path to match.
   *
   * @default - see `pathPrefix`
   */
  readonly path?: string;

  /**
   * Headers, named in lower case, that must have exactly these values.
   *
   * @default - any headers
   */
  readonly headers?: Record<string, string>;

  /**
   * The methods to match.
   *
   * @default - any method
   */
  readonly methods?: HttpMethod[];

  /**
   * What replaces `pathPrefix` or `path` before the backend sees the request. `/` strips the prefix.
   *
   * @default - the path stays as it is
   */
  readonly rewritePath?: string;

  /**
   * An answer in place of a backend's. With a status of 400 or more, the route also takes the spellings of its path that some servers
   * read as the same, such as `//Actuator;x`.
   *
   * @default - the request goes to a backend
   */
  readonly fixedResponse?: FixedResponseOptions;

  /**
   * A redirect in place of a backend's answer.
   *
   * @default - the request goes to a backend
   */
  readonly redirect?: RedirectOptions;
}

/** Which other sites' pages may call an entrypoint. The gateway answers preflight requests itself. */
export interface CorsOptions {
  /** Origins such as `https://app.example.com` and `https://*.example.com`, or `*` for all. */
  readonly allowOrigins: string[];

  /**
   * The methods that pages may use.
   *
   * @default - GET, HEAD, POST, PUT, PATCH and DELETE
   */
  readonly allowMethods?: HttpMethod[];

  /**
   * The headers that pages may send. With `jwt`, `authorization` is added.
   *
   * @default - `content-type`, without which a page cannot send JSON
   */
  readonly allowHeaders?: string[];

  /**
   * The response headers that pages may read.
   *
   * @default - those that browsers always expose
   */
  readonly exposeHeaders?: string[];

  /**
   * Whether pages may send cookies.
   *
   * @default false
   */
  readonly allowCredentials?: boolean;

  /**
   * How long a browser may keep the answer to a preflight.
   *
   * @default - the browser decides
   */
  readonly maxAge?: Duration;
}
