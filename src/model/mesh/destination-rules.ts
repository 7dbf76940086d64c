// DestinationRules: the subsets of a Service, and the TLS that a proxy uses towards it.
import { isExported } from './exports';
import { meshSettings } from './settings';
import { DESTINATION_RULE } from '../../manifest/kinds';
import { Resource, ResourceOf } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { TrafficPolicy } from '../../manifest/types';
import { derived } from '../derived';
import { HostIndex } from '../hosts';
import { hasLabels } from '../labels';
import { Service, serviceHost, Target } from '../services';
import { Workload } from '../workloads';

type DestinationRule = ResourceOf<typeof DESTINATION_RULE>;

type Subset = NonNullable<DestinationRule['spec']['subsets']>[number] & { readonly rule: DestinationRule };

/** The TLS mode that a rule puts in place of automatic mutual TLS. */
export interface ForcedTls {
  readonly mode: string;
  readonly rule: Resource;
}

/** Istio completes a name that has no dot with the namespace of the object that it is written in, and no other name. */
export function completeHost(host: string, namespace: string | undefined): string {
  return host.includes('.') || host === '*' ? host : serviceHost(namespace, host);
}

const ruleIndex = derived((snapshot) => {
  const rules = snapshot.ofKind(DESTINATION_RULE);
  return new HostIndex(rules.map((rule) => ({ rule, host: completeHost(rule.spec.host ?? '', rule.namespace) })));
});

/**
 * The rules that a proxy uses for a Service. They come from the first namespace that has any: the proxy's, the Service's, then the
 * root namespace. There the most specific host wins, and a rule for these very pods beats one for all.
 * @param from absent for a proxy that is not in sight
 */
function rulesFor(snapshot: Snapshot, service: Service, from: Workload | undefined): DestinationRule[] {
  const candidates = ruleIndex(snapshot).covering(service.host);
  for (const namespace of [from?.namespace, service.namespace, meshSettings(snapshot).rootNamespace]) {
    const visible = candidates.filter(({ rule }) => rule.namespace === namespace && isVisible(snapshot, rule, from));
    if (visible.length === 0) continue;

    const rules = visible.filter(({ host }) => host === visible[0].host).map(({ rule }) => rule);
    const forThesePods = rules.filter(({ spec }) => spec.workloadSelector);
    return forThesePods.length > 0 ? forThesePods : rules;
  }
  return [];
}

/** Every rule whose host covers a name, whichever proxies see it. */
export function rulesAbout(snapshot: Snapshot, host: string): DestinationRule[] {
  return ruleIndex(snapshot)
    .covering(host)
    .map(({ rule }) => rule);
}

function isVisible(snapshot: Snapshot, rule: DestinationRule, from: Workload | undefined): boolean {
  const { workloadSelector } = rule.spec;
  if (!workloadSelector) return isExported(snapshot, rule, from?.namespace);
  return from !== undefined && from.namespace === rule.namespace && hasLabels(from.labels, workloadSelector.matchLabels);
}

function findSubset(rules: readonly DestinationRule[], name: string | undefined): Subset | undefined {
  const subsets = rules.flatMap((rule) => (rule.spec.subsets ?? []).map((subset) => ({ rule, ...subset })));
  return name === undefined ? undefined : subsets.find((subset) => subset.name === name);
}

/** A subset of a Service as a proxy knows it, if it does. A proxy that is not in sight may use any of the Service's rules. */
export function subsetOf(snapshot: Snapshot, service: Service, name: string, from: Workload | undefined): Target['subset'] {
  const subset = findSubset(from ? rulesFor(snapshot, service, from) : rulesAbout(snapshot, service.host), name);
  return subset && { name, labels: subset.labels ?? {} };
}

/** The names of the subsets that any rule gives a Service. */
export function subsetNamesOf(snapshot: Snapshot, service: Service): string[] {
  const rules = ruleIndex(snapshot).covering(service.host);
  return rules.flatMap(({ rule }) => rule.spec.subsets ?? []).flatMap(({ name }) => name ?? []);
}

/** A subset's settings beat the rule's, and at each level the settings for the port beat the others. */
export function forcedTls(snapshot: Snapshot, { service, port, subset }: Target, from: Workload | undefined): ForcedTls | undefined {
  const rules = rulesFor(snapshot, service, from);
  const ofSubset = findSubset(rules, subset?.name);
  const main = rules.find(({ spec }) => spec.trafficPolicy);
  return tlsIn(ofSubset?.trafficPolicy, port.number, ofSubset?.rule) ?? tlsIn(main?.spec.trafficPolicy, port.number, main);
}

function tlsIn(policy: TrafficPolicy | undefined, port: number, rule: Resource | undefined): ForcedTls | undefined {
  const tls = policy?.portLevelSettings?.find((setting) => setting.port?.number === port)?.tls ?? policy?.tls;
  return tls && rule && { mode: tls.mode ?? 'DISABLE', rule };
}
