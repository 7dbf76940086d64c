import { Platform, Resource } from './platform';
import { Data, groupBy } from '../common/objects';

export const ALB_PREFIX = 'alb.ingress.kubernetes.io/';

/** On an Ingress: `false` if it asked for no redirect from HTTP, for which the controller has no annotation. */
export const REDIRECT_HTTP = 'keelson/redirect-http';

export const AUTO_MODE_CONTROLLER = 'eks.amazonaws.com/alb';
const CONTROLLERS = ['ingress.k8s.aws/alb', AUTO_MODE_CONTROLLER];

const itemsOf = (list: string): string[] =>
  list
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);

/** The entries of an annotation of the form `a=1,b=2`. An entry without "=" has no value. */
export function pairsOf(list: string): [key: string, value: string | undefined][] {
  return itemsOf(list).map((item) => {
    const [key, ...value] = item.split('=');
    return [key.trim(), value.length > 0 ? value.join('=').trim() : undefined];
  });
}

/** The wildcards that match a host: `*.b.c`, `*.c` and `*` for `a.b.c`. A wildcard spans several labels. */
export function wildcardsOver(host: string): string[] {
  const labels = host.split('.');
  return labels.map((_, index) => ['*', ...labels.slice(index + 1)].join('.')).filter((wildcard) => wildcard !== host);
}

/** The settings of an IngressClassParams, as the annotations that they override. */
function settingsOfParams(spec: Data): Map<string, string> {
  const pairs = (entries?: Data[]) => entries?.map(({ key, value }) => `${key}=${value}`);
  const settings = {
    'group.name': spec.group?.name,
    scheme: spec.scheme,
    'load-balancer-name': spec.loadBalancerName,
    'ip-address-type': spec.ipAddressType,
    'target-type': spec.targetType,
    subnets: spec.subnets?.ids,
    'inbound-cidrs': spec.inboundCIDRs,
    'security-group-prefix-lists': spec.prefixListsIDs ?? spec.PrefixListsIDs,
    'certificate-arn': spec.certificateArn ?? spec.certificateARNs,
    'ssl-policy': spec.sslPolicy,
    'ssl-redirect': spec.sslRedirectPort,
    'wafv2-acl-arn': spec.wafv2AclArn,
    'load-balancer-attributes': pairs(spec.loadBalancerAttributes),
    tags: pairs(spec.tags),
  };
  return new Map(
    Object.entries(settings)
      .map(([name, value]): [string, string] => [name, String(value ?? '')])
      .filter(([, value]) => value),
  );
}

/** An IngressClass of one of the two controllers. */
export interface AlbClass {
  readonly autoMode: boolean;
  readonly params?: Resource;
  readonly settings: ReadonlyMap<string, string>;
}

function albClasses(platform: Platform): Map<string, AlbClass> {
  const classes = platform
    .ofKind('IngressClass.networking.k8s.io')
    .filter(({ manifest }) => CONTROLLERS.includes(manifest.spec?.controller));
  return new Map(
    classes.map(
      ({
        name,
        manifest: {
          spec: { controller, parameters },
        },
      }) => {
        const params = parameters && platform.get(`${parameters.kind}.${parameters.apiGroup}`, undefined, parameters.name);
        return [name, { autoMode: controller === AUTO_MODE_CONTROLLER, params, settings: settingsOfParams(params?.manifest.spec ?? {}) }];
      },
    ),
  );
}

/** One host and path of an Ingress, with the Service that it leads to. */
export interface AlbRoute {
  readonly ingress: AlbIngress;
  /** `*` where the rule names no host. */
  readonly host: string;
  readonly path: string;
  readonly pathType?: string;
  /** The Service as `namespace/name`. */
  readonly service: string;
  readonly port: number | string;
}

/** An Ingress as the AWS Load Balancer Controller reads it. */
export class AlbIngress {
  /** The routes that become listener rules, which is all but the default backend. */
  public readonly rules: readonly AlbRoute[];
  public readonly routes: readonly AlbRoute[];
  private readonly annotations = new Map<string, string>();

