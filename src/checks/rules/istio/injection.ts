// Pods that need the injector and do not get it. Keelson's admission guards refuse these in the cluster.
import { nearMatch } from '../../../common/near-match';
import { declarationOf } from '../../../manifest/acknowledgements';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { INJECTED_CONTAINERS, PROXY_CONTAINER, TEMPLATES } from '../../../model/mesh/data-plane';
import {
  INJECT,
  INJECTION,
  injectionOf,
  NEVER_INJECTED,
  REVISION,
  revisionOf,
  revisionOfNamespace,
  revisionsServedBy,
} from '../../../model/mesh/injection';
import { meshSettings } from '../../../model/mesh/settings';
import { declaredReleases } from '../../../model/releases';
import { clusterBlindSpot, mayBePatched } from '../../../model/sight';
import { Doubt } from '../../../model/verdict';
import { containersOf, Workload } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';
import { authoredAndImplied } from '../workloads/authored';

const AUTO = 'auto';

function uninjected(snapshot: Snapshot, workload: Workload): Violation | undefined {
  const resource = declarationOf(workload.resource);
  const injection = injectionOf(snapshot, workload);
  const notAsked = { resource, problem: 'has the image auto and does not ask for injection', remedy: `label its pods ${INJECT}=true` };
  switch (injection.is) {
    case 'asked':
      return undefined;
    case 'turned off':
      return { resource, problem: `has the image auto, but ${injection.because}`, remedy: 'change that, as it turns injection off' };
    case 'not asked':
      return { ...notAsked, doubt: { because: 'the namespace may be labelled by hand', isSlight: true } };
    case 'unknown':
      return workload.labels[INJECT] === 'true' ? undefined : { ...notAsked, doubt: injection };
  }
}

function usesOwnTemplate(snapshot: Snapshot, { annotations }: Workload): boolean {
  const hasOwnDefault = meshSettings(snapshot).controlPlanes.some((values) => values.sidecarInjectorWebhook?.defaultTemplates?.length);
  return hasOwnDefault || !['sidecar', 'gateway'].includes(annotations[TEMPLATES] ?? 'sidecar');
}

export const proxyNotInjected: Rule = {
  id: 'proxy-not-injected',
  severity: 'error',
  summary: "Each pod with the placeholder image `auto` goes through Istio's injector, which replaces it.",
  consequence: 'its pods would never start',
  *check(snapshot) {
    for (const workload of authoredAndImplied(snapshot)) {
      const waiting = containersOf(workload.pod).filter(({ image }) => image === AUTO);
      if (waiting.length === 0) continue;
      const stray = waiting.find(({ name = '' }) => !INJECTED_CONTAINERS.includes(name));
      const patched = workload.resource.mayBeChanged ? mayBePatched(snapshot) : undefined;
      if (stray && !usesOwnTemplate(snapshot, workload)) {
        const problem = `has the image auto in the container ${stray.name}, which the injector leaves alone`;
        yield { resource: declarationOf(workload.resource), doubt: patched, problem, remedy: `name it ${PROXY_CONTAINER}` };
      }
      const violation = uninjected(snapshot, workload);
      if (violation) yield { ...violation, doubt: patched ?? violation.doubt };
    }
  },
};

/** Those of the control planes, and the tags that `istioctl tag generate` writes. */
const servedRevisions = derived((snapshot): readonly string[] => {
  const webhooks = snapshot.ofKind('MutatingWebhookConfiguration.admissionregistration.k8s.io');
  const tags = webhooks.flatMap(({ labels }) => labels['istio.io/tag'] ?? labels[REVISION] ?? []);
  return [...new Set([...meshSettings(snapshot).controlPlanes.flatMap(revisionsServedBy), ...tags])];
});

const unseenInjector = derived((snapshot): Doubt | undefined => {
  const hidden = declaredReleases(snapshot).find(({ chart, hasHiddenInputs }) => chart === 'istiod' && hasHiddenInputs);
  if (hidden) return { because: `the values of the release ${hidden.name} are not all among the manifests` };
  // Every revision is installed in the root namespace.
  return snapshot.namespace(meshSettings(snapshot).rootNamespace) ? mayBePatched(snapshot) : clusterBlindSpot(snapshot);
});

function unserved(snapshot: Snapshot, resource: Resource, revision: string): Violation[] {
  const served = servedRevisions(snapshot);
  if (served.includes(revision) || [revision, ...served].some(hasPlaceholder)) return [];
  const relabel = `label it ${REVISION}=${nearMatch(revision, served) ?? served[0]}`;
  return [
    {
      resource,
      doubt: unseenInjector(snapshot),
      problem: `asks the Istio revision ${revision} for proxies, and the mesh has only ${served.join(', ')}`,
      remedy: INJECTION in resource.labels ? `${relabel} and remove ${INJECTION}, which wins over that` : relabel,
    },
  ];
}

export const injectorMissing: Rule = {
  id: 'injector-missing',
  severity: 'warning',
  summary: 'The Istio revision from which a namespace or workload asks for proxies is installed.',
  consequence: "new pods would get no proxy, or be refused by Keelson's admission guard",
  *check(snapshot) {
    if (meshSettings(snapshot).controlPlanes.length === 0) return;
    for (const namespace of snapshot.ofKind('Namespace')) {
      const revision = revisionOfNamespace(namespace.labels);
      if (revision !== undefined && !NEVER_INJECTED.includes(namespace.name)) yield* unserved(snapshot, namespace, revision);
    }
    for (const workload of authoredAndImplied(snapshot)) {
      if (workload.labels[INJECT] !== 'true' && !(REVISION in workload.labels)) continue;
      const namespace = snapshot.namespace(workload.namespace);
      const choosesItself = namespace && revisionOfNamespace(namespace.labels) === undefined;
      if (!choosesItself || injectionOf(snapshot, workload).is !== 'asked') continue;
      yield* unserved(snapshot, declarationOf(workload.resource), revisionOf(snapshot, workload));
    }
  },
};
