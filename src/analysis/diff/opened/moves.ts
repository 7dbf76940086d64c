// Pods that move to another port, host name or account. Their earlier policies are read as if they had moved along.
import { heirsOf, namesVacatedAccount } from './account-moves';
import { Case } from './cases';
import { entrancesTo } from './hosts';
import { Subject } from './subjects';
import { append } from '../../../common/objects';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { entrances } from '../../../model/fronts/entrances';
import { HostIndex } from '../../../model/hosts';
import { Condition, HOST, PORT } from '../../../model/mesh/conditions';
import { bindings } from '../../../model/routing/attachment';
import { destinationsOf, httpRulesOf, Route } from '../../../model/routing/route';
import { backendsAt, serviceAt, workloadsBehind } from '../../../model/services';
import { Workload } from '../../../model/workloads';
import { Change, oncePerChange } from '../change';

export interface Moves {
  readonly ports: readonly PortMove[];
  /** The hosts that are new, and are routed to the pods. They take the place of any that is withdrawn. */
  readonly newHosts: readonly string[];
}

export interface PortMove {
  readonly from: number;
  readonly to: number;
}

export function movesOf(change: Change, subject: Subject): Moves {
  return { ports: portMovesOf(change, subject), newHosts: newHostsByWorkload(change).get(subject.after) ?? [] };
}

/** A port has moved if the pods give it up, and one that they did not have takes its place in a Service or among their ports. */
export function portMovesOf(change: Change, { type, before, after }: Subject): PortMove[] {
  if (type !== 'workload' || before === after) return [];
  const [earlier, later] = [portsByRole(change.before, before), portsByRole(change.after, after)];
  const [had, has] = [new Set(earlier.values()), new Set(later.values())];
  const moves = new Map<number, PortMove>();
  for (const [role, from] of earlier) {
    const to = later.get(role);
    if (to !== undefined && !has.has(from) && !had.has(to) && !moves.has(from)) moves.set(from, { from, to });
  }
  return [...moves.values()];
}

function portsByRole(snapshot: Snapshot, workload: Workload): Map<string, number> {
  const served = backendsAt(snapshot, workload).map(({ via, port }) => [`${via.service.key}:${via.port.number}`, port] as const);
  const declared = workload.ports.map(({ name, number }, place) => [name ?? `#${place}`, number] as const);
  return new Map([...served, ...declared]);
}

/** Nothing is left of a case that was only for hosts which are withdrawn with no successor. */
export function movedCases(change: Change, cases: readonly Case[], { ports, newHosts }: Moves): Case[] {
  const successorsOf = (attribute: string, value: string): string[] => {
    if (attribute === PORT) return [String(ports.find(({ from }) => String(from) === value)?.to ?? value)];
    if (attribute !== HOST) return [value, ...heirsOf(change, attribute, value)];
    const host = value.replace(/:(\d+|\*)$/, '');
    if (!isOnlyIn(change.before, change.after, host.toLowerCase())) return [value];
    return newHosts.map((successor) => successor + value.slice(host.length));
  };
  const isVacated = (attribute: string, value: string): boolean => namesVacatedAccount(change, attribute, value);
  const moved = ({ attribute, values, notValues }: Condition): Condition => ({
    attribute,
    values: values.flatMap((value) => (isVacated(attribute, value) ? heirsOf(change, attribute, value) : successorsOf(attribute, value))),
    notValues: notValues.flatMap((value) => successorsOf(attribute, value)),
  });

  return cases.flatMap((one) => {
    const conditions = one.conditions.map(moved);
    const isVoid = conditions.some(({ values }, place) => values.length === 0 && one.conditions[place].values.length > 0);
    return isVoid ? [] : [{ ...one, conditions }];
  });
}

const routesByHost = derived((snapshot): HostIndex<{ host: string; route: Route }> => {
  const routes = new Set(bindings(snapshot).map(({ route }) => route));
  return new HostIndex([...routes].flatMap((route) => route.hosts.map((host) => ({ host, route }))));
});

/** Whether one version serves a host, and the other has no route or no way in for it. */
const isOnlyIn = derived((one, other: Snapshot, host: string): boolean => {
  const isRouted = (snapshot: Snapshot): boolean => routesByHost(snapshot).overlapping(host).length > 0;
  if (isRouted(one) && !isRouted(other)) return true;
  return entrancesTo(one, host).length > 0 && entrances(other).overlapping(host).length === 0;
});

const newHostsByWorkload = oncePerChange(({ before, after }): ReadonlyMap<Workload, string[]> => {
  const hosts = new Map<Workload, string[]>();
  for (const { host, route } of routesByHost(after).items) {
    if (!isOnlyIn(after, before, host)) continue;
    const destinations = httpRulesOf(route).flatMap(destinationsOf);
    const services = destinations.flatMap(({ serviceKey = '' }) => serviceAt(after, serviceKey) ?? []);
    for (const workload of new Set(services.flatMap((service) => workloadsBehind(after, service)))) append(hosts, workload, host);
  }
  return hosts;
});
