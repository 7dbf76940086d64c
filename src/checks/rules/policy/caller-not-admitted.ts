import { groupBy } from '../../../common/objects';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { placeOf } from '../../../model/addresses';
import { backendsOfCall, Call, configuredCalls } from '../../../model/calls';
import { connect, isClosed } from '../../../model/connect';
import { Rule, Violation } from '../../rule';

const ADMIT = "pass the workload to allowFrom of the Service's entrypoint, such as an InMeshEntrypoint, or admit it in your own policies";

/** A workload is often told its own address, and does not call it. */
function isToItself(snapshot: Snapshot, call: Call): boolean {
  return backendsOfCall(snapshot, call)?.some(({ workload }) => workload === call.from) ?? false;
}

function refusalOf(snapshot: Snapshot, call: Call): Violation | undefined {
  const { from, to, address, traffic } = call;
  const backends = backendsOfCall(snapshot, call) ?? [];
  const closedGates = backends.map((backend) => connect(snapshot, from, backend, traffic).filter(isClosed));
  if (backends.length === 0 || closedGates.some((gates) => gates.length === 0)) return undefined;

  // The mesh's refusal is named before the network's, since `allowFrom` mends both.
  const [gates] = closedGates;
  const gate = gates.find(({ layer }) => layer !== 'network') ?? gates[0];
  return {
    resource: from.resource,
    doubt: gates.every(({ doubt }) => doubt) ? gate.doubt : undefined,
    problem: `has the URL of ${cite(to.service.resource)} in ${placeOf(address)}, but ${cite(gate.by[0])} refuses that call`,
    remedy: (gate.layer === 'mtls' ? gate.remedy : undefined) ?? ADMIT,
  };
}

export const callerNotAdmitted: Rule = {
  id: 'caller-not-admitted',
  severity: 'warning',
  summary: "A workload whose environment holds a Service's address, itself or from a ConfigMap, is let through to that Service's pods.",
  consequence: 'its calls would fail',
  *check(snapshot) {
    const calls = configuredCalls(snapshot).filter((call) => !isToItself(snapshot, call));
    for (const sharing of groupBy(calls, (call) => call.address.sharedAs ?? call).values()) {
      const refusals = sharing.flatMap((call) => refusalOf(snapshot, call) ?? []);
      if (refusals.length === sharing.length) yield* refusals;
    }
  },
};
