import { flagOf } from './alb-annotations';
import { AlbIngress, albIngresses, AlbRoute } from './alb-ingress';
import { memoize } from '../../common/memoize';
import { groupBy } from '../../common/objects';
import { qualifiedName } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { derived } from '../derived';
import { clusterBlindSpot } from '../sight';
import { Doubt } from '../verdict';

/** The ALB that a group of Ingresses share. A member that leaves out a setting of the whole load balancer gets that of the others. */
export class LoadBalancer {
  /** The first member that has a setting, among those that listen on a port if one is given. */
  public readonly setterOf = memoize((name: string, port: number | undefined): AlbIngress | undefined =>
    this.members.find((member) => member.setting(name) !== undefined && (port === undefined || member.listeners.has(port))),
  );

  /** Whether a network load balancer stands before it. Auto Mode has none. */
  public readonly hasFrontendNlb: boolean;
  /** Whether a member gives a web ACL by name, so that the controller reads no ARN of one. */
  public readonly namesWebAcl: boolean;

  private sorted?: readonly AlbIngress[];
  private readonly firstOn = memoize((port: number | undefined) =>
    this.membersInOrder.find(({ listeners }) => port === undefined || listeners.has(port)),
  );

  constructor(
    public readonly group: string,
    public readonly members: readonly AlbIngress[],
  ) {
    this.hasFrontendNlb = members.some((member) => flagOf(member.annotation('enable-frontend-nlb')) && !member.albClass?.isAutoMode);
    this.namesWebAcl = members.some((member) => member.setting('wafv2-acl-name'));
  }

  /** By `group.order`, then by name. */
  public get membersInOrder(): readonly AlbIngress[] {
    const orderOf = (member: AlbIngress) => Number(member.setting('group.order') ?? 0);
    const byName = (one: AlbIngress, other: AlbIngress) => (qualifiedName(one.resource) < qualifiedName(other.resource) ? -1 : 1);
    this.sorted ??= [...this.members].sort((one, other) => orderOf(one) - orderOf(other) || byName(one, other));
    return this.sorted;
  }

  /** A setting in the class of the first member, among those that listen on a port if one is given. */
  public classSetting(name: string, port?: number): string | undefined {
    return this.firstOn(port)?.albClass?.settings.get(name);
  }

  public get scheme(): string {
    return this.setting('scheme') ?? 'internal';
  }

  public setting(name: string, port?: number): string | undefined {
    return this.setterOf(name, port)?.setting(name);
  }

  public list(name: string, port?: number): string[] {
    return this.setterOf(name, port)?.list(name) ?? [];
  }

  /** The listeners that have a member's rules. Any member's redirect takes over every HTTP listener. */
  public listenersServing(member: AlbIngress): [port: number, protocol: string][] {
    const redirects = this.setting('ssl-redirect') !== undefined;
    return [...member.listeners].filter(([, protocol]) => protocol === 'HTTPS' || !redirects);
  }

  /** As the controller orders them: by member, by rule, then Exact, the longest Prefix and the rest. */
  public rulesInOrder(): AlbRoute[] {
    return this.membersInOrder.flatMap(({ rules }) =>
      [...rules].sort((one, other) => one.rule! - other.rule! || rankOf(other) - rankOf(one)),
    );
  }
}

function rankOf({ pathType, path = '' }: AlbRoute): number {
  if (pathType === 'Exact') return Number.MAX_SAFE_INTEGER;
  return pathType === 'Prefix' ? path.length : -1;
}

const byGroup = derived((snapshot): ReadonlyMap<string, LoadBalancer> => {
  const groups = groupBy(albIngresses(snapshot), ({ group }) => group);
  return new Map(Array.from(groups, ([group, members]) => [group, new LoadBalancer(group, members)]));
});

export function loadBalancers(snapshot: Snapshot): LoadBalancer[] {
  return [...byGroup(snapshot).values()];
}

export function loadBalancerOf(snapshot: Snapshot, { group }: AlbIngress): LoadBalancer {
  return byGroup(snapshot).get(group)!;
}

/** Why the group of an Ingress may have members that are not among the manifests, if it may. */
export function unseenMembers(snapshot: Snapshot, ingress: AlbIngress): Doubt | undefined {
  const mayHaveMore = ingress.setting('group.name') !== undefined && clusterBlindSpot(snapshot) !== undefined;
  return mayHaveMore ? { because: `other Ingresses may be in the group ${ingress.group}; check all of them together` } : undefined;
}
