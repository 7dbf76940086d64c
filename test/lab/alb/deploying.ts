// The first process in the lab's namespaces, where the controller deploys one group to moto.
import { execFileSync } from 'child_process';
import * as fs from 'fs';
import { createInterface } from 'readline';
import { createNetwork, createWebAcl } from './account';
import { startController } from './controller';
import { CLASSES } from '../../recordings/alb';
import { Manifest, ref } from '../api';
import { Moto, REGION } from '../aws/moto';
import { Cluster } from '../cluster';
import { serve } from '../mesh/channel';
import { parseManifests } from '../render';

/** What the account has. */
export interface Deployed {
  readonly arn: string;
  readonly webAclArn?: string;
  readonly attributes: Record<string, string>;
  /** For each target group. */
  readonly targetAttributes: Record<string, string>[];
}

/** moto has neither Shield, the classic WAF nor reserved capacity. */
const FLAGS = ['--enable-shield=false', '--enable-waf=false', '--feature-gates=LBCapacityReservation=false', '--aws-max-retries=1'];
const TIMEOUT_MS = 15 * 60_000;

async function askElb(moto: Moto, Action: string, input: Record<string, string> = {}): Promise<string> {
  const headers = {
    authorization: `AWS4-HMAC-SHA256 Credential=lab/20200101/${REGION}/elasticloadbalancing/aws4_request, SignedHeaders=host, Signature=0`,
    'content-type': 'application/x-www-form-urlencoded',
  };
  const query = new URLSearchParams({ Action, Version: '2015-12-01', ...input });
  const { status, body } = await moto.send({ method: 'POST', url: '/', headers, body: Buffer.from(String(query)) });
  if (status >= 400) throw new Error(`${Action}: ${body}`);
  return String(body);
}

function elementsOf(xml: string, name: string): string[] {
  return Array.from(xml.matchAll(new RegExp(`<${name}>(.*?)</${name}>`, 'gs')), ([, text]) => text);
}

function attributesIn(xml: string): Record<string, string> {
  return Object.fromEntries(
    elementsOf(xml, 'member').map((member) => [elementsOf(member, 'Key')[0], elementsOf(member, 'Value')[0] ?? '']),
  );
}

async function deployedTo(moto: Moto): Promise<Deployed> {
  const [arn] = elementsOf(await askElb(moto, 'DescribeLoadBalancers'), 'LoadBalancerArn');
  const { WebACL } = await moto.call('wafv2', 'GetWebACLForResource', { ResourceArn: arn });
  const attributes = attributesIn(await askElb(moto, 'DescribeLoadBalancerAttributes', { LoadBalancerArn: arn }));
  const targetAttributes: Record<string, string>[] = [];
  for (const TargetGroupArn of elementsOf(await askElb(moto, 'DescribeTargetGroups'), 'TargetGroupArn')) {
    targetAttributes.push(attributesIn(await askElb(moto, 'DescribeTargetGroupAttributes', { TargetGroupArn })));
  }
  return { arn, webAclArn: WebACL?.ARN, attributes, targetAttributes };
}

async function applyWithBackend(cluster: Cluster, ingress: Manifest, tag: string): Promise<void> {
  const { namespace, annotations } = ingress.metadata;
  const { name, port } = ingress.spec.rules[0].http.paths[0].backend.service;
  await cluster.api.apply(ref('v1', 'Namespace', namespace!));
  await cluster.api.apply({ ...ref('v1', 'Service', name, namespace), spec: { ports: [{ port: port.number }] } });
  const tagged = { ...annotations, 'alb.ingress.kubernetes.io/tags': `change=${tag}` };
  await cluster.api.apply({ ...ingress, metadata: { ...ingress.metadata, annotations: tagged } });
}

/** Members must agree on a tag, so a model that has it was built from the whole change. */
async function untilDeployed(log: AsyncIterator<string>, tag: string): Promise<void> {
  let isBuilt = false;
  let failures = 0;
  for (let line = await log.next(); !line.done; line = await log.next()) {
    const { msg, model, error, controller } = line.value.startsWith('{') ? JSON.parse(line.value) : ({} as Manifest);
    if (msg === 'successfully built model') isBuilt = model.includes(tag);
    if (msg === 'successfully deployed model' && isBuilt) return;
    if (msg === 'Reconciler error' && controller === 'ingress') failures += 1;
    if (failures > 10) throw new Error(`the controller keeps failing: ${error}`);
  }
  throw new Error('the controller has exited');
}

serve<{ crdFile?: string; ingresses?: Manifest[] }>(async () => {
  execFileSync('ip', ['link', 'set', 'lo', 'up']);
  const cluster = await new Cluster().start();
  const moto = new Moto();
  await moto.start();
  const account = { ...(await createNetwork(moto)), url: moto.url };
  let log: AsyncIterator<string>;
  let changes = 0;

  return async ({ crdFile, ingresses = [] }) => {
    if (crdFile) {
      await cluster.applyCrds(parseManifests(fs.readFileSync(crdFile, 'utf8')));
      for (const manifest of CLASSES) await cluster.api.create(manifest);
      log = createInterface(startController(cluster, account, { flags: FLAGS, timeout: TIMEOUT_MS }).stderr)[Symbol.asyncIterator]();
      return createWebAcl(moto, 'main');
    }
    changes += 1;
    const tag = `change-${changes}-of-the-lab`;
    for (const ingress of ingresses) await applyWithBackend(cluster, ingress, tag);
    await untilDeployed(log, tag);
    return deployedTo(moto);
  };
});
