// Calls that workloads are configured to make, which got through and will not.
import { Failure } from './failure';
import { describe, identityOf, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Address, configuredAddresses } from '../../../model/addresses';
import { atCaller, attempts, doubtAbout } from '../../../model/attempts';
import { callsMeantBy, isOwnAddress } from '../../../model/calls';
import { isClosed } from '../../../model/connect';
import { Gate } from '../../../model/gate';
import { unmetNeeds } from '../../../model/needs';
import { outsideCalls } from '../../../model/outside/calls';
import { connectOutside } from '../../../model/outside/connect';
import { declaredReleases } from '../../../model/releases';
import { backendsOf, workloadsBehind } from '../../../model/services';
import { blindSpot } from '../../../model/sight';
import { isSerious } from '../../../model/verdict';
import { Change } from '../change';

/** What stops a call. */
interface Obstacle extends Pick<Failure, 'why' | 'by' | 'layer' | 'remedy'> {
  /** Set where an object that is not in sight could let it through. */
  readonly isDoubtful?: boolean;
}

/** An address that is new has never worked. If it cannot, that is a new finding. */
export function callFailures(change: Change): Failure[] {
  const earlier = new Map(configuredAddresses(change.before).map((address) => [keyOf(address), address]));
  const [stoppedBefore, stoppedAfter] = [obstaclesIn(change.before), obstaclesIn(change.after)];

  return configuredAddresses(change.after).flatMap((address): Failure[] => {
    const predecessor = earlier.get(keyOf(address));
    if (!predecessor || stoppedBefore.has(predecessor)) return [];
    const obstacle = stoppedAfter.get(address) ?? serviceRemoved(predecessor, address);
    if (!obstacle || (obstacle.isDoubtful && mayBeTakenOver(change, obstacle.by))) return [];

    const { from, host, port } = address;
    const what = `the call from ${describe(from.resource)} to ${host}${port === undefined ? '' : `:${port}`}`;
    return [{ ...obstacle, id: 'call-broken', what, onWay: [obstacle.by, from.resource, ...calleesOf(change.before, predecessor)] }];
  });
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
  if (calls.some(({ to }) => backendsOf(snapshot, to).length > 0)) return undefined;

  if (workloadsBehind(snapshot, service).length > 0) return { by, layer: 'pods', why: 'no container has the port that the Service names' };
  return { by, layer: 'pods', why: 'the Service selects no pods', isDoubtful: isSerious(blindSpot(snapshot, 'Pod', service.namespace)) };
}
