// Who may call a workload, and what it may call.
import { meshOpenings } from './authorization';
import { isolationsLost, NetworkOpening, networkOpenings } from './network';
import { effectsOfOpenings, Opening } from './opening';
import { Subject, subjectsOf } from './subjects';
import { tokensBypassed } from './tokens';
import { memoize } from '../../../common/memoize';
import { covers } from '../../../model/hosts';
import { dataPlaneOf } from '../../../model/mesh/data-plane';
import { isRegistryOnly, sidecarsOn } from '../../../model/mesh/sidecar-scope';
import { addressAllowances } from '../../../model/network';
import { Listing, listingsUnder } from '../../../model/outside/registry';
import { Change } from '../change';
import { Detector } from '../effect';

export const isolationLost: Detector = (change) => {
  const openings = [...isolationsLost(change, 'Ingress'), ...isolationsLost(change, 'Egress')];
  return effectsOfOpenings('isolation-lost', openings, (pods) => `no longer isolates ${pods}`);
};

/** Calls to a new workload open nothing that was there, so a new service and the ways to it are routine. */
export const accessGranted: Detector = (change) => {
  const subjects = subjectsOf(change);
  const existing = subjects.filter(({ isNew }) => !isNew);
  const inMesh = meshOpenings(change);
  const tokens = inMesh.filter(({ isOfToken }) => isOfToken);
  const callers = [...inMesh.filter(({ isOfToken }) => !isOfToken), ...networkOpenings(change, 'Ingress', existing)];

  const called = new Set(callers.map(({ subject }) => subject));
  const isToldAtCallee = ({ peers }: NetworkOpening): boolean => peers.length > 0 && peers.every((pods) => pods.isNew || called.has(pods));
  const byNetwork = networkOpenings(change, 'Egress', subjects).filter((opening) => !isToldAtCallee(opening));
  const egress = [...sidecarOpenings(change, new Set(byNetwork.map(({ subject }) => subject))), ...byNetwork];

  return [
    ...effectsOfOpenings('token-weakened', tokens, (pods) => `lets more requests reach ${pods} without the token that they needed`),
    ...tokensBypassed(change, tokens),
    ...effectsOfOpenings('new-callers', callers, (pods) => `lets new callers reach ${pods}`),
    ...effectsOfOpenings('new-egress', egress, (pods) => `lets ${pods} connect to more`),
  ];
};

/** @param letOut the pods whose NetworkPolicies allow more, of which a sidecar that is new tells the hosts */
function sidecarOpenings(change: Change, letOut: ReadonlySet<Subject>): Opening[] {
  const { before, after } = change;
  const newListings = memoize((later: readonly Listing[], earlier: readonly Listing[] | undefined): Listing[] => {
    const same = new Set(earlier?.map(listingText));
    return later.filter((listing) => !same.has(listingText(listing)) && !earlier?.some((wider) => holdsListing(wider, listing)));
  });

  return subjectsOf(change).flatMap((subject): Opening[] => {
    if (subject.type !== 'unseen pods' && dataPlaneOf(after, subject.after).mode === 'none') return [];
    const [[earlier], [later]] = [sidecarsOn(before, subject.before), sidecarsOn(after, subject.after)];
    const wasLimited = isRegistryOnly(before, earlier);
    if (!isRegistryOnly(after, later)) {
      const by = later ?? earlier ?? subject.after.resource;
      const isOpened = wasLimited && !subject.isNew && !hasNoWayOut(change, subject);
      return isOpened ? [{ subject, by, what: 'any host that the network allows, as the sidecar is no longer REGISTRY_ONLY' }] : [];
    }
    if (!wasLimited && !letOut.has(subject)) return [];

    const { namespace } = subject.after;
    const known = wasLimited ? listingsUnder(before, namespace, earlier) : undefined;
    const gained = newListings(listingsUnder(after, namespace, later), known);
    return gained.map((listing) => ({ subject, by: listing.entry, what: listingText(listing) }));
  });
}

/** Pods lose their Sidecar with the last host that they may call, and the network then keeps them in. */
function hasNoWayOut({ after }: Change, subject: Subject): boolean {
  return addressAllowances(after, subject.after)?.length === 0;
}

function holdsListing(wider: Listing, narrower: Listing): boolean {
  return wider.port === narrower.port && !narrower.entry.spec.addresses?.length && covers(wider.host, narrower.host);
}

function listingText({ entry, host, port }: Listing): string {
  return `${entry.spec.addresses?.join(', ') || host}, on port ${port}`;
}
