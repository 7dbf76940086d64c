import {
  AttachVolumeCommand,
  CreateTagsCommand,
  DeleteVolumeCommand,
  DetachVolumeCommand,
  RunInstancesCommand,
  StartInstancesCommand,
  StopInstancesCommand,
} from '@aws-sdk/client-ec2';
import { RemovalPolicy, Size, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as kms from 'aws-cdk-lib/aws-kms';
import { DataVolumeOptions, SingleAppliance, SingleApplianceProps } from '../../../src/appliance';
import { ATTACHMENT_TYPE, BOOT_TAG, HANDOVER_TAG, READINESS_TYPE } from '../../../src/appliance/handover/contract';
import { describeLive } from '../../lab';
import { ACCOUNT, AWS, instanceIn, LabStack, REGION, roleMay, SlowEc2, terminate, useAws, volumeIn } from '../../lab/aws';

interface Variant extends Partial<Omit<SingleApplianceProps, 'dataVolume'>> {
  readonly image?: number;
  readonly volume?: Partial<DataVolumeOptions> | false;
  /** Another zone means another volume. */
  readonly zone?: string;
  readonly keyArn?: string;
}

const appliance =
  ({ image = 1, volume = {}, zone = 'a', keyArn, ...props }: Variant = {}, id = 'Box') =>
  (stack: Stack) =>
    void new SingleAppliance(stack, id, {
      vpc: ec2.Vpc.fromVpcAttributes(stack, `${id}Vpc`, {
        vpcId: 'vpc-1',
        availabilityZones: [REGION + zone],
        privateSubnetIds: [`subnet-${zone}`],
        privateSubnetRouteTableIds: ['rtb-1'],
      }),
      instanceType: new ec2.InstanceType('m7i.large'),
      machineImage: ec2.MachineImage.genericLinux({ [REGION]: `ami-${String(image).padStart(17, '0')}` }),
      ...(volume && {
        dataVolume: { size: Size.gibibytes(1), encryptionKey: keyArn ? kms.Key.fromKeyArn(stack, 'Key', keyArn) : undefined, ...volume },
      }),
      ...props,
    });

const NEXT = appliance({ image: 2 });
const FAIL = { failAtEnd: true };
/** A rollback that itself fails is reported with another beginning. */
const ROLLED_BACK = /^another resource failed$/;
const failedUpdate = (reason: string) => new RegExp(`^Update of \\w+ failed: .*${reason}`);

describeLive('the handover of a SingleAppliance', AWS, () => {
  const aws = useAws();
  const slow = new SlowEc2(aws);
  const { moto } = aws;
  let stack: LabStack;
  /** What the agents of instances yet to be made will do. */
  let agent: (id: string) => Promise<unknown>;
  /** By the order in which they were made. */
  let instances: string[], volumes: string[];

  const report = (Value: string) => (id: string) =>
    moto.ec2.send(new CreateTagsCommand({ Resources: [id], Tags: [{ Key: BOOT_TAG, Value }] }));
  const stop = (id: string) => moto.ec2.send(new StopInstancesCommand({ InstanceIds: [id] }));
  const wake = async (id: string) => {
    await moto.ec2.send(new StartInstancesCommand({ InstanceIds: [id] }));
    slow.pass(id, 'pending');
  };
  const detach = async (VolumeId: string) => {
    const [{ InstanceId, Device }] = (await volumeIn(moto, VolumeId))!.Attachments!;
    await moto.ec2.send(new DetachVolumeCommand({ VolumeId, InstanceId, Device }));
  };
  const deleteVolume = (VolumeId: string) => detach(VolumeId).then(() => moto.ec2.send(new DeleteVolumeCommand({ VolumeId })));

  async function giveToStranger(VolumeId: string): Promise<void> {
    const launch = { ImageId: 'ami-12c6146b', MinCount: 1, MaxCount: 1, Placement: { AvailabilityZone: `${REGION}a` } };
    const [{ InstanceId, Tags }] = (await moto.ec2.send(new RunInstancesCommand(launch))).Instances!;
    const copied = (await instanceIn(moto, instances[0]))!.Tags!.filter(({ Key }) => !Key!.startsWith('aws:'));
    await moto.ec2.send(new CreateTagsCommand({ Resources: [InstanceId!], Tags: [...(Tags ?? []), ...copied] }));
    await detach(VolumeId);
    await moto.ec2.send(new AttachVolumeCommand({ VolumeId, InstanceId, Device: '/dev/sdf' }));
    instances.push(InstanceId!);
  }

  /** Instances become A, B, C, and volumes V, W. */
  const short = (text: string) => text.replace(/\b(i|vol)-\w+/g, (id) => 'ABC'[instances.indexOf(id)] ?? 'VW'[volumes.indexOf(id)] ?? id);
  /** What the handler has changed since this was last asked. */
  const changes = () => slow.changes.splice(0).map(short);

  /** Each instance that is not terminated, with any tag that would show as drift, and where each volume is. */
  async function world(): Promise<Record<string, string>> {
    const entries: string[][] = [];
    for (const id of instances) {
      const { State, Tags = [] } = (await instanceIn(moto, id))!;
      const drift = Tags.map(({ Key }) => Key).filter((key) => key === BOOT_TAG || key === HANDOVER_TAG);
      if (State!.Name !== 'terminated') entries.push([id, [State!.Name, ...drift].join(' ')]);
    }
    for (const id of volumes) {
      const volume = await volumeIn(moto, id);
      const [held] = volume?.Attachments ?? [];
      if (volume) entries.push([id, held ? `${held.InstanceId} ${held.Device}` : 'free']);
    }
    return Object.fromEntries(entries.map((entry) => entry.map(short)));
  }

  const ON_A = { A: 'running', V: 'A /dev/sdf' };
  const ON_B = { B: 'running', V: 'B /dev/sdf' };
  const TO_B = ['stop A', 'detach V from stopped A', 'attach V to running B'];
  const BACK_TO_A = ['stop B', 'detach V from stopped B', 'attach V to stopped A'];

  const lastRequest = (type: string) => stack.exchanges.filter(({ request }) => request.ResourceType === type).at(-1)!.request;
  const reversed = (request: Record<string, any>) => ({
    ...request,
    ResourceProperties: request.OldResourceProperties,
    OldResourceProperties: request.ResourceProperties,
  });
  /** Does something just before or after the next call of an action. */
  const before = (action: string, deed: () => Promise<unknown>) => aws.inject(action, (_, proceed) => deed().then(proceed), 1);
  const after = (action: string, deed: () => Promise<unknown>) =>
    aws.inject(action, (_, proceed) => proceed().then((reply) => deed().then(() => reply)), 1);

  beforeAll(() => {
    for (const [type, made] of [
      ['AWS::EC2::Instance', () => instances],
      ['AWS::EC2::Volume', () => volumes],
    ] as const) {
      const provider = aws.providers[type];
      aws.providers[type] = {
        ...provider,
        async create(...args) {
          const identity = await provider.create(...args);
          made().push(identity.id);
          return identity;
        },
      };
    }

    // An instance acts once, and only after the readiness has looked at it in vain.
    const ask = aws.askCustomResource.bind(aws);
    const booted = new Set<string>();
    aws.askCustomResource = (request) => {
      const id = request.ResourceProperties.InstanceId;
      if (request.ResourceType === READINESS_TYPE && request.RequestType !== 'Delete' && !booted.has(id)) {
        booted.add(id);
        slow.pass(id, 'running', 2, () => agent(id));
      }
      return ask(request);
    };
  });

  beforeEach(() => {
    [instances, volumes, slow.changes] = [[], [], []];
    agent = report('ready');
    aws.environment = { RETRY_SECONDS: '0', POLL_SECONDS: '0' };
    stack = aws.stack();
  });

  afterEach(() => {
    expect(aws.refused()).toEqual([]);
    expect(aws.stacks.flatMap(({ abandoned }) => abandoned)).toEqual([]);
  });

  describe('a first deploy', () => {
    test('attaches the volume, waits for the boot and removes its tag', async () => {
      await stack.deploy(appliance());
      expect(changes()).toEqual(['attach V to running A']);
      expect(await world()).toEqual(ON_A);
    });

    test('whose boot fails says why and where to look, and leaves nothing', async () => {
      agent = report('could not start buildkitd.service');
      const { message } = await stack.deploy(appliance()).catch((error) => error);
      expect(short(message)).toMatch(/^Create .*: A could not start buildkitd.service; .* aws ec2 get-console-output --instance-id A/);
      expect(await world()).toEqual({});
    });

    test('fails if the volume never stays attached', async () => {
      aws.inject('ec2:AttachVolume', () => ({ status: 200, body: '<AttachVolumeResponse></AttachVolumeResponse>' }));
      await expect(stack.deploy(appliance())).rejects.toThrow(/does not stay attached .* key is enabled/);
    });

    test('waits for an instance that EC2 does not list yet', async () => {
      aws.inject('ec2:DescribeInstances', 'InvalidInstanceID.NotFound', 2);
      await stack.deploy(appliance());
      expect(await world()).toEqual(ON_A);
    });

    test('can be followed by one that adds a volume', async () => {
      await stack.deploy(appliance({ volume: false }));
      await expect(stack.deploy(appliance(), FAIL)).rejects.toThrow(ROLLED_BACK);
      expect(await world()).toEqual({ A: 'running' });
      await stack.deploy(appliance());
      expect(await world()).toEqual({ C: 'running', W: 'C /dev/sdf' });
    });
  });

  describe('where a rollback adds a version to the launch template', () => {
    const type = 'AWS::EC2::LaunchTemplate';
    const usual = aws.providers[type];
    beforeAll(() => {
      // Changed in place, the number outlasts the rollback.
      aws.providers[type] = {
        ...usual,
        update: async (resource, ...rest) => Object.assign(resource.attributes, await usual.update!(resource, ...rest)),
      };
    });
    afterAll(() => void (aws.providers[type] = usual));

    test.each([
      ['hands the volume to a third instance', false, { C: 'running', V: 'C /dev/sdf' }],
      ['keeps the instance of an immutable launch template', true, ON_A],
    ])('a deploy of the old program %s', async (_, immutableLaunchTemplate, expected) => {
      await stack.deploy(appliance({ immutableLaunchTemplate }));
      await expect(stack.deploy(appliance({ immutableLaunchTemplate, image: 2 }), FAIL)).rejects.toThrow(ROLLED_BACK);
      expect(await world()).toEqual(ON_A);
      await stack.deploy(appliance({ immutableLaunchTemplate }));
      expect(await world()).toEqual(expected);
      expect(stack.ofType(type)).toHaveLength(1);
    });
  });

  describe('once deployed', () => {
    beforeEach(async () => {
      await stack.deploy(appliance());
      changes();
    });

    describe('an update', () => {
      test('gives the volume to the replacement, after a clean stop', async () => {
        await stack.deploy(NEXT);
        expect(changes()).toEqual(TO_B);
        expect(await world()).toEqual(ON_B);
      });

      test('changes nothing about an instance that was stopped from outside', async () => {
        await stop(instances[0]);
        aws.calls = [];
        await stack.deploy(appliance({ volume: { size: Size.gibibytes(2) } }));
        expect(aws.calls).toEqual([]);
        expect(await world()).toEqual({ ...ON_A, A: 'stopped' });
      });

      test.each([ATTACHMENT_TYPE, READINESS_TYPE])('of another property of %s neither waits nor starts anything', async (type) => {
        await stop(instances[0]);
        const template = structuredClone(aws.templates[0]);
        Object.values(template.Resources!).find(({ Type }) => Type === type)!.Properties.ServiceTimeout = '1300';
        await stack.deploy(template);
        expect(lastRequest(type).RequestType).toBe('Update');
        expect(await world()).toEqual({ ...ON_A, A: 'stopped' });
      });

      test.each([
        ['stopping', stop, TO_B.slice(1)],
        ['pending', wake, TO_B],
      ])('waits for an old instance that is %s', async (state, cause, expected) => {
        await cause(instances[0]);
        slow.pass(instances[0], state, 8);
        await stack.deploy(NEXT);
        expect(changes()).toEqual(expected);
      });

      test('stops the old instance again if somebody starts it', async () => {
        after('ec2:StopInstances', async () => slow.pass(instances[0], 'stopping', 1, () => wake(instances[0])));
        await stack.deploy(NEXT);
        expect(changes()).toEqual(['stop A', ...TO_B]);
      });

      test('leaves a terminating instance to let go by itself', async () => {
        slow.pass(instances[0], 'shutting-down', 4, () => terminate(moto, instances[0]));
        await stack.deploy(NEXT);
        expect(changes()).toEqual(['attach V to running B']);
      });

      test('gets past throttling, a new policy, and states that changed after they were read', async () => {
        aws.environment.RETRY_SECONDS = '60';
        aws.inject('ec2:CreateTags', 'deny', 1);
        aws.inject('ec2:DescribeVolumes', 'throttle', 1);
        aws.inject('ec2:StopInstances', 'IncorrectInstanceState', 1);
        aws.inject('ec2:DetachVolume', 'IncorrectState', 1);
        aws.inject('ec2:AttachVolume', 'VolumeInUse', 6);
        await stack.deploy(NEXT);
        expect(changes()).toEqual(TO_B);
      });

      test('removes the volume from the stack, but keeps it', async () => {
        await stack.deploy(appliance({ volume: false }));
        expect(changes()).toEqual(['stop A', 'detach V from stopped A']);
        expect(await world()).toEqual({ B: 'running', V: 'free' });
      });
    });

    describe.each<[string, Variant, object]>([
      ['another role tag', { roleTagKey: 'job', roleTagValue: 'builder' }, ON_B],
      ['another device name', { volume: { deviceName: '/dev/sdg' } }, { A: 'running', V: 'A /dev/sdg' }],
      ['another volume', { zone: 'b' }, { B: 'running', V: 'free', W: 'B /dev/sdf' }],
    ])('%s', (_, variant, expected) => {
      test('is deployed', async () => {
        await stack.deploy(appliance(variant));
        expect(await world()).toEqual(expected);
        expect(changes()).toContain('detach V from stopped A');
      });

      test('is rolled back', async () => {
        await expect(stack.deploy(appliance(variant), FAIL)).rejects.toThrow(ROLLED_BACK);
        expect(await world()).toEqual(ON_A);
      });

      test('is rolled back from half way', async () => {
        aws.inject('ec2:AttachVolume', 'Blocked', 1);
        await expect(stack.deploy(appliance(variant))).rejects.toThrow(failedUpdate('could not attach'));
        expect(await world()).toEqual(ON_A);
      });
    });

    describe('a rollback', () => {
      test('hands the volume back and starts the old instance, and the next deploy works', async () => {
        await expect(stack.deploy(NEXT, FAIL)).rejects.toThrow(ROLLED_BACK);
        expect(changes()).toEqual([...TO_B, ...BACK_TO_A, 'start A']);
        expect(await world()).toEqual(ON_A);
        await stack.deploy(NEXT);
        expect(await world()).toEqual({ C: 'running', V: 'C /dev/sdf' });
      });

      test('leaves stopped an instance that was stopped', async () => {
        await stop(instances[0]);
        await expect(stack.deploy(NEXT, FAIL)).rejects.toThrow(ROLLED_BACK);
        expect(changes()).toEqual([...TO_B.slice(1), ...BACK_TO_A]);
        expect(await world()).toEqual({ ...ON_A, A: 'stopped' });
      });

      test.each<[string, (id: string) => Promise<unknown>]>([
        ['could not pass ready/port', report('could not pass ready/port')],
        ['was stopped before it was ready', stop],
        ['was terminated before it was ready', (id) => terminate(moto, id)],
      ])('follows a new instance that %s', async (reason, deed) => {
        agent = deed;
        await expect(stack.deploy(NEXT)).rejects.toThrow(failedUpdate(`${reason}; .*get-console-output`));
        expect(await world()).toEqual(ON_A);
      });

      test('boots again an old instance that was started without its volume', async () => {
        agent = (id) => wake(instances[0]).then(() => report('ready')(id));
        await expect(stack.deploy(NEXT, FAIL)).rejects.toThrow(ROLLED_BACK);
        expect(changes().slice(-3)).toEqual(['stop A', 'attach V to stopped A', 'start A']);
      });

      test.each([
        ['ec2:CreateTags', []],
        ['ec2:StopInstances', []],
        ['ec2:DetachVolume', ['stop A', 'start A']],
        ['ec2:AttachVolume', ['stop A', 'detach V from stopped A', 'attach V to stopped A', 'start A']],
      ])('undoes an update that failed at %s', async (action, expected) => {
        aws.inject(action, 'Blocked', 1);
        await expect(stack.deploy(NEXT)).rejects.toThrow(failedUpdate('Blocked'));
        expect(changes()).toEqual(expected);
        expect(await world()).toEqual(ON_A);
      });

      test('gets past an old instance that is gone', async () => {
        await terminate(moto, instances[0]);
        await expect(stack.deploy(NEXT, FAIL)).rejects.toThrow(ROLLED_BACK);
        expect(await world()).toEqual({ V: 'free' });
      });

      test('gets past the vanished volume that failed the update', async () => {
        await deleteVolume(volumes[0]);
        await expect(stack.deploy(NEXT)).rejects.toThrow(failedUpdate('no longer exists; deploy without'));
        expect(await world()).toEqual({ A: 'running' });
      });

      test('gets past the stranger that failed the update, who is not touched despite its role tag', async () => {
        await giveToStranger(volumes[0]);
        await expect(stack.deploy(NEXT)).rejects.toThrow(failedUpdate(`${instances[1]}, which is not this appliance's; unmount`));
        expect(changes()).toEqual([]);
        expect(await world()).toEqual({ A: 'running', ...ON_B });
      });

      test('fails if the old instance does not start, and can be continued', async () => {
        const recover = aws.inject('ec2:StartInstances', () => ({
          status: 200,
          body: '<StartInstancesResponse></StartInstancesResponse>',
        }));
        await expect(stack.deploy(NEXT, FAIL)).rejects.toThrow(/^UPDATE_ROLLBACK_FAILED: .* does not start .* key is enabled/);
        recover();
        expect((await aws.askCustomResource(lastRequest(ATTACHMENT_TYPE))).Status).toBe('SUCCESS');
        expect(await world()).toEqual({ ...ON_A, B: 'stopped' });
      });

      test('by an Update of a readiness that had succeeded does not wait for the old instance', async () => {
        let answer: Record<string, any> = {};
        before('ec2:DeleteTags', async () => {
          const { request } = stack.exchanges.find((exchange) => exchange.request.ResourceType === READINESS_TYPE)!;
          answer = await aws.askCustomResource({ ...request, RequestType: 'Update', PhysicalResourceId: instances[1] });
        });
        await stack.deploy(NEXT);
        expect(answer).toMatchObject({ Status: 'SUCCESS', PhysicalResourceId: instances[0] });
      });
    });

    describe('events out of the ordinary', () => {
      /** The Update that moves the volume to a second instance, which exists but has not been sent it. */
      async function pendingUpdate(): Promise<Record<string, any>> {
        const [{ properties, id }] = stack.ofType('AWS::EC2::Instance');
        const stackTags = (await instanceIn(moto, id))!.Tags!.filter(({ Key }) => Key!.startsWith('aws:'));
        await aws.providers['AWS::EC2::Instance'].create(properties, '', moto, stackTags as never);
        const created = lastRequest(ATTACHMENT_TYPE);
        return {
          ...created,
          RequestType: 'Update',
          PhysicalResourceId: 'attachment',
          OldResourceProperties: created.ResourceProperties,
          ResourceProperties: { ...created.ResourceProperties, InstanceId: instances[1] },
        };
      }
      const send = async (request: Record<string, any>) => (await aws.askCustomResource(request)).Reason ?? 'done';

      test('each may come twice, and the first run state is the one that counts', async () => {
        expect(await send(lastRequest(ATTACHMENT_TYPE))).toBe('done');
        const update = await pendingUpdate();
        aws.inject('ec2:DetachVolume', 'Blocked', 1);
        expect(await send(update)).toContain('Blocked');
        for (const request of [update, update, reversed(update), reversed(update)]) expect(await send(request)).toBe('done');
        expect(changes()).toEqual([...TO_B, ...BACK_TO_A, 'start A']);
        expect(await world()).toEqual({ ...ON_A, B: 'stopped' });
      });

      test('a cancelled update that still runs gives way to its rollback', async () => {
        const update = await pendingUpdate();
        after('ec2:StopInstances', () => send(reversed(update)));
        expect(await send(update)).toContain('a later event has taken over');
        expect(changes()).toEqual(['stop A', 'start A']);
        expect(await world()).toEqual({ ...ON_A, B: 'running' });
      });

      describe('when time runs out', () => {
        // With no more than its spare time, the handler gives up at its first wait.
        beforeEach(() => void (aws.timeoutSeconds = 25));

        test('an instance that does not stop keeps its volume, and the reason gives the way out', async () => {
          slow.pass(instances[0], 'stopping', Infinity);
          expect(short(await send({ ...lastRequest(ATTACHMENT_TYPE), RequestType: 'Delete', PhysicalResourceId: 'attachment' }))).toBe(
            'gave up waiting for A to stop; if it is stuck, use: aws ec2 stop-instances --force --instance-ids A',
          );
          expect(changes()).toEqual([]);
        });

        test('a silent instance is named, with where to look', async () => {
          expect(short(await send(lastRequest(READINESS_TYPE)))).toMatch(/^gave up waiting for A to report its boot.*get-console-output/);
        });
      });
    });

    describe('a delete', () => {
      test('detaches after a clean stop, and keeps the volume', async () => {
        await stack.destroy();
        expect(changes()).toEqual(['stop A', 'detach V from stopped A']);
        expect(await world()).toEqual({ V: 'free' });
      });

      test('frees the volume in time for a policy that deletes it', async () => {
        await stack.deploy(appliance({ volume: { removalPolicy: RemovalPolicy.DESTROY } }));
        await stack.destroy();
        expect(await world()).toEqual({});
      });

      test.each<[string, () => Promise<unknown>, object]>([
        ['the instance is gone', () => terminate(moto, instances[0]), { V: 'free' }],
        ['the volume is gone', () => deleteVolume(volumes[0]), {}],
        ['a stranger has the volume', () => giveToStranger(volumes[0]), ON_B],
      ])('touches nothing if %s', async (_, prepare, expected) => {
        await prepare();
        await stack.destroy();
        expect(changes()).toEqual([]);
        expect(await world()).toEqual(expected);
      });
    });
  });

  test("the function uses every action of its policies, which reach no other appliance's instance and no other tag", async () => {
    const keyArn = (await moto.call('kms', 'CreateKey')).KeyMetadata.Arn;
    const both = (image: number) => (scope: Stack) => {
      appliance({ image, keyArn })(scope);
      appliance({ volume: false }, 'Other')(scope);
    };
    await stack.deploy(both(1));
    await expect(stack.deploy(both(2), FAIL)).rejects.toThrow(ROLLED_BACK);
    expect(aws.unusedActions()).toEqual([]);

    const role = stack.ofType('AWS::IAM::Role').find(({ logicalId }) => logicalId.startsWith('BoxHandover'))!.attributes.Arn;
    const [own, other] = ['Box', 'Other'].map((id) => stack.ofType('AWS::EC2::Instance').find((one) => one.logicalId.startsWith(id))!.id);
    const may = async (action: string, id: string, context: object = {}) => {
      const tags = (await instanceIn(moto, id))!.Tags!.map(({ Key, Value }) => [`ec2:ResourceTag/${Key}`, [Value]]);
      const resource = `arn:aws:ec2:${REGION}:${ACCOUNT}:instance/${id}`;
      return roleMay(aws.resources, role, { action, resource, context: { ...Object.fromEntries(tags), ...context } });
    };
    const otherStack = { 'ec2:ResourceTag/aws:cloudformation:stack-id': ['another'] };
    const stops = [may('ec2:StopInstances', own), may('ec2:StopInstances', other), may('ec2:StopInstances', own, otherStack)];
    expect(await Promise.all(stops)).toEqual([true, false, false]);
    const untags = [[BOOT_TAG], [], [HANDOVER_TAG, 'Name']].map((keys) => may('ec2:DeleteTags', own, { 'aws:TagKeys': keys }));
    expect(await Promise.all(untags)).toEqual([true, false, false]);
    expect(await may('ec2:CreateTags', own, { 'aws:TagKeys': [BOOT_TAG] })).toBe(false);
  });
});
