import { cidr } from '../../../common/cidr';
import { ALB_PREFIX, albGroups, AlbIngress, AlbRoute } from '../../alb';
import { serviceAt } from '../../model/services';
import { Platform, remembered } from '../../platform';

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
  readonly clientCertificates?: string;
}

/** The first member that has a setting decides it for the whole load balancer. */
export const setterOf = remembered((platform, group: string, name: string, port?: number): AlbIngress | undefined => {
  const members = platform.view(albGroups).get(group)!;
  return members.find((member) => member.setting(name) !== undefined && (port === undefined || member.listeners.has(port)));
});

/** The listeners that have the rules of an Ingress. Any member's redirect takes over every HTTP listener. */
export function servingListeners(platform: Platform, ingress: AlbIngress): [port: number, protocol: string][] {
  const redirects = setterOf(platform, ingress.group, 'ssl-redirect') !== undefined;
  return [...ingress.listeners].filter(([, protocol]) => protocol === 'HTTPS' || !redirects);
}

/** The login that a route asks for. Its Service's annotations beat those of the Ingress. */
export function loginOf(platform: Platform, { ingress, service }: AlbRoute): string | undefined {
  const annotations = serviceAt(platform, service)?.manifest.metadata.annotations;
  const setting = (name: string) => annotations?.[ALB_PREFIX + name] ?? ingress.setting(name);
  const type = setting('auth-type') ?? 'none';
  if (type === 'none' || setting('auth-on-unauthenticated-request') === 'allow') return setting('jwt-validation');
  return `${type} ${setting(`auth-idp-${type}`)}`;
}

function clientCertificatesOn(port: number, setting: string | undefined): string | undefined {
  const entries: string[] = setting?.match(/\{[^{}]*\}/g) ?? [];
  return entries.find((entry) => new RegExp(`"port"\\s*:\\s*${port}\\b`).test(entry) && entry.includes('"verify"'))?.replace(/\s/g, '');
}

export function protectionsOf(platform: Platform, route: AlbRoute): Protection[] {
  const { ingress } = route;
  const setting = (name: string, port?: number) => setterOf(platform, ingress.group, name, port)?.setting(name);
  const list = (name: string, port?: number) => setterOf(platform, ingress.group, name, port)?.list(name) ?? [];
  const everyone = setting('ip-address-type')?.startsWith('dualstack') ? ['0.0.0.0/0', '::/0'] : ['0.0.0.0/0'];
  const waf = ['wafv2-acl-arn', 'wafv2-acl-name', 'waf-acl-id', 'web-acl-id']
    .map((name) => setting(name))
    .find((acl) => acl && acl !== 'none');

  return servingListeners(platform, ingress).map(([port, protocol]) => {
    const tls = protocol === 'HTTPS';
    const cidrs = list('inbound-cidrs', port).filter((block) => cidr(block) === undefined);
    const prefixLists = list('security-group-prefix-lists', port);
    return {
      port,
      tls,
      isPublic: setting('scheme') === 'internet-facing',
      cidrs: cidrs.length + prefixLists.length > 0 ? cidrs : everyone,
      prefixLists,
      securityGroups: list('security-groups'),
      waf,
      // The controller leaves both out on an HTTP listener.
      login: tls ? loginOf(platform, route) : undefined,
      clientCertificates: tls ? clientCertificatesOn(port, setting('mutual-authentication', port)) : undefined,
    };
  });
}
