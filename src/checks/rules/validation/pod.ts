import { all, atMostItems, between, choice, chooseFrom, each, fields, filled, forbid, is, needs, unique } from './checks';
import { container, initContainer, profile, userOrGroup } from './container';
import { Check, Inspection } from './inspection';
import { annotations, labels } from './metadata';
import { requirements } from './resources';
import { affinity, spreadConstraints, tolerations } from './scheduling';
import { volumes } from './storage';
import { ipAddress, label, qualifiedName, subdomain } from './values';
import { matching } from '../../../common/formats';
import { show } from '../../../common/problems';
import { isKind } from '../../../manifest/resource';
import * as k8s from '../../../manifest/types';

const DEFAULT_GRACE_SECONDS = 30;

const sysctlName = is(
  matching(
    /^[a-z0-9]([-\w]*[a-z0-9])?([./][a-z0-9]([-\w]*[a-z0-9])?)*$/,
    'the name of a sysctl: write one such as net.core.somaxconn',
    253,
  ),
);

const searchDomain = is(matching(/^[-_.a-z0-9]+$/, 'a domain: write one such as example.com, in lower case', 254));

const securityContext: Check<k8s.PodSecurityContext> = fields({
  runAsUser: userOrGroup,
  runAsGroup: userOrGroup,
  fsGroup: userOrGroup,
  supplementalGroups: each(userOrGroup),
  fsGroupChangePolicy: filled(choice('Always', 'OnRootMismatch')),
  supplementalGroupsPolicy: choice('Merge', 'Strict'),
  seccompProfile: profile,
  appArmorProfile: profile,
  sysctls: each(
    fields({ name: sysctlName }, needs('name')),
    unique('name', ({ name }) => name),
  ),
});

function eachContainer(pod: k8s.PodSpec, at: Inspection, check: Check<k8s.Container>): void {
  const ofList: Check<readonly k8s.Container[]> = each(check);
  at.visit('initContainers', pod.initContainers, ofList);
  at.visit('containers', pod.containers, ofList);
}

function containerNamesDiffer({ containers = [], initContainers = [] }: k8s.PodSpec, at: Inspection): void {
  const check: Check<readonly k8s.Container[]> = unique('container', ({ name }) => name);
  check([...initContainers, ...containers], at);
}

/** A StatefulSet adds a volume for each of its claim templates. */
function volumeNames(pod: k8s.PodSpec, { resource }: Inspection): string[] {
  const claims = isKind(resource, 'StatefulSet.apps') ? (resource.spec.volumeClaimTemplates ?? []) : [];
  return [...(pod.volumes ?? []).map(({ name = '' }) => name), ...claims.map(({ metadata }) => metadata?.name ?? '')];
}

function mountsHaveVolumes(pod: k8s.PodSpec, at: Inspection): void {
  const names = volumeNames(pod, at);
  const writtenVolumes = pod.volumes ? undefined : at.written('volumes');
  const ofMounts: Check<readonly { readonly name?: string }[]> = each(({ name }) => {
    if (!name || names.includes(name)) return;
    const remedy = chooseFrom(name, names, 'add it to the volumes of the pod');
    at.miss(`mounts the volume ${show(name)} at ${at.field}, which the pod does not have`, remedy, name, names, writtenVolumes);
  });
  eachContainer(pod, at, ({ volumeMounts, volumeDevices }) => {
    at.visit('volumeMounts', volumeMounts, ofMounts);
    at.visit('volumeDevices', volumeDevices, ofMounts);
  });
}

const hostPortsDiffer: Check<readonly k8s.ContainerPort[]> = unique('host port', ({ hostIP = '', hostPort, protocol }) =>
  hostPort ? `${hostIP}:${hostPort}/${protocol || 'TCP'}` : undefined,
);

