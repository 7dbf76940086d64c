import { groupBy } from '../../../common/objects';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { placeOf } from '../../../model/addresses';
import { Attempt, attempts, doubtAbout } from '../../../model/attempts';
import { derived } from '../../../model/derived';
import { Gate } from '../../../model/gate';
import { actionOf, AuthorizationPolicy } from '../../../model/mesh/clauses';
import { dataPlaneOf } from '../../../model/mesh/data-plane';
import { principalOf } from '../../../model/mesh/settings';
import { DEFAULT_DENY } from '../../../model/network';
import { servicePort } from '../../../model/services';
import { leavesTeam } from '../../../model/teams';
import { Workload } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';
import { allowToRemedy, ownerAdmitsRemedy } from '../calls/allow-to';
import { refusedTeamCalls } from '../calls/team-calls';
import { authoredWorkloads } from '../workloads/authored';

/** `allowTo` adds an ALLOW rule, and NetworkPolicies only in a namespace that Keelson closed. */
function opensByAllowTo({ layer, by, isPastWaypoint }: Gate): boolean {
  if (isPastWaypoint) return false;
  if (layer === 'network') return by.some(({ name }) => name === DEFAULT_DENY);
  return layer === 'authorization' && by.every((policy) => actionOf(policy as AuthorizationPolicy) === 'ALLOW');
}

function plainRemedy(snapshot: Snapshot, from: Workload, { layer, remedy = '', leg }: Gate): string {
  if (layer !== 'authorization') return remedy;
  const caller = typeof leg?.from === 'object' ? leg.from : from;
  return remedy.replace('that principal', `${principalOf(snapshot, caller)} in an ALLOW policy`);
}

/** None where the Service has a single port, or an address does not tell which. */
function portsToOpen(refused: readonly Attempt[]): number[] {
  const ports = refused.flatMap(({ port }) => port ?? []);
  const hasChoice = (refused[0].address.service?.resource.spec.ports?.length ?? 0) > 1;
  return hasChoice && ports.length === refused.length ? [...new Set(ports)].sort((one, other) => one - other) : [];
}

/** What has to be so before an `allowTo` can help. */
function preparations(snapshot: Snapshot, { address: { from, service }, port, closed }: Attempt): string[] {
  const steps: string[] = [];
  if (service?.ports.length && port !== undefined && !servicePort(service, port)) steps.push(`add port ${port} to the Service`);
  if (closed.some((gate) => gate.layer === 'authorization' && opensByAllowTo(gate)) && dataPlaneOf(snapshot, from).mode === 'none') {
    steps.push('join its namespace to the mesh, so that it has a principal');
  }
  return steps;
}

function remedyFor(snapshot: Snapshot, refused: readonly Attempt[]): string {
  const [{ address, serviceKey, closed }] = refused;
  const { from, service } = address;
  if (!service || !leavesTeam(snapshot, from.resource, serviceKey)) return callersRemedy(snapshot, refused, closed);

  const owners = closed.filter((gate) => opensByAllowTo(gate) && gate.by.every(({ namespace }) => namespace === service.namespace));
  const others = closed.filter((gate) => !owners.includes(gate));
  const steps = others.length > 0 ? [callersRemedy(snapshot, refused, others)] : [];
  if (owners.length > 0) steps.push(ownerAdmitsRemedy(snapshot, from, serviceKey));
  return steps.join('; then ');
}

function callersRemedy(snapshot: Snapshot, refused: readonly Attempt[], closed: readonly Gate[]): string {
  const [{ address, serviceKey }] = refused;
  const { from } = address;
  const inPlainPolicies = (gates: readonly Gate[]) => gates.map((gate) => plainRemedy(snapshot, from, gate));
  const allowTo = allowToRemedy(from, serviceKey, portsToOpen(refused));
  const steps = preparations(snapshot, refused[0]);

  const isFromFile = 'file' in from.resource.origin;
  const byLine = closed.filter((gate) => opensByAllowTo(gate) || (isFromFile && gate.layer === 'network'));
  steps.push(...inPlainPolicies(closed.filter((gate) => !byLine.includes(gate))));
  if (byLine.length === 0) return steps.join(', and ');

  const remedy = [...steps, allowTo].join(', and ');
  return isFromFile ? `${remedy}; or, in plain policies, ${inPlainPolicies(byLine).join(', and ')}` : remedy;
}

/** The addresses in shared ConfigMaps that some reader is let through to. */
const sharedAndAdmitted = derived((snapshot): ReadonlySet<string | undefined> => {
  const admitted = attempts(snapshot).filter(({ closed }) => closed.length === 0);
  return new Set(admitted.flatMap(({ address }) => address.sharedAs ?? []));
});

/** @param refused of one caller at one Service */
function violationOf(snapshot: Snapshot, refused: readonly Attempt[]): Violation {
  const [{ address, serviceKey, closed }] = refused;
  const callee = address.service ? cite(address.service.resource) : `the Service ${serviceKey}, which is defined elsewhere,`;
  // A default deny says less about a call than a policy that was written for the callee.
  const gate = closed.find(({ layer }) => layer !== 'network') ?? closed[0];
  const remedy = remedyFor(snapshot, refused);
  const mayBeForAnother = refused.every((attempt) => sharedAndAdmitted(snapshot).has(attempt.address.sharedAs));
  const sharing = { because: `the address may be meant only for another reader of that ConfigMap; if this one dials it too, ${remedy}` };
  return {
    resource: address.from.resource,
    doubt: mayBeForAnother ? sharing : doubtAbout(closed),
    problem: `has the address of ${callee} in ${placeOf(address)}, but ${cite(gate.by[0])} refuses that call`,
    remedy,
  };
}

export const callerNotAdmitted: Rule = {
  id: 'caller-not-admitted',
  severity: 'warning',
  summary:
    "If a workload has a Service's address in its variables, command or mounted ConfigMaps, the policies allow that call. They also allow a call that a team's `allowTo` declares to another team's Service.",
  consequence: 'its calls would fail',
  *check(snapshot) {
    yield* refusedTeamCalls(snapshot);

    const refused = attempts(snapshot).filter(({ closed }) => closed.length > 0);
    if (refused.length === 0) return;

    const byCaller = groupBy(refused, ({ address }) => address.from);
    for (const caller of authoredWorkloads(snapshot)) {
      const byService = groupBy(byCaller.get(caller) ?? [], ({ serviceKey }) => serviceKey);
      for (const alike of byService.values()) yield violationOf(snapshot, alike);
    }
  },
};
