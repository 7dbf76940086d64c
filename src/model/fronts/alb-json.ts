// The AWS Load Balancer Controller's annotations that hold JSON.
import { isPlainObject } from '../../common/objects';
import { Misfit } from '../../manifest/schema/flaw';
import { fit, LABELS, Shape, TEXTS, Typed } from '../../manifest/shapes/shape';

const VALUES = { values: TEXTS, regexValues: TEXTS } as const;
const REWRITES = { rewrites: [{ regex: 'text', replace: 'text' }] } as const;
const TARGET_GROUP = { targetGroupARN: 'text', targetGroupName: 'text' } as const;

export const CONDITIONS = [
  {
    field: 'text',
    hostHeaderConfig: VALUES,
    pathPatternConfig: VALUES,
    httpHeaderConfig: { httpHeaderName: 'text', ...VALUES },
    httpRequestMethodConfig: { values: TEXTS },
    sourceIpConfig: { values: TEXTS },
    queryStringConfig: { values: [{ key: 'text', value: 'text' }] },
  },
] as const;

export const ACTION = {
  type: 'text',
  ...TARGET_GROUP,
  fixedResponseConfig: { statusCode: 'text', contentType: 'text', messageBody: 'text' },
  redirectConfig: { protocol: 'text', host: 'text', port: 'text', path: 'text', query: 'text', statusCode: 'text' },
  forwardConfig: {
    targetGroups: [{ ...TARGET_GROUP, serviceName: 'text', servicePort: 'port', weight: 'integer' }],
    targetGroupStickinessConfig: { enabled: 'flag', durationSeconds: 'integer' },
  },
} as const;

export const TRANSFORMS = [{ type: 'text', hostHeaderRewriteConfig: REWRITES, urlRewriteConfig: REWRITES }] as const;

export const LISTEN_PORTS = [{ '*': 'integer' }] as const;

export const MUTUAL_AUTHENTICATION = [
  { port: 'integer', mode: 'text', trustStore: 'text', ignoreClientCertificateExpiry: 'flag', advertiseTrustStoreCaNames: 'text' },
] as const;

export const JWT_VALIDATION = {
  jwksEndpoint: 'text',
  issuer: 'text',
  additionalClaims: [{ format: 'text', name: 'text', values: TEXTS }],
} as const;

export const COGNITO = {
  userPoolARN: 'text',
  userPoolClientID: 'text',
  userPoolDomain: 'text',
  authenticationRequestExtraParams: LABELS,
} as const;

export const OIDC = {
  issuer: 'text',
  authorizationEndpoint: 'text',
  tokenEndpoint: 'text',
  userInfoEndpoint: 'text',
  secretName: 'text',
  authenticationRequestExtraParams: LABELS,
} as const;

const NOT_JSON: Misfit = { path: [], problem: 'is not JSON', remedy: 'mend its quotes, commas and brackets' };

/** Reads JSON as the controller does: keys in any case, and none that it does not know. It refuses the text if there is a misfit. */
export function readJson<S extends Shape>(text: string | undefined, shape: S): { value: Typed<S> | undefined; misfits: readonly Misfit[] } {
  if (text === undefined) return { value: undefined, misfits: [] };
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return { value: undefined, misfits: [NOT_JSON] };
  }
  return fit(withKeysOf(shape, data), shape);
}

function withKeysOf(shape: Shape, data: unknown): unknown {
  if (typeof shape === 'string' || '*' in shape) return data;
  if (Array.isArray(shape)) return Array.isArray(data) ? data.map((item) => withKeysOf(shape[0], item)) : data;
  if (!isPlainObject(data)) return data;

  const fields = new Map(Object.entries(shape).map((field) => [field[0].toLowerCase(), field]));
  const known: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(data)) {
    const field = fields.get(key.toLowerCase());
    if (field) known[field[0]] = withKeysOf(field[1], value);
  }
  return known;
}
