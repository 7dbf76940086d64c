// The load balancer lab: the real AWS Load Balancer Controller, an API server and moto, in a network namespace with no route out.
// It shows whether the controller can build its model of a group, and what a load balancer in moto has after each of a series of changes.
import { ChildProcess, spawn, spawnSync } from 'child_process';
import { once } from 'events';
import * as fs from 'fs';
import * as path from 'path';
import { CHARTS, CLUSTER, Manifest, Need } from '..';
import type { Deployed } from './deploying';
import { Group, Judged } from '../../recordings/alb';
import { ask, nextReply, nodeCommand } from '../mesh/channel';
import { pathOf } from '../needs';
import { findProgram } from '../programs';

const CONTROLLER_VERSION = '3.5.0';
const CHART = CHARTS[`aws-load-balancer-controller-${CONTROLLER_VERSION}`];

function whyNoController(): string | undefined {
  const folder = process.env.KEELSON_ALB;
  if (!folder) {
    return `KEELSON_ALB is not set; name a folder with the program "controller" of aws-load-balancer-controller ${CONTROLLER_VERSION}`;
  }
  if (!fs.existsSync(path.join(folder, 'controller'))) return `${folder} lacks the program "controller"; see docs/testing.md`;
  if (!findProgram('ip')) return 'ip must be on PATH';
  return spawnSync('unshare', ['--net', 'true']).status === 0 ? undefined : 'network namespaces cannot be made; run as root';
}

export const ALB_CONTROLLER: Need[] = [...CLUSTER, 'moto_server', CHART, whyNoController];

/** The lab's process is the first of its PID namespace, so every other one ends with it. */
const NAMESPACES = ['--net', '--pid', '--fork', '--mount-proc', '--kill-child'];

const crdFile = () => path.join(pathOf(CHART), 'crds/crds.yaml');

async function inSandbox<Result>(file: string, scratch: string, work: (sandbox: ChildProcess) => Promise<Result>): Promise<Result> {
  const sandbox = spawn('unshare', [...NAMESPACES, ...nodeCommand(path.join(__dirname, file))], {
    env: { ...process.env, TMPDIR: scratch },
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const exited = once(sandbox, 'exit');
  try {
    await nextReply(sandbox);
    return await work(sandbox);
  } finally {
    if (sandbox.connected) sandbox.disconnect();
    await exited;
  }
}

export function judgeByController(groups: readonly Group[], scratch: string): Promise<Judged[]> {
  return inSandbox('sandbox.ts', scratch, (sandbox) => ask<Judged[]>(sandbox, { groups, crdFile: crdFile() }));
}

/** An account with one load balancer. */
export interface DeployingLab {
  readonly webAclArn: string;
  /** Applies the Ingresses of one group, and waits until the controller has deployed them. */
  deploy(ingresses: Manifest[]): Promise<Deployed>;
}

export function withDeployingController(scratch: string, work: (lab: DeployingLab) => Promise<void>): Promise<void> {
  return inSandbox('deploying.ts', scratch, async (sandbox) => {
    const webAclArn = await ask<string>(sandbox, { crdFile: crdFile() });
    await work({ webAclArn, deploy: (ingresses) => ask<Deployed>(sandbox, { ingresses }) });
  });
}
