/** The claims of a token that is taken to be well signed and unexpired. */
export interface Token {
  readonly issuer: string;
  readonly subject: string;
  readonly audiences?: readonly string[];
}

/** One HTTP request, spelt exactly as it is on the wire. */
export interface HttpRequest {
  readonly scheme: string;
  /** The Host header, with any port and in any case. */
  readonly authority: string;
  readonly path: string;
  /** With its question mark, or empty. */
  readonly query: string;
  readonly method: string;
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string>>;
  readonly token?: Token;
}

/** What is sent over a connection: one request, HTTP requests of every sort, bytes that are not HTTP, or either. */
export type Traffic = HttpRequest | 'http' | 'tcp' | 'any';

export type Address = Pick<HttpRequest, 'scheme' | 'authority' | 'path' | 'query'>;

/** Unlike `URL`, this keeps the case of the host and the dot segments of the path, since proxies and policies see both. */
export function parseAddress(url: string): Address | undefined {
  const parts = /^([a-z]+):\/\/([^/?#\\]+)([^?#]*)(\?[^#]*)?/i.exec(url);
  if (!parts || !URL.canParse(url)) return undefined;
  const [, scheme, authority, path, query = ''] = parts;
  const isAscii = /^[!-~]+$/.test(authority);
  return {
    scheme: scheme.toLowerCase(),
    authority: isAscii ? authority : new URL(url).host,
    path: encodeUnprintable(path) || '/',
    query: encodeUnprintable(query),
  };
}

function encodeUnprintable(text: string): string {
  return text.replace(/[^!-~]+/g, encodeURIComponent);
}

export function urlOf({ scheme, authority, path, query }: Address): string {
  return scheme === 'tcp' ? `tcp://${authority}` : `${scheme}://${authority}${path}${query}`;
}

/** In lower case and without the port, as DNS, load balancers and Envoy's virtual hosts compare it. */
export function hostOf({ authority }: Address): string {
  return authority.replace(/:\d*$/, '').toLowerCase();
}

export function portOf({ scheme, authority }: Address): number {
  const written = /:(\d+)$/.exec(authority);
  if (written) return Number(written[1]);
  return scheme === 'https' ? 443 : 80;
}

/** The first value of a query parameter. Envoy decodes neither the name nor the value. */
export function queryValue({ query }: Address, name: string): string | undefined {
  for (const pair of query.slice(1).split('&')) {
    const [key, ...value] = pair.split('=');
    if (key === name) return value.join('=');
  }
  return undefined;
}

/** Headers that proxies write on the way, with values that are known only then. */
const WRITTEN_BY_PROXIES = /^(x-forwarded-(?!proto$)|x-envoy-|x-amzn-|x-b3-|x-request-id$|@)/;

export function isHeaderKnown(name: string): boolean {
  return !WRITTEN_BY_PROXIES.test(name.toLowerCase());
}

/** A header as Envoy looks it up, or nothing if the request lacks it. */
export function headerValue(request: HttpRequest, name: string): string | undefined {
  const key = name.toLowerCase();
  switch (key) {
    case 'host':
    case ':authority':
      return request.authority;
    case ':method':
      return request.method;
    case ':path':
      return request.path + request.query;
    case ':scheme':
    case 'x-forwarded-proto':
      return request.headers['x-forwarded-proto'] ?? request.scheme;
    default:
      return Object.hasOwn(request.headers, key) ? request.headers[key] : undefined;
  }
}
