// The IngressClasses of the two ALB controllers. Their parameters override the annotations of every Ingress in the class.
import { mapText } from './alb-annotations';
import { mapKey } from '../../common/objects';
import { Resource, ResourceOf } from '../../manifest/resource';
import { derived } from '../derived';

export const INGRESS_CLASS = 'IngressClass.networking.k8s.io';
export const AUTO_MODE_CONTROLLER = 'eks.amazonaws.com/alb';
const CONTROLLERS = ['ingress.k8s.aws/alb', AUTO_MODE_CONTROLLER];
const PARAMS_KINDS = ['IngressClassParams.elbv2.k8s.aws', 'IngressClassParams.eks.amazonaws.com'] as const;

export interface AlbClass {
  readonly isAutoMode: boolean;
  readonly params?: Resource;
  /** If so, its setting `subnets` holds the tags. */
  readonly selectsSubnetsByTag: boolean;
  /** The parameters, as the annotations that they override. */
  readonly settings: ReadonlyMap<string, string>;
}

/** By name. */
export const albClasses = derived((snapshot): ReadonlyMap<string, AlbClass> => {
  const classes = new Map<string, AlbClass>();
  for (const { name, spec } of snapshot.ofKind(INGRESS_CLASS)) {
    const { controller = '', parameters } = spec;
    if (!CONTROLLERS.includes(controller)) continue;
    const kind = PARAMS_KINDS.find((known) => known === `${parameters?.kind}.${parameters?.apiGroup}`);
    const params = kind && snapshot.get(kind, undefined, parameters?.name);
    classes.set(name, {
      isAutoMode: controller === AUTO_MODE_CONTROLLER,
      params,
      selectsSubnetsByTag: params?.spec.subnets?.tags !== undefined,
      settings: settingsOf(params?.spec ?? {}),
    });
  }
  return classes;
});

function settingsOf(spec: ResourceOf<(typeof PARAMS_KINDS)[number]>['spec']): Map<string, string> {
  const capacity = spec.minimumLoadBalancerCapacity?.capacityUnits;
  const listeners = (spec.listeners ?? []).map(({ protocol, port, listenerAttributes = [] }) => [
    `listener-attributes.${protocol}-${port}`,
    mapText(listenerAttributes),
  ]);
  const settings = {
    'group.name': spec.group?.name,
    scheme: spec.scheme,
    'load-balancer-name': spec.loadBalancerName,
    'ip-address-type': spec.ipAddressType,
    'target-type': spec.targetType,
    subnets: spec.subnets?.ids ?? mapKey(spec.subnets?.tags),
    'inbound-cidrs': spec.inboundCIDRs,
    'security-group-prefix-lists': spec.prefixListsIDs ?? spec.PrefixListsIDs,
    'certificate-arn': spec.certificateArn ?? spec.certificateARNs,
    'ssl-policy': spec.sslPolicy,
    'ssl-redirect': spec.sslRedirectPort,
    'wafv2-acl-arn': spec.wafv2AclArn,
    'wafv2-acl-name': spec.wafv2AclName,
    'ipam-ipv4-pool-id': spec.ipamConfiguration?.ipv4IPAMPoolId,
    'minimum-load-balancer-capacity': capacity === undefined ? undefined : `CapacityUnits=${capacity}`,
    'load-balancer-attributes': mapText(spec.loadBalancerAttributes ?? []),
    tags: mapText(spec.tags ?? []),
    ...Object.fromEntries(listeners),
  };
  const asText = Object.entries(settings).map(([name, value]): [string, string] => [name, String(value ?? '')]);
  return new Map(asText.filter(([, value]) => value !== ''));
}
