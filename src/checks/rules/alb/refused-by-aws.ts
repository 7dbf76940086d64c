// What the controller passes on unchecked, and Elastic Load Balancing's API then refuses.
import { loadBalancerAttributes, targetGroupAttributes } from './attributes';
import { accepting, between, ValueFormat } from './formats';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { Snapshot } from '../../../manifest/snapshot';
import { derived } from '../../../model/derived';
import { integerOf, itemsOf } from '../../../model/fronts/alb-annotations';
import { AlbIngress } from '../../../model/fronts/alb-ingress';
import { redirectsByAction } from '../../../model/fronts/alb-rules';
import { TargetGroup, targetGroupsOf } from '../../../model/fronts/alb-target-groups';
import { LoadBalancer, loadBalancers, unseenMembers } from '../../../model/fronts/load-balancer';
import { Doubt } from '../../../model/verdict';
import { Rule, Violation } from '../../rule';

const INTERVAL = 'healthcheck-interval-seconds';
const TIMEOUT = 'healthcheck-timeout-seconds';
/** The controller's, which it always sends. */
const DEFAULTS = { [INTERVAL]: '15', [TIMEOUT]: '5' };

/** Text that is no number has a finding of `alb-refused-ingress`. */
function numberBetween(min: number, max: number): ValueFormat {
  const inRange = between(min, max);
  return (value) => (integerOf(value) === undefined ? undefined : inRange(value));
}

function codesBetween(min: number, max: number): ValueFormat {
  const isCode = (code: string) => /^\s*\d+\s*$/.test(code) && Number(code) >= min && Number(code) <= max;
  const areCodes = (value: string) => itemsOf(value).every((item) => item.split('-').every(isCode));
  return accepting(areCodes, `write codes from ${min} to ${max}, as a list with commas or a range with "-"`);
}

const OF_BALANCER = Object.entries({
  'load-balancer-name': accepting(
    (value) => /^(?!internal-|-)[A-Za-z0-9-]*(?<!-)$/.test(value),
    'use letters, digits and inner hyphens, and do not start with "internal-"',
  ),
  'load-balancer-attributes': loadBalancerAttributes,
  'wafv2-acl-arn': accepting((value) => /^(|none|arn:[\w-]+:wafv2:.*:regional\/.*)$/.test(value), 'give the ARN of a regional web ACL'),
});

/** The controller leaves these out of an HTTP listener. */
const OF_HTTPS = Object.entries({
  'certificate-arn': accepting(
    (value) => itemsOf(value).every((arn) => /^arn:[\w-]+:(acm|iam):/.test(arn)),
    'give the whole ARN of each certificate',
  ),
  'ssl-policy': accepting((value) => /^(ELBSecurityPolicy-|$)/.test(value), 'name one such as ELBSecurityPolicy-TLS13-1-2-2021-06'),
});

const OF_TARGET_GROUP = Object.entries({
  [INTERVAL]: numberBetween(5, 300),
  [TIMEOUT]: numberBetween(2, 120),
  'healthy-threshold-count': numberBetween(2, 10),
  'unhealthy-threshold-count': numberBetween(2, 10),
  'target-group-attributes': targetGroupAttributes,
  'healthcheck-port': numberBetween(1, 65535),
  'healthcheck-path': accepting((value) => value.startsWith('/'), 'start it with "/"'),
});
const OF_HTTP_GROUP = [...OF_TARGET_GROUP, ...Object.entries({ 'success-codes': codesBetween(200, 499) })];
const OF_GRPC_GROUP = [...OF_TARGET_GROUP, ...Object.entries({ 'success-codes': codesBetween(0, 99) })];

const UNSEEN_SERVICE: Doubt = { because: 'its Service may have annotations too', isSlight: true };

/** Remembered, since many Ingresses have the same annotations. */
const flawOf = derived((_, format: ValueFormat, value: string) => (hasPlaceholder(value) ? undefined : format(value)));

function* illegalValues(
  snapshot: Snapshot,
  { resource }: AlbIngress,
  formats: readonly [name: string, format: ValueFormat][],
  setting: (name: string) => string | undefined,
): Iterable<Violation> {
  for (const [name, format] of formats) {
    const value = setting(name);
    const flaw = value === undefined ? undefined : flawOf(snapshot, format, value);
    if (flaw) yield { ...flaw, resource, problem: `has ${name} ${flaw.problem}` };
  }
}

function* refusedTargetGroup(snapshot: Snapshot, { route: { ingress }, service }: TargetGroup): Iterable<Violation> {
  const setting = (name: string) => ingress.settingFor(service, name);
  const version = setting('backend-protocol-version') ?? 'HTTP1';
  if (hasPlaceholder(version)) return;
  yield* illegalValues(snapshot, ingress, version === 'GRPC' ? OF_GRPC_GROUP : OF_HTTP_GROUP, setting);

  const interval = integerOf(setting(INTERVAL) ?? DEFAULTS[INTERVAL]);
  const timeout = integerOf(setting(TIMEOUT) ?? DEFAULTS[TIMEOUT]);
  if (interval === undefined || timeout === undefined || interval > timeout) return;
  const problem = `probes every ${interval} seconds with a timeout of ${timeout}`;
  yield { resource: ingress.resource, problem, remedy: `make ${INTERVAL} greater than ${TIMEOUT}` };
}

function http2WithoutTls(snapshot: Snapshot, balancer: LoadBalancer, { route: { ingress }, service }: TargetGroup): Violation | undefined {
  const version = ingress.settingFor(service, 'backend-protocol-version');
  if (version !== 'GRPC' && version !== 'HTTP2') return undefined;
  const [port] = balancer.listenersServing(ingress).find(([, protocol]) => protocol === 'HTTP') ?? [];
  if (port === undefined || redirectsByAction(ingress)) return undefined;
  return {
    resource: ingress.resource,
    // Another member's redirect would take the rules off that port.
    doubt: ingress.hasHttps ? unseenMembers(snapshot, ingress) : undefined,
    problem: `has backend-protocol-version ${version} behind the HTTP port ${port}`,
    remedy: 'listen with HTTPS only, or redirect that port with ssl-redirect',
  };
}

function* refusedMember(snapshot: Snapshot, balancer: LoadBalancer, ingress: AlbIngress): Iterable<Violation> {
  const setting = (name: string) => (name === 'wafv2-acl-arn' && balancer.namesWebAcl ? undefined : ingress.setting(name));
  yield* illegalValues(snapshot, ingress, OF_BALANCER, setting);
  if (ingress.hasHttps) yield* illegalValues(snapshot, ingress, OF_HTTPS, setting);

  for (const target of targetGroupsOf(snapshot, ingress)) {
    for (const violation of refusedTargetGroup(snapshot, target)) {
      yield target.service ? violation : { ...violation, doubt: UNSEEN_SERVICE };
    }
    const violation = http2WithoutTls(snapshot, balancer, target);
    if (violation) yield violation;
  }
}

export const albRefusedByAws: Rule = {
  id: 'alb-refused-by-aws',
  severity: 'error',
  summary:
    "AWS accepts an ALB's name, attributes, certificates and health checks. HTTP/2 and gRPC targets are only behind HTTPS listeners.",
  consequence: 'AWS would refuse it and the controller would stop updating the whole group',
  *check(snapshot) {
    for (const balancer of loadBalancers(snapshot)) {
      for (const ingress of balancer.members) yield* refusedMember(snapshot, balancer, ingress);
    }
  },
};
