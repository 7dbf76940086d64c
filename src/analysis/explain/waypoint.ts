// A call at a waypoint: the tunnel to it, its policies and the choice of a route.
import { Trail } from './trail';
import { describe, qualifiedName } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { connectDirectly } from '../../model/connect';
import { Client } from '../../model/gate';
import { isPathRefused, normalizeRequest } from '../../model/mesh/paths';
import { inboundProtocol } from '../../model/mesh/protocols';
import { afterAuthentication } from '../../model/mesh/tokens';
import { Passage } from '../../model/mesh/waypoints';
import { unmetNeeds } from '../../model/needs';
import { HttpRequest } from '../../model/request';
import { Backend } from '../../model/services';
import { lacksTunnelPort, TUNNEL_PORT } from '../../model/waypoint-pods';

export interface AtWaypoint {
  readonly trail: Trail;
  /** As the waypoint passes it on. */
  readonly request: HttpRequest;
  readonly isReadAsHttp: boolean;
}

/**
 * @param front the waypoint, with the port that was dialled
 * @param given for a connection that is not HTTP, its scheme is `tcp`
 */
export function intoWaypoint(
  snapshot: Snapshot,
  start: Trail,
  from: Client,
  { waypoint, by }: Extract<Passage, { is: 'through' }>,
  front: Backend,
  given: HttpRequest,
): AtWaypoint {
  let trail = start.pass(
    'waypoint',
    `${describe(by)} sends the call to the waypoint ${qualifiedName(waypoint.resource)}`,
    waypoint.resource,
    by,
    front.via?.service.resource,
  );
  if (lacksTunnelPort(waypoint.resource)) {
    trail = trail.deny('waypoint', `the waypoint has no listener on port ${TUNNEL_PORT}`, waypoint.resource);
  }
  const [unmet] = unmetNeeds(snapshot, waypoint.workload);
  if (unmet) trail = trail.deny('network', `the waypoint cannot reach ${unmet.what}`, ...unmet.gate.by);

  const traffic = given.scheme === 'tcp' ? 'tcp' : given;
  const isReadAsHttp = inboundProtocol(snapshot, front, traffic) === 'http';
  if (isReadAsHttp && traffic === 'tcp') {
    const text = `port ${front.port} is declared as HTTP, so the waypoint takes nothing else (400)`;
    trail = trail.deny('waypoint', text, front.via?.service.resource);
  }
  if (isReadAsHttp && isPathRefused(snapshot, given.path)) trail = trail.deny('waypoint', 'the path has %00 (400)', waypoint.resource);

  trail = trail.through(connectDirectly(snapshot, from, front, traffic));
  const request = isReadAsHttp ? afterAuthentication(snapshot, front, normalizeRequest(snapshot, given)) : given;
  return { trail, request, isReadAsHttp };
}
