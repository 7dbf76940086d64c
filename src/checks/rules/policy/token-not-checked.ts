import { AUTHORIZATION_POLICY, REQUEST_AUTHENTICATION } from '../../istio';
import { authorize } from '../../model/authorization';
import { hops } from '../../model/hops';
import { hasSidecar } from '../../model/mesh';
import { declaredPorts } from '../../model/pods';
import { podsUnder, policiesOn, selectorOf } from '../../model/policies';
import { bypassOf, opaqueBecauseOf } from '../../model/ports';
import { servicesOf } from '../../model/services';
import { cite, Platform, Resource } from '../../platform';
import { Rule } from '../../rule';
import { Workload } from '../../workloads';

/** The ports of each workload to which a gateway sends HTTP requests. */
function routedPorts(platform: Platform): Map<Workload, Set<number>> {
  const ports = new Map<Workload, Set<number>>();
  for (const { destination, to, port } of platform.view(hops)) {
    if (!destination.virtualService.manifest.spec.http?.includes(destination.route)) continue;
    ports.set(to, (ports.get(to) ?? new Set<number>()).add(port));
  }
  return ports;
}

/** Where the Service is defined elsewhere, requests can only be meant for the one port that the pods declare. */
function portsInUse(platform: Platform, pods: Workload): number[] {
  const declared = declaredPorts(pods).map(({ containerPort }) => containerPort);
  if (servicesOf(platform, pods).length === 0 && declared.length === 1) return declared;
  return [...(platform.view(routedPorts).get(pods) ?? [])];
}

const asksForToken = ({ manifest }: Resource): boolean => /[rR]equestPrincipals"|"request\.auth\./.test(JSON.stringify(manifest.spec));

function tokenPolicyOn(platform: Platform, pods: Workload, port: number): Resource | undefined {
  if (!policiesOn(platform, AUTHORIZATION_POLICY, pods).some(asksForToken)) return undefined;
  const { allowed, by } = authorize(platform, pods, { port, requestPrincipal: '' });
  return allowed ? undefined : by.find(asksForToken);
}

export const tokenNotChecked: Rule = {
  id: 'token-not-checked',
  severity: 'error',
  summary: 'A port on which a policy demands a token passes through the sidecar, and is HTTP to Istio.',
  consequence: 'no token would be read: valid requests would fail, or any request would pass',
  *check(platform) {
    const authenticated = platform.ofKind(REQUEST_AUTHENTICATION).filter(selectorOf);
    for (const pods of new Set(authenticated.flatMap((policy) => podsUnder(platform, policy)))) {
      if (!hasSidecar(platform, pods)) continue;
      for (const number of portsInUse(platform, pods)) {
        const bypass = bypassOf(platform, pods, number);
        const opaque = opaqueBecauseOf(platform, pods, number);
        const resource = (bypass ?? opaque) && tokenPolicyOn(platform, pods, number);
        if (!resource) continue;

        const demand = `demands a token on port ${number} of ${cite(pods.resource)}`;
        if (bypass) {
          yield { resource, problem: `${demand}, which ${bypass} takes past the sidecar`, remedy: `change ${bypass} on the pods` };
        } else if (opaque) {
          const problem = `${demand}, which is plain TCP to Istio by port ${opaque.port.port} of ${cite(opaque.service)}`;
          yield { resource, problem, remedy: 'set the appProtocol of that port to http, or name it http if it has no appProtocol' };
        }
      }
    }
  },
};
