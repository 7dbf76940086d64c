import { AnySecurityContext, Container, PodSpec } from '../../manifest/types';
import { containersOf } from '../../model/workloads';

export interface Pod {
  readonly annotations?: Readonly<Record<string, string>>;
  readonly spec: PodSpec;
}

/** One thing about a pod that a standard forbids. */
export interface Breach {
  /** Absent where the pod as a whole is at fault. */
  readonly container?: string;
  /** It follows "the pod" or the container's name. */
  readonly problem: string;
}

/** One control of the Pod Security Standards, as it stood in Kubernetes 1.`minor`. */
export type Control = (pod: Pod, minor: number) => Breach[];

/** Whatever is not text, or is empty, stands for no problem. */
type Problem = string | false | 0 | undefined;

const CAPABILITIES =
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT'.split(' ');
const VOLUME_TYPES = 'configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret'.split(' ');
const CONFINING_PROFILES = ['RuntimeDefault', 'Localhost'];

/** Each with the minor version from which it is allowed. */
const SYSCTLS = new Map([
  ['kernel.shm_rmid_forced', 0],
  ['net.ipv4.ip_local_port_range', 0],
  ['net.ipv4.ip_unprivileged_port_start', 0],
  ['net.ipv4.ping_group_range', 0],
  ['net.ipv4.tcp_syncookies', 0],
  ['net.ipv4.ip_local_reserved_ports', 27],
  ['net.ipv4.tcp_fin_timeout', 29],
  ['net.ipv4.tcp_keepalive_intvl', 29],
  ['net.ipv4.tcp_keepalive_probes', 29],
  ['net.ipv4.tcp_keepalive_time', 29],
  ['net.ipv4.tcp_rmem', 32],
  ['net.ipv4.tcp_wmem', 32],
  ['net.ipv4.tcp_notsent_lowat', 37],
  ['net.ipv4.tcp_slow_start_after_idle', 37],
]);
const SELINUX_TYPES = new Map([
  ['container_t', 0],
  ['container_init_t', 0],
  ['container_kvm_t', 0],
  ['container_engine_t', 31],
]);

const allows = (table: Map<string, number>, name: string, minor: number): boolean => minor >= (table.get(name) ?? Infinity);

function breaches(problems: Problem[], container?: string): Breach[] {
  return problems.flatMap((problem) => (problem ? [{ container, problem }] : []));
}

const ofPod =
  (find: (pod: Pod, minor: number) => Problem[]): Control =>
  (pod, minor) =>
    breaches(find(pod, minor));

const ofContainers =
  (find: (container: Container, pod: Pod) => Problem[]): Control =>
  (pod) =>
    containersOf(pod.spec).flatMap((container) => breaches(find(container, pod), String(container.name)));

/** For a setting that the pod's security context and each container's can both have. */
const ofContexts =
  (find: (context: AnySecurityContext, minor: number) => Problem[]): Control =>
  (pod, minor) => [
    ...breaches(find(pod.spec.securityContext ?? {}, minor)),
    ...ofContainers(({ securityContext }) => find(securityContext ?? {}, minor))(pod, minor),
  ];

const when =
  (applies: (pod: Pod, minor: number) => boolean, control: Control): Control =>
  (pod, minor) =>
    applies(pod, minor) ? control(pod, minor) : [];
const since = (first: number, control: Control): Control => when((_, minor) => minor >= first, control);
const unlessWindows = (control: Control): Control => when(({ spec }, minor) => minor < 25 || spec.os?.name !== 'windows', control);
const unlessUserNamespace = (control: Control): Control => when(({ spec }, minor) => minor < 35 || spec.hostUsers !== false, control);

const confined = (field: 'appArmorProfile' | 'seccompProfile'): Control =>
  ofContexts(({ [field]: profile }) => [
    profile && !CONFINING_PROFILES.includes(profile.type ?? '') && `sets ${field}.type to ${profile.type}`,
  ]);

const addsOnly = (allowed: string[]): Control =>
  ofContainers(({ securityContext }) =>
    (securityContext?.capabilities?.add ?? []).map((name) => !allowed.includes(name) && `adds the capability ${name}`),
  );

/** The pod's setting stands in for that of a container that has none. */
const required = (field: 'runAsNonRoot' | 'seccompProfile', value: string): Control =>
  ofContainers(({ securityContext }, { spec }) => [
    (securityContext?.[field] ?? spec.securityContext?.[field]) == null && `lacks securityContext.${field}: ${value}`,
  ]);

const maskedProc = ofContainers(({ securityContext }) => [
  (securityContext?.procMount ?? 'Default') !== 'Default' && `sets procMount to ${securityContext?.procMount}`,
]);

