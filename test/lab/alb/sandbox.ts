// The first process in the lab's namespaces.
import { execFileSync } from 'child_process';
import { once } from 'events';
import * as fs from 'fs';
import { createInterface } from 'readline';
import { Account, startAccount } from './account';
import { startController } from './controller';
import { CLASSES, Group, ingressesOf, Judged, surroundingsIn } from '../../recordings/alb';
import { Cluster } from '../cluster';
import { serve } from '../mesh/channel';
import { parseManifests } from '../render';

/** The controller reads every Ingress that it watches for each group, so a namespace gets only so many groups. */
const BATCH = 100;
const BATCH_TIMEOUT_MS = 240_000;

/** The verdict on a group in a line of the controller's log, if there is one. */
function verdictIn(line: string): { name: string; refusal?: string } | undefined {
  if (!line.startsWith('{')) return undefined;
  const { msg, model, name, error } = JSON.parse(line);
  if (msg === 'successfully built model') return { name: JSON.parse(model).id };
  // A finalizer that was written from a stale cache is written again.
  const isRefusal = msg === 'Reconciler error' && !error.includes('the object has been modified');
  return isRefusal ? { name, refusal: error } : undefined;
}

/** The controller starts after the last Ingress is made, so it never sees a part of a group. */
async function judgeBatch(cluster: Cluster, account: Account, namespace: string, groups: Group[]): Promise<Judged[]> {
  for (const manifest of surroundingsIn(namespace)) await cluster.api.create(manifest);
  await Promise.all(groups.flatMap((group) => ingressesOf(group, namespace)).map((ingress) => cluster.api.create(ingress)));

  const flags = [`--watch-namespace=${namespace}`, `--ingress-max-concurrent-reconciles=${BATCH}`];
  const controller = startController(cluster, account, { flags, timeout: BATCH_TIMEOUT_MS });
  const exited = once(controller, 'exit');
  const refusals = new Map<string, string | undefined>();
  const undecided = () => groups.filter(({ name }) => !refusals.has(name));
  let lastLine = '';
  for await (const line of createInterface(controller.stderr)) {
    lastLine = line;
    const verdict = verdictIn(line);
    if (verdict && !refusals.has(verdict.name)) refusals.set(verdict.name, verdict.refusal?.replaceAll(`${namespace}/`, ''));
    if (undecided().length === 0) break;
  }
  controller.kill('SIGKILL');
  await exited;
  if (undecided().length > 0) throw new Error(`no verdict on ${undecided().map(({ name }) => name)}; the log ends with ${lastLine}`);
  return groups.map((group) => ({ ...group, refusal: refusals.get(group.name) }));
}

serve(async () => {
  execFileSync('ip', ['link', 'set', 'lo', 'up']);
  const cluster = await new Cluster().start();
  const account = await startAccount();
  return async ({ groups, crdFile }: { groups: Group[]; crdFile: string }) => {
    await cluster.applyCrds(parseManifests(fs.readFileSync(crdFile, 'utf8')));
    for (const manifest of CLASSES) await cluster.api.create(manifest);
    const judged: Judged[] = [];
    for (let start = 0; start < groups.length; start += BATCH) {
      judged.push(...(await judgeBatch(cluster, account, `batch-${start}`, groups.slice(start, start + BATCH))));
    }
    return judged;
  };
});
