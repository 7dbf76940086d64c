// What Istio accepts and then does not use.
import { nearMatch } from '../../../common/near-match';
import { groupBy, mapKey } from '../../../common/objects';
import { AUTHORIZATION_POLICY, DESTINATION_RULE, ENVOY_FILTER, SIDECAR, TELEMETRY } from '../../../manifest/kinds';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Labels } from '../../../manifest/types';
import { isEmpty, SelectorIndex } from '../../../model/labels';
import { completeHost } from '../../../model/mesh/destination-rules';
import { awaitsRestart, workloadsSelected } from '../../../model/mesh/policies';
import { meshSettings } from '../../../model/mesh/settings';
import { objectsOfKindIn } from '../../../model/namespaced';
import { registeredHosts } from '../../../model/outside/registry';
import { dialledKey, serviceAt, serviceDialled } from '../../../model/services';
import { blindSpot } from '../../../model/sight';
import { allWorkloads } from '../../../model/workloads';
import { Rule, Violation } from '../../rule';

interface Selecting {
  readonly resource: Resource;
  readonly labels?: Labels;
}

const sidecars = (snapshot: Snapshot): Selecting[] =>
  snapshot.ofKind(SIDECAR).map((resource) => ({ resource, labels: resource.spec.workloadSelector?.labels }));

const envoyFilters = (snapshot: Snapshot): Selecting[] =>
  snapshot.ofKind(ENVOY_FILTER).map((resource) => ({ resource, labels: resource.spec.workloadSelector?.labels }));

const telemetries = (snapshot: Snapshot): Selecting[] =>
  snapshot
    .ofKind(TELEMETRY)
    .filter(({ spec }) => !spec.targetRef && !spec.targetRefs)
    .map((resource) => ({ resource, labels: resource.spec.selector?.matchLabels }));

function* selectingNothing(snapshot: Snapshot, candidates: readonly Selecting[]): Iterable<Violation> {
  for (const { resource, labels } of candidates) {
    const { namespace, kind } = resource;
    const reachesEverywhere = kind === ENVOY_FILTER && namespace === meshSettings(snapshot).rootNamespace;
    if (isEmpty(labels) || reachesEverywhere || awaitsRestart(snapshot, namespace, labels)) continue;
    if (workloadsSelected(snapshot, namespace, labels).length > 0) continue;
    yield {
      resource,
      doubt: blindSpot(snapshot, 'Pod', namespace),
      problem: `selects ${mapKey(labels)}, which no declared pod in ${namespace} has`,
      remedy: 'use the labels of the pod template, and put both in one namespace',
    };
  }
}

/** Of the Sidecars, or the Telemetries, that are for the same pods, a proxy gets only the oldest. */
function* rivals(snapshot: Snapshot, candidates: readonly Selecting[]): Iterable<Violation> {
  const remedy = 'merge them, since only the older counts';
  const namespaceWide = candidates.filter(({ labels }) => isEmpty(labels));
  for (const [first, ...others] of groupBy(namespaceWide, ({ resource }) => resource.namespace).values()) {
    for (const { resource } of others) yield { resource, problem: `covers the same namespace as ${cite(first.resource)}`, remedy };
  }

  const selective = candidates.filter(({ labels }) => !isEmpty(labels));
  if (selective.length < 2) return;
  const index = new SelectorIndex(
    selective,
    ({ resource }) => resource.namespace ?? '',
    ({ labels }) => ({ matchLabels: labels }),
  );
  for (const workload of allWorkloads(snapshot)) {
    const [first, second] = index.selecting(workload.namespace, workload.labels);
    if (second) yield { resource: second.resource, problem: `selects the same pods as ${cite(first.resource)}`, remedy };
  }
}

function* rulesForNoService(snapshot: Snapshot): Iterable<Violation> {
  for (const resource of snapshot.ofKind(DESTINATION_RULE)) {
    const host = completeHost(resource.spec.host ?? '*', resource.namespace);
    if (host.startsWith('*') || hasPlaceholder(host) || registeredHosts(snapshot).has(host)) continue;
    const service = serviceDialled(snapshot, host);
    if (service && service.host !== host) {
      yield { resource, problem: `is for ${host}, which Istio does not complete`, remedy: `write ${service.host}` };
    }
    if (service || !host.endsWith('.svc.cluster.local')) continue;

    const [namespace, name] = dialledKey(host, undefined)?.split('/') ?? [];
    const doubt = blindSpot(snapshot, 'Service', namespace);
    // The routes that need the rule already say that the Service is out of sight.
    if (doubt) continue;
    const names = objectsOfKindIn(snapshot, 'Service', namespace).map((other) => other.name);
    const meant = serviceAt(snapshot, `${namespace}/${nearMatch(name, names)}`);
    yield { resource, problem: `is for ${host}, which is not declared`, remedy: meant ? `write ${meant.host}` : 'correct the host' };
  }
}

