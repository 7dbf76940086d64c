import { BASELINE, Breach, Pod, RESTRICTED } from './controls';
import { groupBy } from '../../common/objects';

const CONTROLS = { privileged: [], baseline: BASELINE, restricted: RESTRICTED };
export type Level = keyof typeof CONTROLS;

export function isLevel(text: string): text is Level {
  return Object.hasOwn(CONTROLS, text);
}

/** The minor version in `v1.34`; infinite for `latest`, and nothing for text that Kubernetes refuses. */
export function minorOf(version: string): number | undefined {
  if (version === 'latest') return Infinity;
  return /^v1\.(0|[1-9]\d*)$/.test(version) ? Number(version.slice(3)) : undefined;
}

/** Why Pod Security admission would refuse a pod; empty if it would admit it. The controls are known up to 1.37. */
export function evaluate(pod: Pod, level: Level, minor: number): Breach[] {
  return CONTROLS[level].flatMap((control) => control(pod, minor));
}

const NAMED_FIELD =
  /allowPrivilegeEscalation|runAs(NonRoot|User)|(seccomp|appArmor)Profile|seLinuxOptions|procMount|privileged|host[A-Z]\w+/;

/** The field that would have to change to mend a breach. */
export function fieldOfBreach({ problem }: Breach): string {
  if (problem.startsWith('lacks securityContext.capabilities')) return 'drop';
  if (problem.startsWith('adds the capability')) return 'capabilities.add';
  if (problem.startsWith('sets the sysctl')) return 'sysctls';
  if (problem.startsWith('has the')) return problem.split(' ')[2];
  return NAMED_FIELD.exec(problem)?.[0] ?? problem.split(' ')[1];
}

/** `the pod sets hostPID; container web is privileged, adds the capability NET_RAW`. */
export function describeBreaches(breaches: readonly Breach[]): string {
  return [...groupBy(breaches, ({ container }) => (container === undefined ? 'the pod' : `container ${container}`))]
    .map(([subject, own]) => `${subject} ${own.map(({ problem }) => problem).join(', ')}`)
    .join('; ');
}
