import {
  CreateSubnetCommand,
  CreateTagsCommand,
  CreateVpcCommand,
  DeleteSubnetCommand,
  DescribeSubnetsCommand,
  EC2Client,
} from '@aws-sdk/client-ec2';
import { CfnParameter, Stack } from 'aws-cdk-lib';
import { EksSubnetTagger, EksSubnetTaggerProps, SubnetOwnership } from '../../src/aws';
import { describeLive } from '../lab';
import { ACCOUNT, AWS, LabStack, REGION, roleMay, useAws } from '../lab/aws';

const ELB = { 'kubernetes.io/role/elb': '1' };
const INTERNAL = { 'kubernetes.io/role/internal-elb': '1' };
const BLUE = { 'kubernetes.io/cluster/blue': 'shared' };
const GREEN = { 'kubernetes.io/cluster/green': 'shared' };
const PUBLIC = { ...ELB, ...BLUE, claims: 1 };
const PRIVATE = { ...INTERNAL, ...BLUE, claims: 1 };
const ABSENT = 'subnet-0000000000000dead';
const BLOCKED = { status: 400, body: '<Response><Errors><Error><Code>Blocked</Code></Error></Errors></Response>' };

describeLive('EksSubnetTagger', AWS, () => {
  const aws = useAws();
  let ec2: EC2Client;
  let a: string, b: string, c: string;

  beforeEach(async () => {
    ec2 = new EC2Client(aws.moto.config);
    const { Vpc } = await ec2.send(new CreateVpcCommand({ CidrBlock: '10.0.0.0/16' }));
    const create = async (index: number) =>
      (await ec2.send(new CreateSubnetCommand({ VpcId: Vpc!.VpcId, CidrBlock: `10.0.${index}.0/24` }))).Subnet!.SubnetId!;
    // The handler works in the order of the ids.
    [a, b, c] = [await create(1), await create(2), await create(3)].sort();
    aws.environment.RETRY_SECONDS = '0';
  });

  afterEach(() => {
    ec2.destroy();
    expect(aws.refused()).toEqual([]);
    expect(aws.stacks.flatMap((stack) => stack.abandoned)).toEqual([]);
    expect(aws.callsOf('ec2:DeleteTags').filter(({ input }) => !input['Tag.1.Key'])).toEqual([]);
  });

  /** Unless told otherwise, `a` is public and `b` is private. */
  const tagger =
    (props: Partial<EksSubnetTaggerProps> = {}, id = 'Tags') =>
    (stack: Stack) =>
      void new EksSubnetTagger(stack, id, { clusterName: 'blue', publicSubnetIds: [a], privateSubnetIds: [b], ...props });

  const fromParameters = (stack: Stack) =>
    tagger({
      clusterName: new CfnParameter(stack, 'Cluster').valueAsString,
      publicSubnetIds: new CfnParameter(stack, 'Public', { type: 'CommaDelimitedList' }).valueAsList,
      privateSubnetIds: new CfnParameter(stack, 'Private', { type: 'CommaDelimitedList' }).valueAsList,
    })(stack);

  /** A subnet's tags, with its claims as a count. */
  async function tagsOf(id: string) {
    const tags = (await ec2.send(new DescribeSubnetsCommand({ SubnetIds: [id] }))).Subnets![0].Tags ?? [];
    const plain = tags.filter(({ Key }) => !Key!.startsWith('keelson:'));
    const claims = tags.length - plain.length;
    return { ...Object.fromEntries(plain.map(({ Key, Value }) => [Key, Value])), ...(claims > 0 && { claims }) };
  }

  const allTags = () => Promise.all([a, b, c].map(tagsOf));
  const tagByHand = (id: string, tags: object) =>
    ec2.send(new CreateTagsCommand({ Resources: [id], Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value })) }));
  const deleteSubnet = (SubnetId: string) => ec2.send(new DeleteSubnetCommand({ SubnetId }));
  const removedTags = () =>
    aws
      .callsOf('ec2:DeleteTags')
      .flatMap(({ input }) => Object.values(input).map((key) => `${input['ResourceId.1']} ${key}`))
      .filter((removal) => removal.includes(' kubernetes.io/'));
  const refuseTagsOn = (id: string) =>
    aws.inject('ec2:CreateTags', ({ input }, proceed) => (input['ResourceId.1'] === id ? BLOCKED : proceed()));
  const lastRequestOf = (stack: LabStack, type: string) => stack.exchanges.filter(({ request }) => request.RequestType === type).at(-1)!;

  describe('create and delete', () => {
    test('delete takes the cluster tag, and leaves role tags and all others', async () => {
      await tagByHand(a, { Name: 'edge' });
      const stack = await aws.stack().deploy(tagger());
      expect(await allTags()).toEqual([{ ...PUBLIC, Name: 'edge' }, PRIVATE, {}]);
      await stack.destroy();
      expect(await allTags()).toEqual([{ ...ELB, Name: 'edge' }, INTERNAL, {}]);
    });

    test('when asked, it takes the role tags too, but nothing that was there before', async () => {
      const before = { 'kubernetes.io/role/elb': '', ...BLUE };
      await tagByHand(a, before);
      const stack = await aws.stack().deploy(tagger());
      await stack.deploy(tagger({ removeRoleTagsOnDelete: true }));
      await stack.destroy();
      expect(await allTags()).toEqual([before, {}, {}]);
    });

    test('a contradicting tag stops the deploy before any write', async () => {
      await tagByHand(b, { 'kubernetes.io/cluster/blue': 'owned' });
      await expect(aws.stack().deploy(tagger())).rejects.toThrow(`${b} already has the tag kubernetes.io/cluster/blue=owned`);
      expect(aws.callsOf('ec2:*Tags')).toEqual([]);
    });

    test('a create that fails halfway leaves nothing', async () => {
      refuseTagsOn(b);
      await expect(aws.stack().deploy(tagger())).rejects.toThrow(`could not tag ${b}: Blocked`);
      expect(await allTags()).toEqual([{}, {}, {}]);
    });

    test('an event that arrives twice does no harm', async () => {
      const stack = await aws.stack().deploy(tagger({ removeRoleTagsOnDelete: true }));
      const { request, answer } = lastRequestOf(stack, 'Create');
      expect(await aws.askCustomResource(request)).toEqual(answer);
      // The id is one that CloudFormation makes up when it gets no answer.
      const deletion = { ...request, RequestType: 'Delete', PhysicalResourceId: 'Stack1-Tags-1A2B3C' };
      expect((await aws.askCustomResource(deletion)).Status).toBe('SUCCESS');
      expect(await allTags()).toEqual([{}, {}, {}]);
      await stack.destroy();
    });

    test('the values of tokens are checked at deploy time', async () => {
      const deploy = (parameters: object) =>
        aws.stack().deploy(fromParameters, { parameters: { Cluster: 'blue', Public: a, Private: b, ...parameters } });
      await expect(deploy({ Private: `${a},${b}` })).rejects.toThrow(`${a} is in both`);
      await expect(deploy({ Public: '', Private: ' ' })).rejects.toThrow('there is no subnet to tag');
      await expect(deploy({ Cluster: 'a b', Public: 'subnet-*' })).rejects.toThrow(
        /clusterName "a b" is not .* "subnet-\*" is not a subnet id/,
      );
      expect(aws.callsOf('ec2:*Tags')).toEqual([]);
    });
  });

  describe('update', () => {
    test('only the difference is removed', async () => {
      const stack = await aws.stack().deploy(tagger());
      await stack.deploy(tagger({ privateSubnetIds: [c] }));
      expect(await allTags()).toEqual([PUBLIC, {}, PRIVATE]);
      expect(removedTags()).toEqual([`${b} kubernetes.io/cluster/blue`, `${b} kubernetes.io/role/internal-elb`]);
    });

    test('subnets swap roles', async () => {
      const stack = await aws.stack().deploy(tagger());
      await stack.deploy(tagger({ publicSubnetIds: [b], privateSubnetIds: [a] }));
      expect(await allTags()).toEqual([PRIVATE, PUBLIC, {}]);
    });

    test('a cluster name that is a token changes, along with a token list', async () => {
      const stack = await aws.stack().deploy(fromParameters, { parameters: { Cluster: 'blue', Public: `${a},${b}`, Private: '' } });
      await stack.deploy(fromParameters, { parameters: { Cluster: 'green', Public: `${a}, ${c}`, Private: '' } });
      expect(await allTags()).toEqual([{ ...ELB, ...GREEN, claims: 1 }, {}, { ...ELB, ...GREEN, claims: 1 }]);
    });

    test('ownership changes in place', async () => {
      const stack = await aws.stack().deploy(tagger());
      await stack.deploy(tagger({ ownership: SubnetOwnership.OWNED }));
      expect(await tagsOf(a)).toEqual({ ...PUBLIC, 'kubernetes.io/cluster/blue': 'owned' });
      expect(removedTags()).toEqual([]);
    });
  });

  describe('several taggers', () => {
    const thorough = { removeRoleTagsOnDelete: true };

    test('a rename never removes a tag, and the new tagger inherits them', async () => {
      const stack = await aws.stack().deploy(tagger(thorough));
      await stack.deploy(tagger(thorough, 'Renamed'));
      expect(await allTags()).toEqual([PUBLIC, PRIVATE, {}]);
      expect(removedTags()).toEqual([]);
      await stack.destroy();
      expect(await allTags()).toEqual([{}, {}, {}]);
    });

    test.each(['older', 'newer'])('with the same tagger in two stacks, the %s one may go', async (which) => {
      const stacks = { older: await aws.stack().deploy(tagger(thorough)), newer: await aws.stack().deploy(tagger(thorough)) };
      await stacks[which as keyof typeof stacks].destroy();
      expect(await allTags()).toEqual([PUBLIC, PRIVATE, {}]);
      expect(removedTags()).toEqual([]);
    });

    test('one cluster leaves a subnet that another still uses', async () => {
      const blue = await aws.stack().deploy(tagger(thorough));
      await aws.stack().deploy(tagger({ clusterName: 'green', privateSubnetIds: [] }));
      await blue.destroy();
      expect(await allTags()).toEqual([{ ...ELB, ...GREEN, claims: 1 }, {}, {}]);
    });

    test("a tagger that arrives between another's read and its removal keeps its tags", async () => {
      const leaving = await aws.stack().deploy(tagger(thorough));
      aws.inject('ec2:DeleteTags', (_, proceed) => aws.stack().deploy(tagger()).then(proceed), 1);
      await leaving.destroy();
      expect(await allTags()).toEqual([PUBLIC, PRIVATE, {}]);
    });

    test('two that leave at once do not each leave the tags to the other', async () => {
      const [one, other] = [await aws.stack().deploy(tagger(thorough)), await aws.stack().deploy(tagger(thorough))];
      aws.inject('ec2:DeleteTags', (_, proceed) => other.destroy().then(proceed), 1);
      await one.destroy();
      expect(await allTags()).toEqual([{}, {}, {}]);
    });
  });

  describe('rollback', () => {
    test.each<[string, () => (stack: Stack) => void]>([
      ['other subnets and roles', () => tagger({ publicSubnetIds: [b], privateSubnetIds: [c] })],
      ['another cluster', () => tagger({ clusterName: 'green' })],
      ['another ownership', () => tagger({ ownership: SubnetOwnership.OWNED })],
      ['a rename', () => tagger({}, 'Renamed')],
    ])('of %s restores the tags', async (_, change) => {
      const stack = await aws.stack().deploy(tagger());
      await expect(stack.deploy(change(), { failAtEnd: true })).rejects.toThrow(/^another resource failed/);
      expect(await allTags()).toEqual([PUBLIC, PRIVATE, {}]);
    });

    test('of an update that fails halfway restores the tags', async () => {
      const stack = await aws.stack().deploy(tagger());
      refuseTagsOn(c);
      const change = tagger({ publicSubnetIds: [a, b], privateSubnetIds: [c], ownership: SubnetOwnership.OWNED });
      await expect(stack.deploy(change)).rejects.toThrow(/^Update of \w+ failed: could not tag/);
      expect(await allTags()).toEqual([PUBLIC, PRIVATE, {}]);
    });

    test('does not trip over what stopped the update', async () => {
      await tagByHand(a, BLUE);
      const stack = await aws.stack().deploy(tagger());
      await tagByHand(a, { 'kubernetes.io/cluster/blue': 'owned' });
      await expect(stack.deploy(tagger({ privateSubnetIds: [c] }))).rejects.toThrow(/^Update of \w+ failed: .* already has the tag/);
    });
  });

  describe('a vanished subnet', () => {
    let stack: LabStack;
    beforeEach(async () => {
      stack = await aws.stack().deploy(tagger());
    });

    test('stops neither an update nor a delete', async () => {
      await deleteSubnet(b);
      await stack.deploy(tagger({ privateSubnetIds: [b, c] }));
      expect(await tagsOf(c)).toEqual(PRIVATE);
      await stack.destroy();
      expect([await tagsOf(a), await tagsOf(c)]).toEqual([ELB, INTERNAL]);
    });

    test('does not stop a rollback, while one that never existed fails the update', async () => {
      await deleteSubnet(b);
      await expect(stack.deploy(tagger({ privateSubnetIds: [ABSENT] }))).rejects.toThrow(
        new RegExp(`^Update of \\w+ failed: could not find ${ABSENT};`),
      );
      expect(await tagsOf(a)).toEqual(PUBLIC);
    });

    test('does not stop a return to the old properties before the cleanup', async () => {
      await deleteSubnet(b);
      const { request, answer } = lastRequestOf(stack, 'Create');
      const [old, changed] = [request.ResourceProperties, { ...request.ResourceProperties, PrivateSubnetIds: [c] }];
      const update = (PhysicalResourceId: string, OldResourceProperties: object, ResourceProperties: object) =>
        aws.askCustomResource({ ...request, RequestType: 'Update', PhysicalResourceId, OldResourceProperties, ResourceProperties });
      const forward = await update(answer.PhysicalResourceId, old, changed);
      expect(await update(forward.PhysicalResourceId, changed, old)).toEqual(answer);
    });

    test('may vanish between the read and the removal', async () => {
      aws.inject('ec2:DeleteTags', 'InvalidSubnetID.NotFound', 1);
      await stack.destroy();
      expect(await tagsOf(b)).toEqual(INTERNAL);
    });
  });

  describe('a troubled EC2', () => {
    test('throttling, faults and a policy that is not yet in force are retried', async () => {
      aws.environment.RETRY_SECONDS = '60';
      aws.inject('ec2:DescribeSubnets', 'deny', 1);
      aws.inject('ec2:CreateTags', 'throttle', 2);
      aws.inject('ec2:DeleteTags', 'crash', 1);
      const stack = await aws.stack().deploy(tagger());
      expect(await allTags()).toEqual([PUBLIC, PRIVATE, {}]);
      await stack.destroy();
      expect(await allTags()).toEqual([ELB, INTERNAL, {}]);
    });

    test('throttling without end fails a delete, which can be tried again', async () => {
      const stack = await aws.stack().deploy(tagger());
      const recover = aws.inject('ec2:DeleteTags', 'throttle');
      await expect(stack.destroy()).rejects.toThrow(/could not untag subnet-\w+: RequestLimitExceeded/);
      recover();
      await stack.destroy();
      expect(await allTags()).toEqual([ELB, INTERNAL, {}]);
    });
  });

  test('the function uses every action of its policy, which allows no other tag or resource', async () => {
    const stack = await aws.stack().deploy(tagger());
    const role = stack.ofType('AWS::IAM::Role')[0].attributes.Arn;
    const mayUntag = (keys: string[], resource = `subnet/${a}`, account = ACCOUNT) =>
      roleMay(aws.resources, role, {
        action: 'ec2:DeleteTags',
        resource: `arn:aws:ec2:${REGION}:${account}:${resource}`,
        context: { 'aws:TagKeys': keys },
      });
    const ours = Object.keys(BLUE);
    expect([mayUntag(ours), mayUntag(ours, `subnet/${a}`, '444455556666')]).toEqual([true, true]);
    expect([mayUntag([]), mayUntag([...ours, 'Name']), mayUntag(ours, 'instance/i-12345678')]).toEqual([false, false, false]);

    await stack.destroy();
    expect(aws.unusedActions()).toEqual([]);
  });
});