  constructor(
    public readonly resource: Resource,
    public readonly albClass?: AlbClass,
  ) {
    const { metadata, spec } = resource.manifest;
    for (const [key, value] of Object.entries(metadata.annotations ?? {})) {
      if (key.startsWith(ALB_PREFIX) && value != null) this.annotations.set(key.slice(ALB_PREFIX.length), String(value));
    }
    const route = (host: string | undefined, { path = '/', pathType, backend }: Data): AlbRoute[] =>
      backend?.service
        ? [
            {
              ingress: this,
              host: host ?? '*',
              path,
              pathType,
              service: `${resource.namespace}/${backend.service.name}`,
              port: backend.service.port?.number ?? backend.service.port?.name,
            },
          ]
        : [];
    this.rules = (spec?.rules ?? []).flatMap((rule: Data) => (rule.http?.paths ?? []).flatMap((path: Data) => route(rule.host, path)));
    this.routes = [...this.rules, ...route(undefined, { backend: spec?.defaultBackend })];
  }

  /** The value of one of the controller's annotations, named without its prefix. */
  public annotation(name: string): string | undefined {
    return this.annotations.get(name);
  }

  /** What holds for the Ingress: the parameters of its class, else its annotation. */
  public setting(name: string): string | undefined {
    return this.albClass?.settings.get(name) ?? this.annotation(name);
  }

  /** A comma-separated setting, in sorted order. */
  public list(name: string): string[] | undefined {
    const value = this.setting(name);
    return value === undefined ? undefined : itemsOf(value).sort();
  }

  /** A setting of the form `a=1,b=2`, which the class overrides key by key. */
  public map(name: string): Map<string, string | undefined> {
    return new Map([...pairsOf(this.annotation(name) ?? ''), ...pairsOf(this.albClass?.settings.get(name) ?? '')]);
  }

  /** An Ingress that names no group has a load balancer to itself. The two controllers never share one. */
  public get group(): string {
    const { albClass, resource } = this;
    const name = albClass?.autoMode ? albClass.settings.get('group.name')?.concat(' (Auto Mode)') : this.setting('group.name');
    return name ?? `${resource.namespace}/${resource.name}`;
  }

  /** One route for each target group: the controller makes one for each Service and port of an Ingress. */
  public get targetGroups(): AlbRoute[] {
    return [
      ...new Map(
        this.routes.filter(({ port }) => port !== 'use-annotation').map((route) => [`${route.service}:${route.port}`, route]),
      ).values(),
    ];
  }

  /** The protocol of each listener, by port. */
  public get listeners(): Map<number, string> {
    const fallback = this.setting('certificate-arn') ? '[{"HTTPS":443}]' : '[{"HTTP":80}]';
    const pairs = (this.setting('listen-ports') ?? fallback).matchAll(/"(HTTPS?)"\s*:\s*(\d+)/g);
    return new Map(Array.from(pairs, ([, protocol, port]) => [Number(port), protocol]));
  }
}

export function albIngresses(platform: Platform): AlbIngress[] {
  const classes = albClasses(platform);
  return platform.ofKind('Ingress.networking.k8s.io').flatMap((resource) => {
    const { metadata, spec } = resource.manifest;
    const className = spec?.ingressClassName ?? metadata.annotations?.['kubernetes.io/ingress.class'];
    const isAlb =
      className === 'alb' || classes.has(className) || Object.keys(metadata.annotations ?? {}).some((key) => key.startsWith(ALB_PREFIX));
    return isAlb ? [new AlbIngress(resource, classes.get(className))] : [];
  });
}

/** The members of each load balancer, by group name. */
export function albGroups(platform: Platform): Map<string, AlbIngress[]> {
  return groupBy(platform.view(albIngresses), (ingress) => ingress.group);
}

/** As the controller sorts a group: by `group.order`, then by namespace and name. */
export function inOrder(members: readonly AlbIngress[]): AlbIngress[] {
  return members
    .map((member) => ({
      member,
      order: Number(member.setting('group.order') ?? 0),
      name: `${member.resource.namespace}/${member.resource.name}`,
    }))
    .sort((a, b) => a.order - b.order || (a.name < b.name ? -1 : 1))
    .map(({ member }) => member);
}
