// Objects that leave the manifests and stay in the cluster.
import { successorOf } from './successors';
import { AUTHORIZATION_POLICY, kindSet, NETWORK_POLICY, PEER_AUTHENTICATION } from '../../../manifest/kinds';
import { describe, isKind, Resource } from '../../../manifest/resource';
import { isEmpty } from '../../../model/labels';
import { Change } from '../change';
import { Detected, Detector } from '../effect';
import { contentsOf, doomed } from '../fate/contents';
import { departures, Leftover } from '../fate/departures';
import { rootOf, toolOf } from '../fate/tools';
import { objectList } from '../wording';

const GUARDS = new Set([...kindSet({ '': 'ResourceQuota LimitRange' }), NETWORK_POLICY, AUTHORIZATION_POLICY, PEER_AUTHENTICATION]);

export const retainedObjects: Detector = (change) => {
  const staying = departures(change).leftovers.filter(({ resource }) => !doomed(change).has(resource));
  // A root Application that is left beside a new one is among what is stuck.
  const rival = rootOf(change.after) && rootOf(change.before);
  return staying.filter(({ resource }) => resource !== rival).map((leftover) => retained(change, leftover));
};

function retained(change: Change, { resource, because }: Leftover): Detected {
  const details = resource.kind === 'Namespace' ? lostGuards(change, resource) : [];
  const successor = successorOf(change, resource);
  if (successor) details.push(`${describe(successor)} starts afresh, with nothing that this one holds`);

  const isIgnored = resource.annotations['argocd.argoproj.io/compare-options']?.includes('IgnoreExtraneous');
  if (toolOf(change.before, resource) === 'argo-cd' && !isIgnored) details.push('its Application stays OutOfSync until it is deleted');

  return {
    id: 'object-left-running',
    resource,
    outcome: `leaves the manifests but stays in the cluster, since ${because}`,
    details,
    remedy: 'delete it by hand once it is no longer needed',
  };
}

function lostGuards(change: Change, namespace: Resource): string[] {
  const guards = contentsOf(change.before, namespace).filter(({ kind }) => GUARDS.has(kind));
  const deleted = guards.filter((guard) => doomed(change).has(guard));
  const lines: string[] = [];
  if (deleted.some(isDefaultDeny)) lines.push('it loses its default deny, so whatever still runs there is open to every pod');
  if (deleted.length > 0) lines.push(`it is no longer guarded by ${objectList(deleted)}`);
  return lines;
}

function isDefaultDeny(resource: Resource): boolean {
  if (!isKind(resource, NETWORK_POLICY)) return false;
  const { podSelector, ingress = [], policyTypes = ['Ingress'] } = resource.spec;
  const selectsAll = isEmpty(podSelector?.matchLabels) && !podSelector?.matchExpressions?.length;
  return selectsAll && policyTypes.includes('Ingress') && ingress.length === 0;
}
