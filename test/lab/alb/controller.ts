import { spawn } from 'child_process';
import * as path from 'path';
import { Account } from './account';
import { REGION } from '../aws/moto';
import { Cluster } from '../cluster';

interface ControllerOptions {
  readonly flags: string[];
  /** When it is killed, in milliseconds. */
  readonly timeout: number;
}

/** Only for a network namespace of the lab's own, since its webhook server binds every interface. It logs JSON to stderr. */
export function startController(cluster: Cluster, account: Account, { flags: more, timeout }: ControllerOptions) {
  const flags = [
    `--kubeconfig=${cluster.kubeconfig}`,
    '--cluster-name=lab',
    `--aws-region=${REGION}`,
    `--aws-vpc-id=${account.vpcId}`,
    `--backend-security-group=${account.backendGroupId}`,
    '--enable-leader-election=false',
    '--metrics-bind-addr=0',
    '--health-probe-bind-addr=127.0.0.1:61779',
    `--webhook-cert-dir=${path.dirname(cluster.kubeconfig)}`,
    '--webhook-cert-file=apiserver.crt',
    '--webhook-key-file=apiserver.key',
    ...more,
  ];
  const env = { AWS_ENDPOINT_URL: account.url, AWS_EC2_METADATA_DISABLED: 'true', AWS_ACCESS_KEY_ID: 'lab', AWS_SECRET_ACCESS_KEY: 'lab' };
  const program = path.resolve(process.env.KEELSON_ALB!, 'controller');
  return spawn(program, flags, { env, stdio: ['ignore', 'ignore', 'pipe'], timeout, killSignal: 'SIGKILL' });
}
