import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { AlbIngress } from '../../../model/fronts/alb-ingress';

/** Annotations of which a load balancer has one value. */
const WHOLE = [
  'scheme',
  'load-balancer-name',
  'ip-address-type',
  'manage-backend-security-group-rules',
  'ssl-redirect',
  'wafv2-acl-arn',
  'waf-acl-id',
  'shield-advanced-protection',
  'mutual-authentication',
  'customer-owned-ipv4-pool',
  'ipam-ipv4-pool-id',
  'minimum-load-balancer-capacity',
];
const WHOLE_LISTS = ['subnets', 'security-groups'];
export const PER_KEY = ['load-balancer-attributes', 'tags'];
const PER_PORT_LISTS = ['inbound-cidrs', 'security-group-prefix-lists'];

/** What an Ingress asks of its load balancer, keyed so that two members conflict exactly when they differ on a key. */
export const exclusiveSettings = derived((_, ingress: AlbIngress) => settingsOf(ingress));

function settingsOf(ingress: AlbIngress): ReadonlyMap<string, string> {
  const settings = new Map<string, string>();
  const set = (key: string, value: string | undefined) => {
    if (value !== undefined) settings.set(key, value);
  };
  for (const name of WHOLE) set(name, ingress.setting(name));
  for (const name of WHOLE_LISTS) set(name, ingress.list(name)?.join(','));
  for (const name of PER_KEY) {
    for (const [key, value] of ingress.map(name)) set(`${name} ${key}`, value);
  }
  for (const [port, protocol] of ingress.listeners) {
    set(`the protocol on port ${port}`, protocol);
    for (const name of PER_PORT_LISTS) set(`${name} on port ${port}`, ingress.list(name)?.join(','));
    if (protocol === 'HTTPS') set(`ssl-policy on port ${port}`, ingress.setting('ssl-policy'));
  }
  return settings;
}

/** The first member that sets each key, which is the one that the others are compared with. */
export function firstSetters(snapshot: Snapshot, members: readonly AlbIngress[]): Map<string, { ingress: AlbIngress; value: string }> {
  const setters = new Map<string, { ingress: AlbIngress; value: string }>();
  for (const ingress of members) {
    for (const [key, value] of exclusiveSettings(snapshot, ingress)) if (!setters.has(key)) setters.set(key, { ingress, value });
  }
  return setters;
}

export const SPLIT_THE_GROUP = 'give them the same setting, or put them in different groups (alb.groupName)';