const appArmorAnnotations = ofPod(({ annotations }) =>
  Object.entries(annotations ?? {}).map(
    ([key, value]) =>
      key.startsWith('container.apparmor.security.beta.kubernetes.io/') &&
      !/^(|runtime\/default|localhost\/.*)$/s.test(value ?? '') &&
      `sets ${key} to ${value}`,
  ),
);

const seccompAnnotations = ofPod(({ annotations = {}, spec }) =>
  [
    'seccomp.security.alpha.kubernetes.io/pod',
    ...containersOf(spec).map(({ name }) => `container.seccomp.security.alpha.kubernetes.io/${name}`),
  ].map(
    (key) =>
      key in annotations && !/^((runtime|docker)\/default$|localhost\/)/.test(annotations[key]) && `sets ${key} to ${annotations[key]}`,
  ),
);

const seLinux = ofContexts(({ seLinuxOptions: options }, minor) => [
  options?.type && !allows(SELINUX_TYPES, options.type, minor) && `sets seLinuxOptions.type to ${options.type}`,
  ...(['user', 'role'] as const).map((field) => options?.[field] && `sets seLinuxOptions.${field}`),
]);

const localHandlers = ofContainers(({ livenessProbe, readinessProbe, startupProbe, lifecycle }) =>
  Object.entries({
    livenessProbe,
    readinessProbe,
    startupProbe,
    postStart: lifecycle?.postStart,
    preStop: lifecycle?.preStop,
  }).map(([name, handler]) => (handler?.httpGet?.host || handler?.tcpSocket?.host) && `sets a host in its ${name}`),
);

/** A volume of no type is an emptyDir by the time it is judged. */
const volumeTypes = (isAllowed: (type: string) => boolean): Control =>
  ofPod(({ spec }) =>
    (spec.volumes ?? []).flatMap(({ name, ...sources }) =>
      Object.keys(sources).map((type) => !isAllowed(type) && `has the ${type} volume ${name}`),
    ),
  );

const BOTH_LEVELS: Control[] = [
  ofPod(({ spec }) => (['hostNetwork', 'hostPID', 'hostIPC'] as const).map((field) => spec[field] === true && `sets ${field}`)),
  ofContainers(({ securityContext }) => [securityContext?.privileged === true && 'is privileged']),
  ofContexts(({ windowsOptions }) => [windowsOptions?.hostProcess === true && 'sets windowsOptions.hostProcess']),
  ofContainers(({ ports = [] }) => ports.map(({ hostPort }) => hostPort && `uses the hostPort ${hostPort}`)),
  ofPod(({ spec }, minor) =>
    (spec.securityContext?.sysctls ?? []).map(({ name = '' }) => !allows(SYSCTLS, name, minor) && `sets the sysctl ${name}`),
  ),
  since(34, localHandlers),
  confined('appArmorProfile'),
  appArmorAnnotations,
  seLinux,
  when((_, minor) => minor < 19, seccompAnnotations),
];

export const BASELINE: readonly Control[] = [
  ...BOTH_LEVELS,
  volumeTypes((type) => type !== 'hostPath'),
  addsOnly(CAPABILITIES),
  unlessUserNamespace(maskedProc),
  since(19, confined('seccompProfile')),
];

/** Its controls for volumes, capabilities, /proc and seccomp replace baseline's, even where they exempt a pod that those do not. */
export const RESTRICTED: readonly Control[] = [
  ...BOTH_LEVELS,
  volumeTypes((type) => VOLUME_TYPES.includes(type)),
  when((_, minor) => minor < 22, addsOnly(CAPABILITIES)),
  maskedProc,
  ...[
    since(
      8,
      ofContainers(({ securityContext }) => [
        securityContext?.allowPrivilegeEscalation !== false && 'lacks securityContext.allowPrivilegeEscalation: false',
      ]),
    ),
    since(19, confined('seccompProfile')),
    since(19, required('seccompProfile', '{ type: RuntimeDefault }')),
    since(22, addsOnly(['NET_BIND_SERVICE'])),
    since(
      22,
      ofContainers(({ securityContext }) => [
        !securityContext?.capabilities?.drop?.includes('ALL') && 'lacks securityContext.capabilities.drop: [ALL]',
      ]),
    ),
  ].map(unlessWindows),
  ...[
    ofContexts(({ runAsNonRoot }) => [runAsNonRoot === false && 'sets runAsNonRoot to false']),
    required('runAsNonRoot', 'true'),
    since(
      23,
      ofContexts(({ runAsUser }) => [runAsUser === 0 && 'sets runAsUser to 0']),
    ),
  ].map(unlessUserNamespace),
];
