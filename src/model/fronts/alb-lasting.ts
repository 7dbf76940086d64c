// The settings that the controller only ever sets. When its annotation goes, AWS keeps the last value.
import { flagOf, mapOf } from './alb-annotations';
import { AlbIngress } from './alb-ingress';
import { targetGroupsOf } from './alb-target-groups';
import { LoadBalancer } from './load-balancer';
import { qualifiedName } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';

/** The controller's word for no web ACL. */
export const NO_WEB_ACL = 'none';

const BALANCER_ATTRIBUTES = 'load-balancer-attributes';

/** AWS's defaults. Any other flag is false. */
const DEFAULTS = new Map(
  Object.entries({
    'idle_timeout.timeout_seconds': '60',
    'client_keep_alive.seconds': '3600',
    'routing.http2.enabled': 'true',
    'routing.http.desync_mitigation_mode': 'defensive',
    'routing.http.xff_header_processing.mode': 'append',
    'routing.http.response.server.enabled': 'true',
    'deregistration_delay.timeout_seconds': '300',
    'slow_start.duration_seconds': '0',
    'load_balancing.algorithm.type': 'round_robin',
    'load_balancing.algorithm.anomaly_mitigation': 'off',
    'load_balancing.cross_zone.enabled': 'use_load_balancer_configuration',
    'stickiness.type': 'lb_cookie',
    'stickiness.app_cookie.duration_seconds': '86400',
    'stickiness.lb_cookie.duration_seconds': '86400',
  }),
);

/** The value at which an attribute of a load balancer, a listener or a target group is off, if that is known. */
export function offValueOf(attribute: string): string | undefined {
  if (DEFAULTS.has(attribute)) return DEFAULTS.get(attribute);
  if (attribute.endsWith('.enabled')) return 'false';
  return /\.(header_name|header_value|s3\.bucket|s3\.prefix)$/.test(attribute) ? '' : undefined;
}

export interface LastingSetting {
  /** The member that has it. */
  readonly ingress: AlbIngress;
  /** Without the prefix. */
  readonly annotation: string;
  /** Set if the annotation is a list of attributes. */
  readonly attribute?: string;
  readonly value: string;
  /** The value that turns it off, if that is known. */
  readonly off?: string;
}

/** By attribute, or else by what it sets. */
export type LastingSettings = ReadonlyMap<string, LastingSetting>;

/** For the load balancer and each of its listeners and target groups, under a name that a message can use. */
export function lastingSettingsOf(snapshot: Snapshot, balancer: LoadBalancer): ReadonlyMap<string, LastingSettings> {
  const holders = new Map([['the load balancer', addOnsOf(balancer)]]);
  const addAttributes = (holder: string, ingress: AlbIngress, annotation: string, attributes: Iterable<[string, string]>): void => {
    const settings = holders.get(holder) ?? new Map<string, LastingSetting>();
    holders.set(holder, settings);
    for (const [attribute, value] of attributes) {
      if (!settings.has(attribute)) settings.set(attribute, { ingress, annotation, attribute, value, off: offValueOf(attribute) });
    }
  };

  for (const member of balancer.membersInOrder) {
    addAttributes('the load balancer', member, BALANCER_ATTRIBUTES, member.map(BALANCER_ATTRIBUTES));
    for (const [port, protocol] of member.listeners) {
      const annotation = `listener-attributes.${protocol}-${port}`;
      addAttributes(`the listener on port ${port}`, member, annotation, member.map(annotation));
    }
    for (const { service, serviceName, portName } of targetGroupsOf(snapshot, member)) {
      const holder = `the target group of ${qualifiedName(member.resource)} for ${serviceName}:${portName}`;
      const attributes = mapOf(member.settingFor(service, 'target-group-attributes') ?? '') ?? [];
      addAttributes(holder, member, 'target-group-attributes', attributes);
    }
  }
  return holders;
}

/** Each with its annotations, of which the controller reads the first that a member has, and the value that turns it off. */
const ADD_ONS: [name: string, annotations: string[], off: string][] = [
  ['web ACL', ['wafv2-acl-name', 'wafv2-acl-arn'], NO_WEB_ACL],
  ['classic web ACL', ['waf-acl-id', 'web-acl-id'], NO_WEB_ACL],
  ['Shield', ['shield-advanced-protection'], 'false'],
  ['capacity', ['minimum-load-balancer-capacity'], 'CapacityUnits=0'],
];

function addOnsOf({ membersInOrder }: LoadBalancer): Map<string, LastingSetting> {
  const settings = new Map<string, LastingSetting>();
  for (const [name, annotations, off] of ADD_ONS) {
    const given = annotations.flatMap((annotation) => membersInOrder.flatMap((ingress) => addOnOf(ingress, annotation, off) ?? []));
    if (given.length > 0) settings.set(name, given[0]);
  }
  return settings;
}

/** The web ACL that a load balancer keeps because its later members say nothing of it. */
export function lingeringWafOf(earlier: LoadBalancer, later: LoadBalancer): string | undefined {
  const stillSet = addOnsOf(later);
  const unset = [...addOnsOf(earlier)].filter(([name]) => !stillSet.has(name)).map(([, setting]) => setting);
  return unset.find(({ value, off }) => off === NO_WEB_ACL && value !== off)?.value;
}

function addOnOf(ingress: AlbIngress, annotation: string, off: string): LastingSetting | undefined {
  const value = ingress.setting(annotation);
  // Whatever its manual says, the controller takes an empty ARN for `none`. Any other empty annotation counts as absent.
  if (value === '' && annotation === 'wafv2-acl-arn') return { ingress, annotation, value: off, off };
  return value ? { ingress, annotation, value, off } : undefined;
}

/** Whether it does anything, once the same holder has these settings. A log's bucket does nothing unless the log is on. */
export function hasEffect({ attribute = '', value, off }: LastingSetting, beside: LastingSettings): boolean {
  const isOff = off === 'true' || off === 'false' ? String(flagOf(value)) === off : value.replaceAll(' ', '') === off;
  if (isOff) return false;
  const [, feature] = /^(\w+\.s3|stickiness)\.(?!enabled$)/.exec(attribute) ?? [];
  return feature === undefined || flagOf(beside.get(`${feature}.enabled`)?.value) === true;
}
