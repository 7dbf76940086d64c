// The settings of which a load balancer has only one, each in the form in which the controller compares it.
import { nlbListenersOf } from './frontend-nlb';
import { mapKey } from '../../../common/objects';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { flagOf, integerOf, itemsOf, mapOf } from '../../../model/fronts/alb-annotations';
import { AlbIngress } from '../../../model/fronts/alb-ingress';
import { MUTUAL_AUTHENTICATION, readJson } from '../../../model/fronts/alb-json';
import { LoadBalancer, loadBalancerOf } from '../../../model/fronts/load-balancer';

/** Gives nothing for a value that counts as unset. */
type Comparison = (value: string) => string | undefined;

const asText: Comparison = (value) => value;
const unlessEmpty: Comparison = (value) => value || undefined;
const asFlag: Comparison = (value) => String(flagOf(value) ?? value);
const asNumber: Comparison = (value) => String(integerOf(value) ?? value);
const inOrder: Comparison = (value) => itemsOf(value).join(',');
const inAnyOrder: Comparison = (value) => itemsOf(value).sort().join(',');
const asSet: Comparison = (value) => unlessEmpty([...new Set(itemsOf(value))].sort().join(','));
const asMap: Comparison = (value) => mapKey(Object.fromEntries(mapOf(value) ?? [])) || value;

const WHOLE = Object.entries({
  scheme: asText,
  'load-balancer-name': asText,
  'ip-address-type': asText,
  'customer-owned-ipv4-pool': asText,
  'ssl-redirect': asNumber,
  'security-groups': inOrder,
  'wafv2-acl-name': unlessEmpty,
  'shield-advanced-protection': asFlag,
  'enable-frontend-nlb': asFlag,
});

/** Where the class of the first member has one of these, the controller reads no annotation. */
const UNLESS_IN_FIRST_CLASS = Object.entries({ 'ipam-ipv4-pool-id': unlessEmpty, 'minimum-load-balancer-capacity': asMap });

const OF_NLB = Object.entries({
  'frontend-nlb-scheme': asText,
  'frontend-nlb-subnets': inAnyOrder,
  'frontend-nlb-eip-allocations': inAnyOrder,
  'frontend-nlb-security-groups': inOrder,
  'frontend-nlb-attributes': asMap,
  'frontend-nlb-tags': asMap,
});

const OF_NLB_PORT = Object.entries({
  'frontend-nlb-healthcheck-protocol': asText,
  'frontend-nlb-healthcheck-path': asText,
  'frontend-nlb-healthcheck-port': asNumber,
  'frontend-nlb-healthcheck-interval-seconds': asNumber,
  'frontend-nlb-healthcheck-timeout-seconds': asNumber,
  'frontend-nlb-healthcheck-healthy-threshold-count': asNumber,
  'frontend-nlb-healthcheck-unhealthy-threshold-count': asNumber,
});

class Settings {
  public readonly values = new Map<string, string>();

  constructor(
    private readonly balancer: LoadBalancer,
    private readonly ingress: AlbIngress,
  ) {
    this.addWhole();
    for (const [port, protocol] of ingress.listeners) this.addListener(port, protocol);
    if (balancer.hasFrontendNlb) this.addNlb();
  }

  private addWhole(): void {
    const { balancer, ingress } = this;
    for (const [name, comparison] of WHOLE) this.add(name, ingress.setting(name), comparison);
    for (const [name, comparison] of UNLESS_IN_FIRST_CLASS) {
      const value = ingress.annotation(name);
      if (value && balancer.classSetting(name) === undefined) this.add(name, value, comparison);
    }
    this.add('waf-acl-id', ingress.annotation('waf-acl-id') ?? ingress.annotation('web-acl-id'), unlessEmpty);
    if (!balancer.namesWebAcl) this.add('wafv2-acl-arn', ingress.setting('wafv2-acl-arn'), asText);

    const managesRules = ingress.annotation('manage-backend-security-group-rules');
    if (managesRules && balancer.list('security-groups').length > 0) this.add('manage-backend-security-group-rules', managesRules, asFlag);

    // The subnets of a class never agree with an annotation, even if they are the same ones.
    const ofClass = ingress.albClass?.settings.get('subnets');
    if (ofClass) this.values.set('subnets', `${ofClass} (by its class)`);
    else this.add('subnets', ingress.annotation('subnets'), inAnyOrder);

    for (const [key, value] of ingress.map('tags')) this.values.set(`tags ${key}`, value);
    this.addAttributes('load-balancer-attributes', undefined);
  }

