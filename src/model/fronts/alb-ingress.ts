import { ALB_PREFIX, itemsOf, pairsOf } from './alb-annotations';
import { AlbClass, albClasses } from './alb-class';
import { backendsOfIngress, Ingress, IngressPath, pathsOf } from './ingress';
import { memoize } from '../../common/memoize';
import { INGRESS } from '../../manifest/kinds';
import { qualifiedName } from '../../manifest/resource';
import { derived } from '../derived';
import { Service, Target } from '../services';

/** Remembered, since the rules ask for the same few of each Ingress. */
const annotationKey = memoize((name: string): string => ALB_PREFIX + name);

/** A path of an Ingress that an ALB serves. */
export interface AlbRoute extends IngressPath {
  readonly ingress: AlbIngress;
}

/** An Ingress as the AWS Load Balancer Controller reads it. */
export class AlbIngress {
  public readonly routes: readonly AlbRoute[];
  /** The routes that become listener rules, which is all but the default backend. */
  public readonly rules: readonly AlbRoute[];
  /** The protocol of each listener, by port. */
  public readonly listeners: ReadonlyMap<number, string>;
  /** An Ingress that names no group has a load balancer to itself. The two controllers never share one. */
  public readonly group: string;

  constructor(
    public readonly resource: Ingress,
    public readonly albClass?: AlbClass,
  ) {
    this.routes = pathsOf(resource).map((path) => ({ ingress: this, ...path }));
    this.rules = this.routes.filter(({ rule }) => rule !== undefined);

    const defaultPorts = this.setting('certificate-arn') ? '[{"HTTPS":443}]' : '[{"HTTP":80}]';
    const ports = (this.setting('listen-ports') ?? defaultPorts).matchAll(/"(HTTPS?)"\s*:\s*(\d+)/g);
    this.listeners = new Map(Array.from(ports, ([, protocol, port]) => [Number(port), protocol]));

    const group = albClass?.isAutoMode ? albClass.settings.get('group.name')?.concat(' (Auto Mode)') : this.setting('group.name');
    this.group = group ?? qualifiedName(resource);
  }

  public get hasHttps(): boolean {
    return [...this.listeners.values()].includes('HTTPS');
  }

  /** The value of one of the controller's annotations, named without its prefix. */
  public annotation(name: string): string | undefined {
    return this.resource.annotations[annotationKey(name)];
  }

  /** What holds for the Ingress: the parameters of its class, else its annotation. */
  public setting(name: string): string | undefined {
    return this.albClass?.settings.get(name) ?? this.annotation(name);
  }

  /** What holds for one of its Services: the parameters of the class, else the Service's annotation, else that of the Ingress. */
  public settingFor(service: Service | undefined, name: string): string | undefined {
    const given = this.albClass?.settings.get(name) ?? service?.resource.annotations[annotationKey(name)] ?? this.annotation(name);
    return given ?? (name === 'target-type' && this.albClass?.isAutoMode ? 'ip' : undefined);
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
}

export const albIngresses = derived((snapshot): readonly AlbIngress[] =>
  snapshot.ofKind(INGRESS).flatMap((resource) => {
    const className = resource.spec.ingressClassName ?? resource.annotations['kubernetes.io/ingress.class'];
    const albClass = albClasses(snapshot).get(className);
    const isAnnotated = Object.keys(resource.annotations).some((key) => key.startsWith(ALB_PREFIX));
    return albClass || className === 'alb' || isAnnotated ? [new AlbIngress(resource, albClass)] : [];
  }),
);

/** A target group whose Service and port are in sight. */
export interface AlbTarget extends Target {
  readonly ingress: AlbIngress;
  readonly hosts: readonly string[];
}

export const albTargets = derived((snapshot): readonly AlbTarget[] =>
  albIngresses(snapshot).flatMap((ingress) =>
    backendsOfIngress(snapshot, ingress.resource).flatMap(({ service, port, hosts }) =>
      service && port ? [{ ingress, service, port, hosts }] : [],
    ),
  ),
);

/** Whether the load balancer can reach a Service's pods. It is unknown where that rests on the controller's default, which a flag sets. */
export function reachesPods(ingress: AlbIngress, service: Service): boolean | undefined {
  const targetType = ingress.settingFor(service, 'target-type');
  if (targetType === 'ip' || service.type !== 'ClusterIP') return true;
  return targetType === undefined ? undefined : false;
}

export function speaksTlsTo(ingress: AlbIngress, service: Service): boolean {
  return ingress.settingFor(service, 'backend-protocol') === 'HTTPS';
}
