import { INGRESS } from '../../../manifest/kinds';
import { Resource } from '../../../manifest/resource';
import { TeamGrant } from '../../../manifest/team';
import { servedHosts, SERVING_KINDS } from '../../../model/claimed-hosts';
import { HostIndex } from '../../../model/hosts';
import { grantsIn, teamOf } from '../../../model/teams';
import { Rule } from '../../rule';

function isIngressOf({ ingresses }: TeamGrant, { kind, namespace, name }: Resource): boolean {
  return kind === INGRESS && ingresses.some((ingress) => ingress.name === name && ingress.gateway.namespace === namespace);
}

export const teamHostTaken: Rule = {
  id: 'team-host-taken',
  severity: 'error',
  summary: "No host of the platform overlaps a team's host, even through a wildcard.",
  consequence: "the team's routes could take this app's requests, and each could be reached through the other's load balancer",
  *check(snapshot) {
    const granted = new HostIndex(grantsIn(snapshot).flatMap((grant) => grant.hosts.map((host) => ({ host, grant }))));
    if (granted.items.length === 0) return;

    // An entrypoint names its host in three objects.
    const reported = new Set<string>();
    for (const resource of SERVING_KINDS.flatMap((kind): readonly Resource[] => snapshot.ofKind(kind))) {
      if (teamOf(snapshot, resource)) continue;
      // Whatever takes every host is a last resort, and claims none.
      for (const host of servedHosts(resource).filter((one) => one !== '*' && !reported.has(one))) {
        const clash = granted.overlapping(host.toLowerCase()).find(({ grant }) => !isIngressOf(grant, resource));
        if (!clash) continue;
        reported.add(host);
        yield {
          resource,
          problem: `serves ${host}, while the team ${clash.grant.name} has ${clash.host}`,
          remedy: 'narrow the wildcard, or give one of them another host',
        };
      }
    }
  },
};