  private addListener(port: number, protocol: string): void {
    const { ingress } = this;
    this.values.set(`the protocol on port ${port}`, protocol);
    for (const name of ['inbound-cidrs', 'security-group-prefix-lists']) this.add(name, ingress.setting(name), asSet, port);
    this.addAttributes(`listener-attributes.${protocol}-${port}`, port);
    if (protocol !== 'HTTPS') return;
    this.add('ssl-policy', ingress.setting('ssl-policy'), asText, port);
    this.add('mutual-authentication', ingress.annotation('mutual-authentication'), (text) => clientCheckOn(port, text), port);
  }

  private addNlb(): void {
    const { ingress } = this;
    for (const [name, comparison] of OF_NLB) this.add(name, ingress.annotation(name), comparison);
    for (const [port, target] of nlbListenersOf(ingress)) {
      this.values.set(`the target of the frontend NLB's port ${port}`, String(target));
      for (const [name, comparison] of OF_NLB_PORT) this.add(name, ingress.annotation(name), comparison, port);
    }
  }

  /** The class of the first member settles each attribute that it has. Other members' classes do not count. */
  private addAttributes(name: string, port: number | undefined): void {
    const annotation = this.ingress.annotation(name);
    if (annotation === undefined) return;
    const settled = mapOf(this.balancer.classSetting(name, port) ?? '');
    for (const [key, value] of mapOf(annotation) ?? []) {
      if (!settled?.has(key)) this.values.set(`${name} ${key}`, value);
    }
  }

  private add(name: string, given: string | undefined, comparison: Comparison, port?: number): void {
    const value = given === undefined ? undefined : comparison(given);
    if (value !== undefined) this.values.set(port === undefined ? name : `${name} on port ${port}`, value);
  }
}

function clientCheckOn(port: number, annotation: string): string | undefined {
  const entries = readJson(annotation, MUTUAL_AUTHENTICATION).value ?? [];
  const last = entries.filter((entry) => entry.port === port).at(-1);
  if (!last) return undefined;
  const { mode, trustStore, ignoreClientCertificateExpiry, advertiseTrustStoreCaNames } = last;
  const expiry = ignoreClientCertificateExpiry && 'ignoring expiry';
  const advertising = advertiseTrustStoreCaNames && `advertising ${advertiseTrustStoreCaNames}`;
  return [mode, trustStore, expiry, advertising].filter(Boolean).join(', ');
}

/** What an Ingress asks of its load balancer, keyed so that two members conflict exactly when they differ on a key. */
export const exclusiveSettings = derived(
  (snapshot, ingress: AlbIngress): ReadonlyMap<string, string> => new Settings(loadBalancerOf(snapshot, ingress), ingress).values,
);

/** The first member that sets each key, which is the one that the others are compared with. */
export function firstSetters(snapshot: Snapshot, members: readonly AlbIngress[]): Map<string, { ingress: AlbIngress; value: string }> {
  const setters = new Map<string, { ingress: AlbIngress; value: string }>();
  for (const ingress of members) {
    for (const [key, value] of exclusiveSettings(snapshot, ingress)) if (!setters.has(key)) setters.set(key, { ingress, value });
  }
  return setters;
}

export const SPLIT_THE_GROUP = 'give them the same setting, or put them in different groups (alb.groupName)';
