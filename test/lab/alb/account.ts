// An account in moto that has everything which a seeded group names.
import { once } from 'events';
import * as http from 'http';
import { AddressInfo } from 'net';
import { buffer } from 'stream/consumers';
import { CreateSecurityGroupCommand, CreateSubnetCommand, CreateVpcCommand, ResourceType } from '@aws-sdk/client-ec2';
import { Reply } from '../aws/loopback';
import { Moto, REGION } from '../aws/moto';

export interface Account {
  readonly url: string;
  readonly vpcId: string;
  readonly backendGroupId: string;
}

const ROLE_TAGS = ['kubernetes.io/role/elb', 'kubernetes.io/role/internal-elb'].map((Key) => ({ Key, Value: '1' }));

/** moto makes up the ids, so groups go by names. */
function named(type: ResourceType, name: string, otherTags: typeof ROLE_TAGS = []) {
  return [{ ResourceType: type, Tags: [{ Key: 'Name', Value: name }, ...otherTags] }];
}

export async function createNetwork({ ec2 }: Moto): Promise<Omit<Account, 'url'>> {
  const { Vpc } = await ec2.send(new CreateVpcCommand({ CidrBlock: '10.0.0.0/16' }));
  const VpcId = Vpc!.VpcId!;
  for (const [index, zone] of ['a', 'b', 'c'].entries()) {
    const TagSpecifications = named('subnet', `edge-${zone}`, ROLE_TAGS);
    await ec2.send(new CreateSubnetCommand({ VpcId, CidrBlock: `10.0.${index}.0/24`, AvailabilityZone: REGION + zone, TagSpecifications }));
  }
  const createGroup = (name: string) =>
    ec2.send(
      new CreateSecurityGroupCommand({ VpcId, GroupName: name, Description: name, TagSpecifications: named('security-group', name) }),
    );
  await createGroup('one');
  await createGroup('two');
  const { GroupId } = await createGroup('backend');
  return { vpcId: VpcId, backendGroupId: GroupId! };
}

/** Returns its ARN. */
export async function createWebAcl(moto: Moto, Name: string): Promise<string> {
  const VisibilityConfig = { SampledRequestsEnabled: false, CloudWatchMetricsEnabled: false, MetricName: Name };
  const { Summary } = await moto.call('wafv2', 'CreateWebACL', { Name, Scope: 'REGIONAL', DefaultAction: { Allow: {} }, VisibilityConfig });
  return Summary.ARN;
}

/**
 * Passes reads on to moto, each once, and leaves writes unanswered. So a group whose model is built waits for ever to be deployed,
 * which keeps the account the same for every group.
 */
async function serveReads(moto: Moto): Promise<string> {
  const replies = new Map<string, Promise<Reply>>();
  const server = http.createServer(async (request, response) => {
    const body = await buffer(request).catch(() => Buffer.alloc(0));
    const action = request.headers['x-amz-target'] ?? new URLSearchParams(String(body)).get('Action');
    if (!/(^|\.)(Describe|List|Get)/.test(String(action))) return;

    const key = `${action} ${body}`;
    if (!replies.has(key)) replies.set(key, moto.send({ method: 'POST', url: '/', headers: request.headers, body }));
    const reply = await replies.get(key)!;
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function startAccount(): Promise<Account> {
  const moto = new Moto();
  await moto.start();
  for (const name of ['one', 'two']) await createWebAcl(moto, name);
  return { ...(await createNetwork(moto)), url: await serveReads(moto) };
}
