// What keeps unwanted clients from a route of an ALB.
import { AlbRoute } from './alb-ingress';
import { MUTUAL_AUTHENTICATION, readJson } from './alb-json';
import { LoadBalancer, loadBalancerOf } from './load-balancer';
import { cidr } from '../../common/cidr';
import { Snapshot } from '../../manifest/snapshot';
import { serviceAt } from '../services';

const WAF_SETTINGS = ['wafv2-acl-arn', 'wafv2-acl-name', 'waf-acl-id', 'web-acl-id'];

/** What stands between a client and one route, on one listener of its load balancer. */
export interface Protection {
  readonly port: number;
  readonly isPublic: boolean;
  readonly tls: boolean;
  /** Where clients may come from. */
  readonly cidrs: readonly string[];
  readonly prefixLists: readonly string[];
  /** If there are any, they alone decide where clients may come from. */
  readonly securityGroups: readonly string[];
  readonly waf?: string;
  /** The settings of the login. Two logins with the same text admit the same people. */
  readonly login?: string;
  /** What client certificates are verified against. */
  readonly trustStore?: string;
}

/** One for each listener that has the route. */
export function protectionsOf(snapshot: Snapshot, route: AlbRoute): Protection[] {
  const balancer = loadBalancerOf(snapshot, route.ingress);
  const everyone = balancer.setting('ip-address-type')?.startsWith('dualstack') ? ['0.0.0.0/0', '::/0'] : ['0.0.0.0/0'];

  return balancer.listenersServing(route.ingress).map(([port, protocol]) => {
    const tls = protocol === 'HTTPS';
    const cidrs = balancer.list('inbound-cidrs', port).filter((block) => cidr(block) === undefined);
    const prefixLists = balancer.list('security-group-prefix-lists', port);
    return {
      port,
      tls,
      isPublic: balancer.scheme === 'internet-facing',
      cidrs: cidrs.length + prefixLists.length > 0 ? cidrs : everyone,
      prefixLists,
      securityGroups: balancer.list('security-groups'),
      waf: wafOf(balancer)?.acl,
      // The controller leaves both out on an HTTP listener.
      login: tls ? loginOf(snapshot, route) : undefined,
      trustStore: tls ? trustStoreOf(balancer, port) : undefined,
    };
  });
}

export function wafOf(balancer: LoadBalancer): { readonly setting: string; readonly acl: string } | undefined {
  const read = WAF_SETTINGS.filter((setting) => setting !== 'wafv2-acl-arn' || !balancer.namesWebAcl);
  const acls = read.map((setting) => ({ setting, acl: balancer.setting(setting) ?? 'none' }));
  return acls.find(({ acl }) => acl !== 'none' && acl !== '');
}

/** The login, or the validation of tokens, that a route asks for. */
export function loginOf(snapshot: Snapshot, { ingress, serviceKey }: AlbRoute): string | undefined {
  const setting = (name: string) => ingress.settingFor(serviceAt(snapshot, serviceKey), name);
  const type = setting('auth-type') ?? 'none';
  if (type === 'none' || setting('auth-on-unauthenticated-request') === 'allow') return setting('jwt-validation');
  return `${type} ${setting(`auth-idp-${type}`)}`;
}

export function trustStoreOf(balancer: LoadBalancer, port: number): string | undefined {
  const entries = readJson(balancer.setting('mutual-authentication', port), MUTUAL_AUTHENTICATION).value ?? [];
  const verifying = entries.find((entry) => entry.port === port && entry.mode === 'verify');
  return verifying && (verifying.trustStore ?? '');
}
