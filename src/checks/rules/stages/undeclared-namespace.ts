import { APPLICATION, FLUX_KUSTOMIZATION } from '../../../manifest/kinds';
import { isKind } from '../../../manifest/resource';
import { teamOf } from '../../../model/teams';
import { Rule } from '../../rule';

export const ALWAYS_THERE = ['default', 'kube-system', 'kube-public', 'kube-node-lease', 'flux-system'];

export const undeclaredNamespace: Rule = {
  id: 'undeclared-namespace',
  severity: 'warning',
  summary: 'An app declares every namespace that it uses.',
  consequence: 'its stage cannot be applied to an empty cluster',
  *check(snapshot) {
    // What applies the stages is in the GitOps tool's own namespace.
    const appliers = [...snapshot.ofKind(APPLICATION), ...snapshot.ofKind(FLUX_KUSTOMIZATION)].filter(({ stage }) => !stage);
    const reported = new Set([...ALWAYS_THERE, ...appliers.map(({ namespace }) => namespace)]);
    for (const resource of snapshot.resources) {
      // An Application's own namespace is Argo CD's, which is there.
      const namespace = isKind(resource, APPLICATION) ? resource.spec.destination?.namespace : resource.namespace;
      if (!resource.stage || !namespace || reported.has(namespace) || snapshot.namespace(namespace)) continue;
      // The platform makes a team's namespaces, and team-overreach tells of any other.
      if (teamOf(snapshot, resource)) continue;
      reported.add(namespace);
      yield {
        resource,
        problem: `uses the namespace ${namespace}, which this app does not declare`,
        remedy: 'add a HardenedNamespace, or acknowledge this if something else creates it',
      };
    }
  },
};
