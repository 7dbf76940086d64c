import { authoredByNamespace } from './authored';
import { Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Container } from '../../../manifest/types';
import { dataPlaneOf } from '../../../model/mesh/data-plane';
import { podsMayBeMutated } from '../../../model/mutation';
import { Doubt } from '../../../model/verdict';
import { Workload } from '../../../model/workloads';
import { Breach } from '../../pod-security/controls';
import { describeBreaches, evaluate, fieldOfBreach, isLevel, Level, minorOf } from '../../pod-security/evaluate';
import { injectedContainers, injectorsOf, isComplete, isOverride } from '../../pod-security/injection';
import { Rule } from '../../rule';

const LABEL = 'pod-security.kubernetes.io/';
const REFUSED = 'the API server would refuse its pods';

export interface Standard {
  readonly level: Level;
  readonly minor: number;
  /** For messages. */
  readonly title: string;
}

/** What a namespace enforces, if anything. A cluster cannot enforce a version newer than its own. */
export function standardOf(snapshot: Snapshot, namespace: Resource | undefined): Standard | undefined {
  const { [`${LABEL}enforce`]: level = '', [`${LABEL}enforce-version`]: version = 'latest' } = namespace?.labels ?? {};
  const minor = minorOf(version);
  if (!isLevel(level) || level === 'privileged' || minor === undefined) return undefined;
  const ofCluster = Number(snapshot.facts.kubernetesVersion?.split('.')[1] ?? Infinity);
  return { level, minor: Math.min(minor, ofCluster), title: `the ${level}:${version} Pod Security of its namespace` };
}

function ownBreaches(workload: Workload, { level, minor }: Standard): Breach[] {
  const { pod, annotations } = workload;
  const own = (containers: readonly Container[] = []) => containers.filter((container) => !isOverride(workload, container));
  return evaluate(
    { annotations, spec: { ...pod, containers: own(pod.containers), initContainers: own(pod.initContainers) } },
    level,
    minor,
  );
}

/** The breaches that no mutating policy can mend, or else all of them, in doubt. */
function afterMutation(snapshot: Snapshot, workload: Workload, all: Breach[]): { breaches: Breach[]; doubt?: Doubt } {
  const doubts = all.map((breach) => podsMayBeMutated(snapshot, workload, fieldOfBreach(breach)));
  const certain = all.filter((_, index) => !doubts[index]);
  return certain.length > 0 ? { breaches: certain } : { breaches: all, doubt: doubts[0] };
}

export const podSecurity: Rule = {
  id: 'pod-security',
  severity: 'error',
  summary: 'Every workload meets the Pod Security level and version that its namespace enforces.',
  consequence: REFUSED,
  *check(snapshot) {
    for (const [name, members] of authoredByNamespace(snapshot)) {
      const namespace = snapshot.namespace(name);
      // Kubernetes makes kube-system without a level, and its own pods need it to stay so.
      if (!namespace && name !== 'kube-system') {
        yield {
          resource: members[0].resource,
          doubt: { because: `the Namespace ${name} is not among them; include it` },
          problem: 'is in a namespace whose Pod Security level is not known',
          remedy: 'include the Namespace',
        };
      }

      const standard = standardOf(snapshot, namespace);
      if (!standard) continue;
      for (const workload of members) {
        const { breaches, doubt } = afterMutation(snapshot, workload, ownBreaches(workload, standard));
        if (breaches.length === 0) continue;
        yield {
          resource: workload.resource,
          doubt,
          problem: `breaks ${standard.title} (${describeBreaches(breaches)})`,
          remedy: 'change the pod, or move it to a namespace with a lower level',
        };
      }
    }
  },
};

/** What is wrong with the containers that Istio adds, or nothing if that cannot be told. */
function sidecarBreaches(snapshot: Snapshot, workload: Workload, { level, minor }: Standard): Breach[] | undefined {
  const { mode } = dataPlaneOf(snapshot, workload);
  if (mode === 'none' || mode === 'ambient' || isComplete(workload)) return [];
  const outcomes = injectorsOf(snapshot, workload).map((values) => {
    const spec = { ...workload.pod, initContainers: [], ephemeralContainers: [], containers: injectedContainers(workload, values) };
    return evaluate({ spec }, level, minor).filter(({ container }) => container !== undefined);
  });
  if (outcomes.length === 0) return undefined;
  if (outcomes.every((breaches) => breaches.length === 0)) return [];
  return mode === 'sidecar' && outcomes.every((breaches) => breaches.length > 0) ? outcomes[0] : undefined;
}

function sidecarRemedy(breaches: readonly Breach[]): string {
  if (breaches.some(({ container }) => container === 'istio-init')) {
    return "turn on Istio's CNI node agent, or make the namespace privileged";
  }
  if (breaches.every(({ problem }) => problem.includes('seccompProfile'))) {
    return 'set securityContext.seccompProfile on the pod itself, or from Istio 1.28 the value global.proxy.seccompProfile';
  }
  return "remove the annotation, override or value that gives the proxy these rights, or lower the namespace's level";
}

export const podSecuritySidecar: Rule = {
  id: 'pod-security-sidecar',
  severity: 'error',
  summary: 'The containers that Istio injects meet the Pod Security level of the namespace too.',
  consequence: REFUSED,
  *check(snapshot) {
    for (const [name, members] of authoredByNamespace(snapshot)) {
      const standard = standardOf(snapshot, snapshot.namespace(name));
      if (!standard) continue;
      let unseen: Resource | undefined;
      for (const workload of members) {
        const found = sidecarBreaches(snapshot, workload, standard);
        if (!found) unseen ??= workload.resource;
        if (!found?.length) continue;
        const { breaches, doubt } = afterMutation(snapshot, workload, found);
        yield {
          resource: workload.resource,
          doubt,
          problem: `gets a sidecar that breaks ${standard.title} (${describeBreaches(breaches)})`,
          remedy: sidecarRemedy(breaches),
        };
      }
      if (!unseen) continue;
      const remedy = "include istiod's release or its rendered chart";
      yield {
        resource: unseen,
        doubt: { because: `what the injector adds is not known; ${remedy}` },
        problem: `may get containers from Istio that break ${standard.title}`,
        remedy,
      };
    }
  },
};

function labelRemedy(key: string, value: string): string | undefined {
  if (!/\/(enforce|audit|warn)(-version)?$/.test(key)) return 'name it enforce, audit or warn, with or without -version';
  if (key.endsWith('-version')) return minorOf(value) === undefined ? 'write latest, or a version such as v1.34' : undefined;
  return isLevel(value) ? undefined : 'write privileged, baseline or restricted';
}

export const podSecurityLabel: Rule = {
  id: 'pod-security-label',
  severity: 'error',
  summary: "A Namespace's Pod Security labels name a mode, and a level or version, that exist.",
  consequence: 'the API server would refuse the value, or ignore the misspelt key and apply no standard',
  *check(snapshot) {
    for (const resource of snapshot.ofKind('Namespace')) {
      for (const [key, value] of Object.entries(resource.labels)) {
        const remedy = key.startsWith(LABEL) ? labelRemedy(key, value) : undefined;
        if (remedy) yield { resource, problem: `has the label ${key}=${value}`, remedy };
      }
    }
  },
};
