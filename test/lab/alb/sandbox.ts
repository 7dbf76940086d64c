// The first process in the lab's namespaces.
import { execFileSync, spawn } from 'child_process';
import { once } from 'events';
import * as fs from 'fs';
import * as path from 'path';
import { createInterface } from 'readline';
import { Account, startAccount } from './account';
import { CLASSES, Group, ingressesOf, Judged, surroundingsIn } from '../../recordings/alb';
import { REGION } from '../aws/moto';
import { Cluster } from '../cluster';
import { serve } from '../mesh/channel';
import { parseManifests } from '../render';

/** The controller reads every Ingress that it watches for each group, so a namespace gets only so many groups. */
const BATCH = 100;
const BATCH_TIMEOUT_MS = 240_000;

function startController(cluster: Cluster, account: Account, namespace: string) {
  const flags = [
    `--kubeconfig=${cluster.kubeconfig}`,
    `--watch-namespace=${namespace}`,
    '--cluster-name=lab',
    `--aws-region=${REGION}`,
    `--aws-vpc-id=${account.vpcId}`,
    `--backend-security-group=${account.backendGroupId}`,
    `--ingress-max-concurrent-reconciles=${BATCH}`,
    '--enable-leader-election=false',
    '--metrics-bind-addr=0',
    '--health-probe-bind-addr=127.0.0.1:61779',
    `--webhook-cert-dir=${path.dirname(cluster.kubeconfig)}`,
    '--webhook-cert-file=apiserver.crt',
    '--webhook-key-file=apiserver.key',
  ];
  const env = { AWS_ENDPOINT_URL: account.url, AWS_EC2_METADATA_DISABLED: 'true', AWS_ACCESS_KEY_ID: 'lab', AWS_SECRET_ACCESS_KEY: 'lab' };
  const program = path.resolve(process.env.KEELSON_ALB!, 'controller');
  return spawn(program, flags, { env, stdio: ['ignore', 'ignore', 'pipe'], timeout: BATCH_TIMEOUT_MS, killSignal: 'SIGKILL' });
}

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

  const controller = startController(cluster, account, namespace);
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
