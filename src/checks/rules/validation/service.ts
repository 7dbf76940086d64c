import { between, choice, demand, each, fields, filled, forbid, is, needs, unique } from './checks';
import { protocol } from './container';
import { Check, holdsPlaceholder, Inspection } from './inspection';
import { labels } from './metadata';
import { cidrBlock, ipAddress, label, portNumber, portNumberOrName, qualifiedName, subdomain } from './values';
import * as k8s from '../../../manifest/types';

const TYPES = ['ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName'];

const inDefaultRange = is((port) =>
  port >= 30000 && port <= 32767 ? undefined : 'is outside the range of node ports; use 30000 to 32767, or leave it out',
);

const nodePort: Check<number> = (port, at) => {
  if (port !== 0) at.doubting('the cluster may have another range', () => inDefaultRange(port, at));
};

const servicePort: Check<k8s.ServicePort> = fields(
  {
    name: label,
    port: portNumber,
    nodePort,
    protocol,
    appProtocol: filled(qualifiedName),
    targetPort: (port, at) => {
      if (port !== 0) portNumberOrName(port, at);
    },
  },
  needs('port'),
);

const namedPorts: Check<readonly k8s.ServicePort[]> = each(({ name }, at) =>
  demand(at, 'name', name, 'name each port, since there are several'),
);

const ports: Check<readonly k8s.ServicePort[]> = each(
  servicePort,
  unique('name', ({ name }) => name),
  unique('port', (one) => one.port && `${one.port}/${one.protocol || 'TCP'}`),
  unique('node port', (one) => one.nodePort && `${one.nodePort}/${one.protocol || 'TCP'}`),
  (list, at) => {
    if (list.length > 1) namedPorts(list, at);
  },
);

const clusterAddress: Check<string> = (address, at) => {
  if (address.toLowerCase() === 'none') choice('None')(address, at);
  else ipAddress(address, at);
};

/** Reports a field that only another type of Service may have. A patch that changes the type would make it right. */
function misplaced(at: Inspection, field: string, type: string, remedy: string): void {
  at.miss(`sets ${at.fieldBelow(field)}, which is not allowed for the type ${type}`, remedy);
}

function fieldsSuitType(spec: k8s.ServiceSpec, at: Inspection): void {
  const type = spec.type || 'ClusterIP';
  if (!TYPES.includes(type)) return;
  const isHeadless = (spec.clusterIP || spec.clusterIPs?.[0]) === 'None';
  const isExposed = type === 'NodePort' || type === 'LoadBalancer';

  if (type === 'ExternalName') {
    demand(at, 'externalName', spec.externalName);
    at.visit('externalName', spec.externalName?.replace(/\.$/, ''), subdomain);
    forbid(at, spec, ['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy'], 'for the type ExternalName');
  } else if (!isHeadless && !holdsPlaceholder(spec.clusterIP)) {
    demand(at, 'ports', spec.ports, 'list one, or set clusterIP to None');
  }
  if (isHeadless && isExposed) at.refuse(`is headless, which the type ${type} cannot be`, `remove ${at.fieldBelow('clusterIP')}`);

  const exposeIt = 'remove it, or use the type NodePort or LoadBalancer';
  const withNodePort = spec.ports?.findIndex((port) => port.nodePort) ?? -1;
  if (type === 'ClusterIP' && withNodePort >= 0) misplaced(at, `ports[${withNodePort}].nodePort`, type, exposeIt);
  if (spec.externalTrafficPolicy && !isExposed && !spec.externalIPs?.length) misplaced(at, 'externalTrafficPolicy', type, exposeIt);

  if (type === 'LoadBalancer') return;
  const balanceIt = 'remove it, or use the type LoadBalancer';
  if (spec.loadBalancerSourceRanges?.length) misplaced(at, 'loadBalancerSourceRanges', type, balanceIt);
  if (spec.loadBalancerClass !== undefined) misplaced(at, 'loadBalancerClass', type, balanceIt);
  if (spec.allocateLoadBalancerNodePorts !== undefined) misplaced(at, 'allocateLoadBalancerNodePorts', type, balanceIt);
  if (spec.healthCheckNodePort) misplaced(at, 'healthCheckNodePort', type, balanceIt);
}

const affinityConfig: Check<k8s.SessionAffinityConfig> = fields({ clientIP: fields({ timeoutSeconds: between(1, 86400) }) });
const trafficPolicy = choice('Cluster', 'Local');

export const service: Check<k8s.ServiceSpec> = fields(
  {
    type: choice(...TYPES),
    selector: labels,
    ports,
    clusterIP: clusterAddress,
    externalIPs: each(filled(ipAddress)),
    ipFamilies: each(
      filled(choice('IPv4', 'IPv6')),
      unique('family', (family) => family),
    ),
    ipFamilyPolicy: filled(choice('SingleStack', 'PreferDualStack', 'RequireDualStack')),
    sessionAffinity: choice('None', 'ClientIP'),
    externalTrafficPolicy: trafficPolicy,
    internalTrafficPolicy: trafficPolicy,
    trafficDistribution: choice('PreferClose', 'PreferSameZone', 'PreferSameNode'),
    loadBalancerClass: filled(qualifiedName),
    loadBalancerSourceRanges: each(filled((block, at) => cidrBlock(block.trim(), at))),
  },
  fieldsSuitType,
  ({ sessionAffinity, sessionAffinityConfig }, at) => {
    if (sessionAffinity === 'ClientIP') at.visit('sessionAffinityConfig', sessionAffinityConfig, affinityConfig);
  },
);
