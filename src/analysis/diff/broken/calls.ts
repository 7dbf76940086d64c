// Calls that workloads are configured to make, which got through and will not.
import { Failure, Obstacle, STOPPED } from './failure';
import { mistypedFrom, pathRefused, settingText } from './settings';
import { groupBy } from '../../../common/objects';
import { describe, identityOf, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Address, configuredAddresses } from '../../../model/addresses';
import { atCaller, attempts, doubtAbout } from '../../../model/attempts';
import { backendsOfCall, Call, callsMeantBy, isOwnAddress } from '../../../model/calls';
import { isClosed } from '../../../model/connect';
import { Gate } from '../../../model/gate';
import { unmetNeeds } from '../../../model/needs';
import { outsideCalls } from '../../../model/outside/calls';
import { connectOutside } from '../../../model/outside/connect';
import { declaredReleases } from '../../../model/releases';
import { isStopped } from '../../../model/scaling';
import { backendsOf, workloadsBehind } from '../../../model/services';
import { blindSpot } from '../../../model/sight';
import { isSerious } from '../../../model/verdict';
import { Change } from '../change';

/** An address that is new has never worked, unless it is a slip of an old one. If it cannot, that is a new finding. */
export function callFailures(change: Change): Failure[] {
  const earlier = new Map(configuredAddresses(change.before).map((address) => [keyOf(address), address]));
  const kept = new Set(configuredAddresses(change.after).map(keyOf));
  const dropped = groupBy(
    [...earlier].filter(([key]) => !kept.has(key)).map(([, address]) => address),
    ({ from }) => identityOf(from.resource),
  );
  const [stoppedBefore, stoppedAfter] = [obstaclesIn(change.before), obstaclesIn(change.after)];

  const obstacleTo = (address: Address, predecessor: Address): Obstacle | undefined => {
    if (keyOf(predecessor) !== keyOf(address)) return slip(predecessor, address);
    return stoppedAfter.get(address) ?? serviceRemoved(predecessor, address) ?? pathRefused(change, predecessor, address);
  };

  return configuredAddresses(change.after).flatMap((address): Failure[] => {
    const { from, host, port } = address;
    const predecessor = earlier.get(keyOf(address)) ?? mistypedFrom(change.after, dropped.get(identityOf(from.resource)) ?? [], address);
    if (!predecessor || stoppedBefore.has(predecessor) || isStopped(change.after, from)) return [];
    const obstacle = obstacleTo(address, predecessor);
    if (!obstacle || (obstacle.isDoubtful && mayBeTakenOver(change, obstacle.by))) return [];

    const what = `the call from ${describe(from.resource)} to ${host}${port === undefined ? '' : `:${port}`}`;
    return [{ ...obstacle, id: 'call-broken', what, onWay: [obstacle.by, from.resource, ...calleesOf(change.before, predecessor)] }];
  });
}

function slip(earlier: Address, later: Address): Obstacle {
  return {
    by: later.setting.configMap ?? later.from.resource,
    layer: `setting ${later.host}`,
    why: `${settingText(later)} led to the Service ${earlier.serviceKey}, and no Service ${later.serviceKey} is among the manifests`,
    remedy: `write ${earlier.host}, or add that Service`,
  };
}

/** The call worked by what is in sight. So what is out of sight counts only if it may have changed too, as with a release that is new. */
function mayBeTakenOver(change: Change, { namespace }: Resource): boolean {
  if (change.after.facts.isPartial) return true;
  return declaredReleases(change.after).some((release) => release.namespace === namespace && !change.earlier(release.resource));
}

function keyOf({ from, host, port }: Address): string {
  return `${identityOf(from.resource)} ${host}:${port}`;
}

function calleesOf(snapshot: Snapshot, { service }: Address): Resource[] {
  return service ? [service.resource, ...workloadsBehind(snapshot, service).map(({ resource }) => resource)] : [];
}

function serviceRemoved(earlier: Address, later: Address): Obstacle | undefined {
  if (!earlier.service || later.service || isOwnAddress(earlier)) return undefined;
  return { by: earlier.service.resource, layer: 'service', why: 'the Service is gone', isDoubtful: true };
}

function obstaclesIn(snapshot: Snapshot): Map<Address, Obstacle> {
  const obstacles = new Map<Address, Obstacle>();
  const note = (address: Address, closed: readonly Gate[]): void => {
    const obstacle = unmetNeed(snapshot, address) ?? closedGate(address, closed);
    if (obstacle) obstacles.set(address, obstacle);
  };
  for (const { address, closed } of attempts(snapshot)) note(address, closed);
  for (const { address, to } of outsideCalls(snapshot)) {
    const closed = connectOutside(snapshot, address.from, to).filter(isClosed);
    note(
      address,
      closed.map((gate) => atCaller(snapshot, address.from, gate)),
    );
  }
  for (const address of configuredAddresses(snapshot)) {
    const obstacle = deadEnd(snapshot, address);
    if (obstacle) obstacles.set(address, obstacle);
  }
  return obstacles;
}

function closedGate({ from }: Address, closed: readonly Gate[]): Obstacle | undefined {
  if (closed.length === 0) return undefined;
  const { layer, text: why, by, remedy } = closed.find(({ doubt }) => !isSerious(doubt)) ?? closed[0];
  return { layer, why, by: by[0] ?? from.resource, remedy, isDoubtful: doubtAbout(closed) !== undefined };
}

function unmetNeed(snapshot: Snapshot, address: Address): Obstacle | undefined {
  const [unmet] = unmetNeeds(snapshot, address.from);
  if (!unmet) return undefined;
  return closedGate(address, [{ ...unmet.gate, text: `the caller cannot reach ${unmet.what}` }]);
}

/** A Service that lacks the port, or has no pods for it. */
function deadEnd(snapshot: Snapshot, address: Address): Obstacle | undefined {
  const { service, port } = address;
  if (!service?.selector || isOwnAddress(address)) return undefined;
  const by = service.resource;
  const calls = callsMeantBy(snapshot, address);
  if (calls.length === 0) return { by, layer: 'service', why: `the Service has no port ${port}` };
  if (calls.some(({ to }) => backendsOf(snapshot, to).length > 0)) return allStopped(snapshot, calls);

  if (workloadsBehind(snapshot, service).length > 0) return { by, layer: 'pods', why: 'no container has the port that the Service names' };
  return { by, layer: 'pods', why: 'the Service selects no pods', isDoubtful: isSerious(blindSpot(snapshot, 'Pod', service.namespace)) };
}

function allStopped(snapshot: Snapshot, calls: readonly Call[]): Obstacle | undefined {
  const { service } = calls[0].to;
  if (!workloadsBehind(snapshot, service).some((workload) => isStopped(snapshot, workload))) return undefined;
  const backends = calls.flatMap((call) => backendsOfCall(snapshot, call) ?? []);
  if (backends.length === 0 || !backends.every(({ workload }) => isStopped(snapshot, workload))) return undefined;
  const isDoubtful = isSerious(blindSpot(snapshot, 'Pod', service.namespace));
  return { by: backends[0].workload.resource, layer: 'pods', why: STOPPED, isDoubtful };
}
