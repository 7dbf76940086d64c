import { show } from '../../../common/problems';
import { PodSpec } from '../../../manifest/types';
import { containersOf } from '../../../model/workloads';
import { Rule } from '../../rule';
import { authoredWorkloads } from '../workloads/authored';

function repeats<T>(items: readonly T[] | undefined, keyOf: (item: T) => string | undefined): string[] {
  if (!items || items.length < 2) return [];
  const seen = new Set<string>();
  const repeated: string[] = [];
  for (const key of items.map(keyOf)) {
    if (!key) continue;
    if (seen.has(key)) repeated.push(key);
    seen.add(key);
  }
  return repeated;
}

function* repeatsIn(pod: PodSpec): Iterable<string> {
  for (const name of repeats(pod.imagePullSecrets, (secret) => secret.name)) yield `the image pull secret ${show(name)} twice`;
  for (const ip of repeats(pod.hostAliases, (alias) => alias.ip)) yield `the host alias ${show(ip)} twice`;
  for (const container of containersOf(pod)) {
    const where = () => `twice in the container ${container.name}`;
    // A name with "=" in it may hold a secret, and is reported as illegal.
    const variables = repeats(container.env, ({ name }) => (name?.includes('=') ? undefined : name));
    for (const name of variables) yield `the variable ${show(name)} ${where()}`;
    const ports = repeats(container.ports, ({ containerPort, protocol }) =>
      containerPort ? `${containerPort}/${protocol || 'TCP'}` : undefined,
    );
    for (const port of ports) yield `the port ${port} ${where()}`;
  }
}

export const repeatedEntry: Rule = {
  id: 'repeated-entry',
  severity: 'warning',
  summary: 'No container lists a variable or a port twice. No pod lists an image pull secret, or the address of a host alias, twice.',
  consequence: 'server-side apply, which Flux uses, would refuse it',
  *check(snapshot) {
    for (const { resource, pod } of authoredWorkloads(snapshot)) {
      // To the API server, the lists of a Rollout have no keys.
      if (resource.schemaSource !== 'kubernetes') continue;
      for (const repeat of repeatsIn(pod)) yield { resource, problem: `has ${repeat}`, remedy: 'keep one entry' };
    }
  },
};
