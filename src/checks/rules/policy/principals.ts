import { show } from '../../../common/problems';
import { AUTHORIZATION_POLICY } from '../../istio';
import { meshSettings } from '../../model/mesh';
import { podsAnywhere, serviceAccountOf } from '../../model/pods';
import { mtlsOf, podsUnder, selectorOf } from '../../model/policies';
import { listOf } from '../../model/selectors';
import { seesAllOf } from '../../model/visibility';
import { cite, Resource } from '../../platform';
import { Rule } from '../../rule';

const PRINCIPAL = /^([^/]+)\/ns\/([^/]+)\/sa\/([^/]+)$/;

const sourcesOf = ({ manifest }: Resource) =>
  listOf(manifest.spec?.rules)
    .flatMap((rule) => listOf(rule.from))
    .map(({ source }) => source ?? {});
const principalsOf = (policy: Resource): string[] => [
  ...new Set(
    sourcesOf(policy)
      .flatMap(({ principals, notPrincipals }) => [...listOf(principals), ...listOf(notPrincipals)])
      .map(String),
  ),
];

/** Why no certificate could have this identity, and what to write instead. */
function flawIn(principal: string, trustDomains: readonly string[] | undefined): string | undefined {
  if (principal.startsWith('spiffe://')) return 'leave out spiffe://, which Istio adds itself';
  const inner = principal.replace(/^\*|\*$/, '');
  // Istio also takes a wildcard for the trust domain of a full principal.
  if (inner.includes('*') && !/^\*\/ns\/[^/*]+\/sa\/[^/*]*\*$/.test(principal)) return 'use "*" only once, at either end';
  const namespace = /^cluster\.local\/ns\/([^/]+)\/\*$/.exec(principal)?.[1];
  // Istio reads cluster.local as the mesh's own trust domain only in a principal that has all five parts.
  if (namespace && trustDomains && !trustDomains.includes('cluster.local')) return `write cluster.local/ns/${namespace}/sa/*`;
  if (principal.includes('*')) return undefined;
  const domain = PRINCIPAL.exec(principal)?.[1];
  if (!domain) return 'write <trust domain>/ns/<namespace>/sa/<service account>';
  return trustDomains && ![...trustDomains, 'cluster.local'].includes(domain)
    ? `use the mesh's trust domain, ${trustDomains[0]}`
    : undefined;
}

export const principalNeverMatches: Rule = {
  id: 'principal-never-matches',
  severity: 'error',
  summary: 'Every principal is one that a caller of the selected pods could have.',
  consequence: 'the rule would never apply to that caller',
  *check(platform) {
    const { trustDomains } = platform.view(meshSettings);
    for (const resource of platform.ofKind(AUTHORIZATION_POLICY)) {
      const principals = principalsOf(resource);
      for (const principal of principals) {
        const remedy = flawIn(principal, trustDomains);
        if (remedy) yield { resource, problem: `lists ${show(principal)}, which no caller can be`, remedy };
      }
      if (sourcesOf(resource).some((source) => source.principals?.length === 0 && Object.keys(source).length === 1)) {
        yield {
          resource,
          problem: 'has an empty list of principals, which istiod refuses',
          remedy: 'list the callers, or remove the rule',
        };
      }
      const plain =
        principals.length > 0 &&
        selectorOf(resource) &&
        podsUnder(platform, resource)
          .map((pods) => mtlsOf(platform, pods))
          .find(({ mode }) => mode === 'DISABLE');
      if (plain) {
        yield { resource, problem: `lists principals, but ${cite(plain.policy!)} turns mutual TLS off`, remedy: 'set that mode to STRICT' };
      }
    }
  },
};

export const principalWithoutAccount: Rule = {
  id: 'principal-without-account',
  severity: 'warning',
  summary: 'Every principal names a service account that exists.',
  consequence: 'the rule would apply to nobody',
  *check(platform) {
    const policies = platform.ofKind(AUTHORIZATION_POLICY);
    const inUse = new Set(
      (policies.length > 0 ? podsAnywhere(platform, undefined) : []).map((pods) => `${pods.resource.namespace}/${serviceAccountOf(pods)}`),
    );
    for (const resource of policies) {
      for (const principal of principalsOf(resource).filter((one) => !one.includes('*'))) {
        const [, , namespace, account] = PRINCIPAL.exec(principal) ?? [];
        if (
          !account ||
          account === 'default' ||
          inUse.has(`${namespace}/${account}`) ||
          platform.get('ServiceAccount', namespace, account)
        ) {
          continue;
        }
        const problem = `lists the service account ${namespace}/${account}, which is not declared`;
        yield {
          resource,
          unknown: !seesAllOf(platform, namespace),
          problem,
          remedy: "use the namespace and the serviceAccountName of the caller's pods",
        };
      }
    }
  },
};
