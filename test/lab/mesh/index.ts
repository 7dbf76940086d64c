// The mesh lab: a real API server, istiod, pilot-agent, Envoy and ztunnel, in namespaces with no route out.
//
// sandbox/    runs inside those namespaces: it installs manifests, starts their pods and sends requests
// scenarios/  says what to install and what to send
// record.ts   writes what came of it to test/recordings/mesh
import { ChildProcess, spawn } from 'child_process';
import { once } from 'events';
import * as path from 'path';
import { CHARTS, CLUSTER, Need, useScratch } from '..';
import { ask, nextReply, nodeCommand } from './channel';
import { GATEWAY_API_CRDS, ISTIO_VERSION, whyNoAmbient, whyNoMesh } from './programs';
import type { Trial } from './sandbox/lab';
import { Results } from '../../recordings/mesh';

export const MESH: Need[] = [
  ...CLUSTER,
  'kube-controller-manager',
  'kube-proxy',
  'helm',
  CHARTS[`istio-${ISTIO_VERSION}`],
  ...GATEWAY_API_CRDS,
  whyNoMesh,
];

export const AMBIENT_MESH: Need[] = [...MESH, whyNoAmbient];

/** The lab's process is the first of its PID namespace, so every other one ends with it. */
const NAMESPACES = ['--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'];

const START_TIMEOUT_MS = 300_000;

export interface MeshLab {
  /** Makes the manifests all that the cluster holds, waits until every proxy has its configuration, and sends the requests. */
  run(trial: Trial): Promise<Results>;
}

/** One cluster for the enclosing `describe`. A pod lives on from one trial to the next, unless its workload changes. */
export function useMeshLab(): MeshLab {
  let sandbox: ChildProcess;
  afterAll(async () => {
    if (!sandbox.connected) return;
    sandbox.disconnect();
    await once(sandbox, 'exit');
  });
  // Envoy reads no file below /dev, where CI keeps its temporary files.
  const scratch = useScratch('/tmp');
  beforeAll(async () => {
    sandbox = spawn('unshare', [...NAMESPACES, ...nodeCommand(path.join(__dirname, 'sandbox/main.ts'))], {
      env: { ...process.env, TMPDIR: scratch() },
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    await nextReply(sandbox);
  }, START_TIMEOUT_MS);
  let previous: Promise<unknown> = Promise.resolve();
  return {
    run(trial) {
      // After a test has timed out, the next one must not take its results for its own.
      const results = previous.then(() => ask<Results>(sandbox, trial));
      previous = results.catch(() => undefined);
      return results;
    },
  };
}
