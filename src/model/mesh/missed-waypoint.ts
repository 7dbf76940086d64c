// A call that meets no waypoint, on its way to pods that are meant to be behind one.
import { authorizationGate } from './authorization';
import { dataPlaneOf, isWaypoint, modeOfClient } from './data-plane';
import { policiesOn, targetRefsOf } from './policies';
import { allWaypoints, boundWaypoint, dialledFor, passageToService, Waypoint } from './waypoints';
import { AUTHORIZATION_POLICY } from '../../manifest/kinds';
import { Snapshot } from '../../manifest/snapshot';
import { INGRESS_USE_WAYPOINT, USE_WAYPOINT } from '../../manifest/well-known';
import { Gate, Leg } from '../gate';
import { Backend, backendsAt, Service } from '../services';

/**
 * How to send a refused call through the waypoint that the pods admit. Nothing if they have none.
 * @param refusal the pods' closed gate
 */
export function remedyByWaypoint(snapshot: Snapshot, leg: Leg, refusal: Gate): string | undefined {
  const { from } = leg;
  if (from === 'outside' || (typeof from !== 'string' && isWaypoint(from))) return undefined;
  return byOtherService(snapshot, leg, refusal) ?? byLabels(snapshot, leg);
}

function byOtherService(snapshot: Snapshot, { from, to }: Leg, refusal: Gate): string | undefined {
  // Whoever dials a pod's own address means to, and an ALLOW policy can admit that.
  const isDenied = refusal.by.some(({ manifest }) => manifest.spec?.action === 'DENY');
  if (!dialledFor(to) && !isDenied && modeOfClient(snapshot, from) !== 'gateway') return undefined;

  const services = backendsAt(snapshot, to.workload).flatMap(({ port, via }) => (port === to.port ? via.service : []));
  const front = services.find((service) => {
    const waypoint = boundWaypoint(snapshot, service);
    return waypoint && isAdmitted(snapshot, waypoint, to);
  });
  if (!front) return undefined;

  const passage = passageToService(snapshot, from, front);
  const further = passage.is === 'past' ? `, and ${passage.remedy}` : '';
  const taken = to.via ? `the Service ${to.via.service.key}` : "a pod's address";
  return `use the Service ${front.key}${further}, as the pods are behind its waypoint and ${taken} skips that`;
}

/** Policies that name a Service in `targetRefs` show that it is meant to have a waypoint. */
function byLabels(snapshot: Snapshot, { from, to }: Leg): string | undefined {
  const service = dialledFor(to)?.service;
  // In a migration the labels come later, while sidecars still guard the pods.
  if (!service || dataPlaneOf(snapshot, to.workload).mode !== 'ambient') return undefined;

  const beside = allWaypoints(snapshot).filter(({ resource }) => resource.namespace === service.namespace);
  const meant = beside.find((waypoint) => hasOwnPolicy(snapshot, waypoint, service) && isAdmitted(snapshot, waypoint, to));
  if (!meant) return undefined;
  const forGateway = modeOfClient(snapshot, from) === 'gateway' ? ` and ${INGRESS_USE_WAYPOINT}=true` : '';
  return `label the Service ${service.key} ${USE_WAYPOINT}=${meant.resource.name}${forGateway}, as the pods are behind that waypoint`;
}

function hasOwnPolicy(snapshot: Snapshot, { workload }: Waypoint, { resource }: Service): boolean {
  const targets = policiesOn(snapshot, AUTHORIZATION_POLICY, workload, resource).flatMap(targetRefsOf);
  return targets.some(({ kind, name }) => kind === 'Service' && name === resource.name);
}

function isAdmitted(snapshot: Snapshot, { workload }: Waypoint, pods: Backend): boolean {
  return authorizationGate(snapshot, pods, { caller: workload, protocol: 'http', bearer: 'unknown' }).allowed !== false;
}
