import { cite } from '../../../manifest/resource';
import { backendsOfCall, configuredCalls } from '../../../model/calls';
import { connect, isClosed } from '../../../model/connect';
import { Rule } from '../../rule';

const ADMIT = "pass the workload to allowFrom of the Service's entrypoint, such as an InMeshEntrypoint, or admit it in your own policies";

export const callerNotAdmitted: Rule = {
  id: 'caller-not-admitted',
  severity: 'warning',
  summary: "A workload whose environment holds a Service's `http://` URL is let through to that Service's pods.",
  consequence: 'its calls would fail',
  *check(snapshot) {
    for (const call of configuredCalls(snapshot)) {
      const { from, to, variable } = call;
      const backends = backendsOfCall(snapshot, call) ?? [];
      // A workload is often told its own address, and does not call it.
      if (backends.length === 0 || backends.some(({ workload }) => workload === from)) continue;
      const closedGates = backends.map((backend) => connect(snapshot, from, backend, 'http').filter(isClosed));
      if (closedGates.some((gates) => gates.length === 0)) continue;

      // The mesh's refusal is named before the network's, since `allowFrom` mends both.
      const [gates] = closedGates;
      const gate = gates.find(({ layer }) => layer !== 'network') ?? gates[0];
      yield {
        resource: from.resource,
        doubt: gates.every(({ doubt }) => doubt) ? gate.doubt : undefined,
        problem: `has the URL of ${cite(to.service.resource)} in ${variable}, but ${cite(gate.by[0])} refuses that call`,
        remedy: (gate.layer === 'mtls' ? gate.remedy : undefined) ?? ADMIT,
      };
    }
  },
};
