// A principal is how a policy names a caller: `<trust domain>/ns/<namespace>/sa/<service account>`.
import { Verdict } from '../verdict';

/** In a principal that has all five parts, Istio reads this as the mesh's own trust domain, whatever that is. */
export const LOCAL_TRUST_DOMAIN = 'cluster.local';

export interface Account {
  readonly namespace: string;
  readonly serviceAccount: string;
}

/** Who a proxy takes its caller for. Without mutual TLS, the caller is anonymous. */
export type Caller = Account | 'anonymous' | 'unknown';

export interface Principal {
  readonly trustDomain: string;
  readonly namespace: string;
  /** Absent in `<trust domain>/ns/<namespace>/*`. Any part may hold a wildcard. */
  readonly serviceAccount?: string;
}

export function parsePrincipal(text: string): Principal | undefined {
  const parts = /^([^/]+)\/ns\/([^/]+)\/(?:sa\/([^/]+)|\*)$/.exec(text);
  return parts ? { trustDomain: parts[1], namespace: parts[2], serviceAccount: parts[3] } : undefined;
}

export function principalText(trustDomain: string, { namespace, serviceAccount }: Account): string {
  return `${trustDomain}/ns/${namespace}/sa/${serviceAccount}`;
}

/** `namespace/account`. */
export function accountKey({ namespace, serviceAccount }: Account): string {
  return `${namespace}/${serviceAccount}`;
}

/** The one account that a principal names, if it has no wildcard. */
export function accountNamedBy(text: string): Account | undefined {
  const { namespace, serviceAccount } = parsePrincipal(text) ?? {};
  return namespace && serviceAccount && !text.includes('*') ? { namespace, serviceAccount } : undefined;
}

export function withoutScheme(text: string): string {
  return text.replace(/^spiffe:\/\//, '');
}

/** The same principal in five parts, so that Istio translates its trust domain. */
export function inFiveParts(text: string): string {
  const principal = parsePrincipal(text);
  if (!principal) return text;
  const { trustDomain, namespace, serviceAccount = '*' } = principal;
  return principalText(trustDomain, { namespace, serviceAccount });
}

/**
 * What to write in place of a principal that no caller could have, or nothing if some caller could.
 * @param trustDomains the mesh's own and its aliases, if they are known
 */
export function principalRemedy(text: string, trustDomains: readonly string[] | undefined): string | undefined {
  if (withoutScheme(text) !== text) return 'leave out spiffe://, which Istio adds itself';
  if (text.replace(/^\*|\*$/g, '').includes('*') || (hasTwoWildcards(text) && !parsePrincipal(text)?.serviceAccount)) {
    return 'use "*" only once, at either end';
  }

  const principal = parsePrincipal(text);
  if (!principal) return text.includes('*') ? undefined : 'write <trust domain>/ns/<namespace>/sa/<service account>';
  if (!trustDomains || trustDomains.some((domain) => wildcardMatches(principal.trustDomain, domain))) return undefined;
  if (principal.trustDomain === LOCAL_TRUST_DOMAIN) return principal.serviceAccount ? undefined : `write ${inFiveParts(text)}`;
  return text.includes('*') ? undefined : `use the mesh's trust domain, ${trustDomains[0]}`;
}

export function hasTwoWildcards(text: string): boolean {
  return text.split('*').length > 2;
}

/** @param trustDomains if they are not known, whichever the policy names is taken to be the mesh's */
export function principalMatches(pattern: string, account: Account, trustDomains: readonly string[] | undefined): Verdict {
  if (hasTwoWildcards(pattern)) return undefined;
  const [named, ...rest] = pattern.split('/');
  if (!trustDomains) return wildcardMatches(pattern, principalText(named.replace('*', ''), account));

  const isTranslated = rest.length === 4 && (named === LOCAL_TRUST_DOMAIN || trustDomains.some((domain) => wildcardMatches(named, domain)));
  return wildcardMatches(isTranslated ? [trustDomains[0], ...rest].join('/') : pattern, principalText(trustDomains[0], account));
}

/** Istio's patterns: exact, or with `*` at one end. */
export function wildcardMatches(pattern: string, value: string): boolean {
  if (pattern.startsWith('*')) return value.endsWith(pattern.slice(1));
  return pattern.endsWith('*') ? value.startsWith(pattern.slice(0, -1)) : value === pattern;
}