function hostPortsAgree({ containers = [], hostNetwork }: k8s.PodSpec, at: Inspection): void {
  const ports = containers.flatMap((one) => one.ports ?? []);
  at.visit('containers', ports, hostPortsDiffer);
  if (!hostNetwork) return;
  for (const { hostPort, containerPort } of ports) {
    if (!hostPort || !containerPort || hostPort === containerPort) continue;
    at.refuse(`maps the host port ${hostPort} to ${containerPort} although it sets ${at.fieldBelow('hostNetwork')}`, 'make the two equal');
  }
}

function sleepsEndInTime(pod: k8s.PodSpec, at: Inspection): void {
  const grace = pod.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
  const writtenGrace = at.written('terminationGracePeriodSeconds');
  eachContainer(pod, at, ({ lifecycle }) => {
    for (const hook of ['postStart', 'preStop'] as const) {
      const seconds = lifecycle?.[hook]?.sleep?.seconds;
      if (seconds === undefined || seconds <= Math.max(grace, 1)) continue;
      const problem = `sleeps for ${seconds} seconds at ${at.fieldBelow('lifecycle', hook)}, beyond its grace period of ${grace}`;
      at.miss(problem, 'raise terminationGracePeriodSeconds', writtenGrace);
    }
  });
}

function settingsAgree(pod: k8s.PodSpec, at: Inspection): void {
  if (pod.dnsPolicy === 'None' && !pod.dnsConfig?.nameservers?.length) {
    at.miss(`has no ${at.fieldBelow('dnsConfig.nameservers')}`, 'list one, or use another dnsPolicy than None', at.written('dnsConfig'));
  }
  if (pod.hostPID && pod.shareProcessNamespace) forbid(at, pod, ['shareProcessNamespace'], 'with hostPID');
  // The old field counts only where the new one is unset.
  if (!pod.serviceAccountName) at.visit('serviceAccount', pod.serviceAccount, subdomain);
}

export const pod: Check<k8s.PodSpec> = fields(
  {
    containers: each(container),
    initContainers: each(initContainer),
    volumes,
    restartPolicy: choice('Always', 'OnFailure', 'Never'),
    dnsPolicy: choice('ClusterFirst', 'ClusterFirstWithHostNet', 'Default', 'None'),
    dnsConfig: fields({
      nameservers: each(filled(ipAddress), atMostItems(3)),
      searches: each(filled(searchDomain), atMostItems(32)),
      options: each(needs('name')),
    }),
    hostAliases: each(fields({ ip: ipAddress, hostnames: each(filled(subdomain)) }, needs('ip'))),
    nodeSelector: labels,
    nodeName: subdomain,
    serviceAccountName: subdomain,
    priorityClassName: subdomain,
    runtimeClassName: subdomain,
    preemptionPolicy: filled(choice('PreemptLowerPriority', 'Never')),
    activeDeadlineSeconds: between(1, 2 ** 31 - 1),
    readinessGates: each(fields({ conditionType: qualifiedName }, needs('conditionType'))),
    os: fields({ name: choice('linux', 'windows') }, needs('name')),
    resources: requirements,
    securityContext,
    affinity,
    tolerations,
    topologySpreadConstraints: spreadConstraints,
  },
  needs('containers'),
  containerNamesDiffer,
  mountsHaveVolumes,
  hostPortsAgree,
  sleepsEndInTime,
  settingsAgree,
  (spec, at) => {
    // A StatefulSet overwrites these.
    if (at.resource.kind === 'StatefulSet.apps') return;
    at.visit('hostname', spec.hostname, label);
    at.visit('subdomain', spec.subdomain, label);
  },
);

/** @param ofOwner what the kind that holds the template asks of its pods */
export function podTemplate(ofOwner: Check<k8s.PodSpec>): Check<k8s.PodTemplateSpec> {
  const spec: Check<k8s.PodSpec> = all(pod, ofOwner, (value, at) => forbid(at, value, ['ephemeralContainers'], 'in a template'));
  return fields({ metadata: fields({ labels, annotations }), spec }, needs('spec'));
}