function* shortEgressHosts(snapshot: Snapshot): Iterable<Violation> {
  for (const resource of snapshot.ofKind(SIDECAR)) {
    for (const scoped of (resource.spec.egress ?? []).flatMap(({ hosts = [] }) => hosts)) {
      const [, host = '*'] = scoped.split('/');
      const service = serviceDialled(snapshot, host);
      if (!service || service.host === host || registeredHosts(snapshot).has(host)) continue;
      yield { resource, problem: `lists ${scoped}, which Istio does not complete`, remedy: `write ${service.namespace}/${service.host}` };
    }
  }
}

/** The parts of Envoy's configuration for which Istio has only some operations. */
const OPERATIONS = new Map([
  ['ROUTE_CONFIGURATION', ['MERGE']],
  ['LISTENER', ['ADD', 'REMOVE', 'MERGE']],
  ['FILTER_CHAIN', ['ADD', 'REMOVE', 'MERGE']],
  ['CLUSTER', ['ADD', 'REMOVE', 'MERGE']],
  ['HTTP_ROUTE', ['ADD', 'REMOVE', 'MERGE', 'INSERT_BEFORE', 'INSERT_AFTER', 'INSERT_FIRST']],
]);

/** Istio turns an insertion into ADD wherever order does not count. */
function* idlePatches(snapshot: Snapshot): Iterable<Violation> {
  for (const resource of snapshot.ofKind(ENVOY_FILTER)) {
    for (const { applyTo = '', patch } of resource.spec.configPatches ?? []) {
      const possible = OPERATIONS.get(applyTo);
      const operation = patch?.operation ?? '';
      if (!possible || !['ADD', 'REMOVE', 'REPLACE'].includes(operation) || possible.includes(operation)) continue;
      yield { resource, problem: `has a patch that applies ${operation} to ${applyTo}`, remedy: `use ${possible.join(' or ')}` };
    }
  }
}

export const istioIgnores: Rule = {
  id: 'istio-ignores',
  severity: 'warning',
  summary:
    'A Sidecar, DestinationRule, Telemetry or EnvoyFilter applies to something, and does not compete with another for the same pods.',
  consequence: 'Istio would ignore it',
  *check(snapshot) {
    yield* selectingNothing(snapshot, [...sidecars(snapshot), ...telemetries(snapshot), ...envoyFilters(snapshot)]);
    yield* rivals(snapshot, sidecars(snapshot));
    yield* rivals(snapshot, telemetries(snapshot));
    yield* rulesForNoService(snapshot);
    yield* shortEgressHosts(snapshot);
    yield* idlePatches(snapshot);
  },
};

const BUILT_IN_PROVIDERS = ['prometheus', 'stackdriver', 'envoy'];

function providersNamed(snapshot: Snapshot): { resource: Resource; name?: string }[] {
  const ofPolicies = snapshot.ofKind(AUTHORIZATION_POLICY).filter(({ spec }) => spec.provider);
  const ofTelemetry = snapshot.ofKind(TELEMETRY).flatMap((resource) => {
    const { accessLogging = [], metrics = [], tracing = [] } = resource.spec;
    return [...accessLogging, ...metrics, ...tracing].flatMap(({ providers = [] }) => providers.map(({ name }) => ({ resource, name })));
  });
  return [...ofPolicies.map((resource) => ({ resource, name: resource.spec.provider?.name })), ...ofTelemetry];
}

export const extensionProviderMissing: Rule = {
  id: 'extension-provider-missing',
  severity: 'warning',
  summary: "The provider that a CUSTOM policy or a Telemetry names is among the mesh's `extensionProviders`.",
  consequence: 'a policy would deny all that it matches, and a Telemetry would send nothing',
  *check(snapshot) {
    const { controlPlanes, config } = meshSettings(snapshot);
    const configs = [config, ...controlPlanes.map(({ meshConfig }) => meshConfig)];
    const defined = configs.flatMap((one) => one?.extensionProviders ?? []).map(({ name = '' }) => name);
    const known = [...defined, ...BUILT_IN_PROVIDERS];
    const doubt = controlPlanes.length > 0 ? undefined : { because: "istiod's values are not among them; include its release" };
    for (const { resource, name } of providersNamed(snapshot)) {
      if (!name || hasPlaceholder(name) || known.some((one) => one.toLowerCase() === name.toLowerCase())) continue;
      const meant = nearMatch(name, known);
      const remedy = meant ? `write ${meant}` : "add it to meshConfig.extensionProviders in istiod's values";
      yield { resource, doubt, problem: `names the provider ${name}, which the mesh does not define`, remedy };
    }
  },
};
