import { Status } from '../../checks/finding';
import { groupBy } from '../../common/objects';
import { AppFinding } from '../core/context';
import { lineOf } from '../core/warnings';

type OfEnvironment = readonly [name: string, findings: readonly AppFinding[]];

/** A line for each distinct finding. It starts with the environments that have it, since construct paths are the same in all. */
export function acrossEnvironments(environments: readonly OfEnvironment[]): { status: Status; line: string }[] {
  const all = environments.flatMap(([name, findings]) =>
    findings.map((finding) => ({ name, status: finding.status, text: lineOf(finding) })),
  );
  return Array.from(groupBy(all, ({ status, text }) => `${status} ${text}`).values(), (alike) => {
    const names = new Set(alike.map(({ name }) => name));
    const [{ status, text }] = alike;
    return { status, line: `${[...names].join(', ')}: ${text}` };
  });
}
