import { AlbOptions, BackendProtocol } from './alb-props';
import { text } from '../../common/formats';
import { labelKey } from '../../common/names';
import { Problems, show } from '../../common/problems';
import { ALB_PREFIX } from '../../model/fronts/alb-annotations';
import { NO_WEB_ACL, offValueOf } from '../../model/fronts/alb-lasting';

const GATEWAY_IS_PLAIN = 'the gateway takes plain HTTP, so leave it out';

/** The annotations that Keelson decides, each with what to do instead. */
const DECIDED = new Map(
  Object.entries({
    scheme: 'set scheme instead',
    'group.name': 'set alb.groupName instead',
    'group.order': 'it follows from the hosts, so leave it out',
    'target-type': 'the gateway is reached by the addresses of its pods, so leave it out',
    'listen-ports': 'it follows from the certificate and alb.redirectHttp, so leave it out',
    'certificate-arn': 'set alb.certificateArn instead',
    'ssl-policy': 'set alb.sslPolicy instead',
    'ssl-redirect': 'set alb.redirectHttp instead',
    'inbound-cidrs': 'set alb.inboundCidrs instead',
    'wafv2-acl-arn': 'set alb.wafAclArn instead',
    'wafv2-acl-name': 'set alb.wafAclArn instead',
    'ip-address-type': 'set alb.dualStack instead',
    'healthcheck-path': 'set alb.healthcheckPath instead',
    'healthcheck-port': 'set alb.healthcheckPort instead',
    'healthcheck-protocol': GATEWAY_IS_PLAIN,
    'backend-protocol': GATEWAY_IS_PLAIN,
    'backend-protocol-version': 'set protocol instead',
  }).map(([name, remedy]) => [ALB_PREFIX + name, remedy]),
).set('kubernetes.io/ingress.class', 'set alb.ingressClassName instead');

const NOT_IN_AUTO_MODE = ['waf-acl-id', 'web-acl-id', 'shield-advanced-protection', 'auth-idp-oidc'];

/** The entries of `a=1,b=2`, with their escapes as they are. An entry without "=" has no value. */
function pairsOf(list: string): [key: string, value: string | undefined][] {
  const items = list.split(/(?<!\\),/).filter((item) => item.trim() !== '');
  return items.map((item) => {
    const [key, ...value] = item.split('=');
    return [key.trim(), value.length > 0 ? value.join('=').trim() : undefined];
  });
}

export function checkAnnotations(problems: Problems, alb: AlbOptions, protocol: BackendProtocol): void {
  if (alb.annotations == null || !problems.checkMap('alb.annotations', alb.annotations, labelKey, text)) return;
  const refuse = (key: string, why: string) => problems.add(`alb.annotations has ${show(key)}, ${why}`);
  for (const [key, value] of Object.entries(alb.annotations)) {
    if (DECIDED.has(key) && !detachesWebAcl(alb, key, value)) refuse(key, `which Keelson sets; ${DECIDED.get(key)}`);
    if (!key.startsWith(ALB_PREFIX)) continue;
    const name = key.slice(ALB_PREFIX.length);
    if (alb.autoMode && (NOT_IN_AUTO_MODE.includes(name) || (name === 'auth-type' && value === 'oidc'))) {
      refuse(key, 'which EKS Auto Mode does not support; leave it out, or use the AWS Load Balancer Controller');
    }
    if (name === 'security-groups') {
      problems.ignored({ 'alb.inboundCidrs': alb.inboundCidrs }, `the annotation ${key} replaces the security group that holds them`);
    }
    if (name === 'success-codes' && protocol === BackendProtocol.GRPC) refuse(key, 'which Keelson sets for gRPC; leave it out');
    if (name !== 'load-balancer-attributes' && name !== 'target-group-attributes') continue;
    for (const [attribute, setting] of pairsOf(value)) {
      const problem = attributeProblem(alb, attribute, setting);
      if (problem) refuse(key, problem);
    }
  }
}

/** The controller's own off switch is welcome, unless the prop says otherwise. */
function detachesWebAcl({ wafAclArn }: AlbOptions, key: string, value: string): boolean {
  return key.startsWith(`${ALB_PREFIX}wafv2-acl-`) && value === NO_WEB_ACL && (wafAclArn ?? NO_WEB_ACL) === NO_WEB_ACL;
}

function attributeProblem(alb: AlbOptions, attribute: string, setting: string | undefined): string | undefined {
  if (!attribute || setting === undefined) return `in which ${show(attribute)} is no attribute; write key=value, with commas between them`;
  const prop = propFor(attribute);
  if (!prop) return undefined;
  const isOffSwitch = alb[prop] == null && setting === offValueOf(attribute);
  return isOffSwitch ? undefined : `with ${attribute}; set alb.${prop} instead`;
}

function propFor(attribute: string): 'idleTimeout' | 'accessLogs' | undefined {
  if (attribute === 'idle_timeout.timeout_seconds') return 'idleTimeout';
  return attribute.startsWith('access_logs.s3.') ? 'accessLogs' : undefined;
}

/** Keelson's attributes and the user's as one annotation. The user's win, since those that a prop also gives were refused. */
export function attributes(alb: AlbOptions, name: string, own: Record<string, string | undefined>): string | undefined {
  const merged = new Map([...Object.entries(own), ...pairsOf(alb.annotations?.[ALB_PREFIX + name] ?? '')]);
  return (
    [...merged]
      .filter(([, value]) => value !== undefined)
      .map((pair) => pair.join('='))
      .sort()
      .join(',') || undefined
  );
}
