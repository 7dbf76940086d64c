// What a controller deletes although the object that asked for it stays.
import { withDelay } from './circumstances';
import { show } from '../../../common/problems';
import { APPLICATION } from '../../../manifest/kinds';
import { Resource } from '../../../manifest/resource';
import { KUSTOMIZATION } from '../../../model/applied';
import { loadBalancers } from '../../../model/fronts/load-balancer';
import { impliedGateways } from '../../../model/gateway-chart';
import { Change } from '../change';
import { Detected, Detector } from '../effect';
import { doomed } from '../fate/contents';
import { prunes } from '../fate/tools';
import { releaseOf, uninstalls } from '../fate/uninstalls';

const NEW_ADDRESS = 'what points at its address, such as a DNS record, must follow';

/** An ALB lasts as long as its group has a member, and the controller replaces one whose scheme changes. */
export const deletedAlbs: Detector = (change) => {
  const remaining = new Map(loadBalancers(change.after).map((balancer) => [balancer.group, balancer]));
  return loadBalancers(change.before).flatMap(({ group, scheme, members }): Detected[] => {
    const ingresses = members.map(({ resource }) => resource);
    const successor = remaining.get(group);
    const staying = ingresses.filter((ingress) => !doomed(change).has(ingress));
    const isLeftRunning = staying.some((ingress) => !change.later(ingress));
    if (isLeftRunning || (successor?.scheme === scheme && staying.length > 0)) return [];

    const [ingress] = [...staying, ...ingresses];
    const outcome = albOutcome(group, scheme, successor?.scheme);
    const effect = { id: 'load-balancer-deleted', resource: change.later(ingress) ?? ingress, outcome, details: [NEW_ADDRESS] };
    return [withDelay(change, ingress, effect)];
  });
};

function albOutcome(group: string, was: string, is: string | undefined): string {
  if (is === undefined) return `is the last to leave the ALB of the group ${group}, which is deleted`;
  if (is !== was) return `gets a new ALB, since the scheme of the group ${group} changes from ${was} to ${is}`;
  return `may get a new ALB, since no member of the group ${group} stays throughout`;
}

export const deletedServiceBalancers: Detector = (change) => {
  const gatewaysAfter = new Map(impliedGateways(change.after).map(({ release, service }) => [release.resource, service]));
  const ofGateways = impliedGateways(change.before)
    .filter(({ release: { resource } }) => change.earlier(resource) === resource && !uninstalls(change).has(resource))
    .map(({ release, service }) => ({ before: service, after: gatewaysAfter.get(change.later(release.resource)!) }));

  return [...change.changedOfKind('Service'), ...ofGateways].flatMap(({ before, after }): Detected[] => {
    if (!after || before.spec.type !== 'LoadBalancer' || after.spec.type === 'LoadBalancer') return [];
    const outcome = `loses its load balancer, since its type changes to ${after.spec.type ?? 'ClusterIP'}`;
    const effect = { id: 'load-balancer-deleted', resource: after, outcome, details: [NEW_ADDRESS] };
    return [withDelay(change, before.impliedBy ?? before, effect)];
  });
};

export const claimsScaledAway: Detector = (change) =>
  change.changedOfKind('StatefulSet.apps').flatMap(({ before, after }): Detected[] => {
    const { replicas, volumeClaimTemplates = [], persistentVolumeClaimRetentionPolicy } = after.spec;
    const was = before.spec.replicas ?? 1;
    const deletesClaims = volumeClaimTemplates.length > 0 && persistentVolumeClaimRetentionPolicy?.whenScaled === 'Delete';
    if (!deletesClaims || replicas === undefined || replicas >= was) return [];

    const outcome = `loses the claims and the data of the pods that go, as it shrinks from ${was} to ${replicas}`;
    const remedy = 'to keep them, set persistentVolumeClaimRetentionPolicy.whenScaled to Retain';
    return [withDelay(change, before, { id: 'claims-deleted', resource: after, outcome, remedy })];
  });

/** These settings rename or move every object that a Kustomization or an Application applies. */
export const retargetedFolders: Detector = (change) => {
  const ofFlux = change.changedOfKind(KUSTOMIZATION).filter(({ after }) => prunes(after));
  const ofArgoCd = change.changedOfKind(APPLICATION).filter(({ after }) => prunes(after) && !releaseOf(change.after, after));
  return [
    ...ofFlux.flatMap(({ before, after }) =>
      (['targetNamespace', 'namePrefix', 'nameSuffix'] as const).flatMap((field) =>
        retargeted(change, after, field, before.spec[field], after.spec[field]),
      ),
    ),
    ...ofArgoCd.flatMap(({ before, after }) =>
      retargeted(change, after, 'destination.namespace', before.spec.destination?.namespace, after.spec.destination?.namespace),
    ),
  ];
};

function retargeted(change: Change, resource: Resource, field: string, was: string = '', is: string = ''): Detected[] {
  if (was === is) return [];
  const outcome = `deletes each object that gets a new name or namespace, since its ${field} changes from ${show(was)} to ${show(is)}`;
  return [withDelay(change, change.earlier(resource)!, { id: 'objects-retargeted', resource, outcome })];
}
