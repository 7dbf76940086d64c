import { createHash, randomBytes, randomUUID } from 'crypto';
import { once } from 'events';
import * as net from 'net';
import {
  AttachVolumeCommand,
  CreateSubnetCommand,
  CreateVolumeCommand,
  CreateVpcCommand,
  EC2Client,
  RunInstancesCommand,
  StartInstancesCommand,
  StopInstancesCommand,
  TerminateInstancesCommand,
} from '@aws-sdk/client-ec2';
import { CfnOutput, Duration, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { GroupAppliance, ITaggedInstance, WakeOn, WakeProxyModule, WakeProxyModuleProps, WakeRoute } from '../../../src/appliance';
import { ProxyConfig, Timing } from '../../../src/appliance/wake-proxy/contract';
import { Daemon } from '../../appliance/wake-proxy/daemon';
import { Gate } from '../../appliance/wake-proxy/gate';
import { Peer, peerKeepsAlive, Peers } from '../../appliance/wake-proxy/peers';
import { SINGLE, tagged } from '../../appliance/wake-proxy/targets';
import { describeLive, waitUntil } from '../../lab';
import { ACCOUNT, AWS, REGION, useAws } from '../../lab/aws';
import { describeBoot, lintAppliance, queryReply } from '../../lab/boot';
import { freePorts } from '../../lab/ports';

const MIB = 2 ** 20;
/** Two stretches of the daemon's clock: one is well within the default idle period, and two are well beyond it. */
const MOST_OF_IDLE = 1000;
/** What passes only when a test moves the clock is long, and what a test waits for is short. */
const TIMING: Partial<Timing> = { poll: 0.02, survey: 0.05, backoff: 0.1, settle: 300, dial: 60, firstByte: 300 };
const [FIRST, SECOND] = ['127.0.0.10', '127.0.0.11'];

describeLive('the wake proxy', AWS, () => {
  const aws = useAws();
  const peers = new Peers();
  let ec2: EC2Client, gate: Gate, daemon: Daemon, config: ProxyConfig, target: ITaggedInstance, subnet: string;
  let port: number, otherPort: number, targetPort: number, healthPort: number;

  beforeAll(() => {
    ec2 = new EC2Client(aws.moto.config);
  });
  afterAll(() => ec2.destroy());

  beforeEach(async () => {
    const { Vpc } = await ec2.send(new CreateVpcCommand({ CidrBlock: '10.0.0.0/16' }));
    subnet = (await ec2.send(new CreateSubnetCommand({ VpcId: Vpc!.VpcId, CidrBlock: '10.0.0.0/24' }))).Subnet!.SubnetId!;
    target = tagged(randomUUID());
    gate = new Gate(aws);
    [port, otherPort, targetPort, healthPort] = await freePorts(4);
  });

  afterEach(async () => {
    const status = await daemon.stop();
    await peers.close();
    expect(gate.calls.flatMap(({ refused }) => refused)).toEqual([]);
    if (status !== 0) throw new Error(`the daemon ended with ${status}:\n${daemon.log}`);
  });

  const stop = (id: string) => ec2.send(new StopInstancesCommand({ InstanceIds: [id] }));
  const terminate = (id: string) => ec2.send(new TerminateInstancesCommand({ InstanceIds: [id] }));
  const starts = () => gate.idsOf('StartInstances');
  const stops = () => gate.idsOf('StopInstances');

  async function launch(state: 'running' | 'stopped', host = FIRST, { roleTagKey, roleTagValue } = target): Promise<string> {
    const { Instances } = await ec2.send(
      new RunInstancesCommand({
        ImageId: 'ami-12c6146b',
        MinCount: 1,
        MaxCount: 1,
        SubnetId: subnet,
        PrivateIpAddress: host.replace('127.', '10.'),
        TagSpecifications: [{ ResourceType: 'instance', Tags: [{ Key: roleTagKey, Value: roleTagValue }] }],
      }),
    );
    if (state === 'stopped') await stop(Instances![0].InstanceId!);
    return Instances![0].InstanceId!;
  }

  const route = (more: Partial<WakeRoute> = {}): WakeRoute => ({ listenPort: port, targetPort, target, ...more });

  /** Runs the daemon with the configuration and the rights that the module gives it. */
  async function run(props: Partial<WakeProxyModuleProps> = {}, timing: Partial<Timing> = {}) {
    const plan = new WakeProxyModule({ routes: [route()], healthPort, ...props }).bind(SINGLE);
    const { outputs } = await aws.stack().deploy((stack) => {
      const role = new iam.Role(stack, 'Role', { roleName: randomUUID(), assumedBy: new iam.ServicePrincipal('ec2.amazonaws.com') });
      plan.policyStatements!.forEach((statement) => role.addToPolicy(statement));
      new CfnOutput(stack, 'Arn', { value: role.roleArn });
    });
    gate.role = outputs.Arn;
    config = { ...JSON.parse(plan.files![0].content), address: '127.0.0.1', timing: { ...TIMING, ...timing } };
    await boot();
  }

  async function boot() {
    daemon = new Daemon(config, aws.environmentOf(gate.role));
    await daemon.says('listening');
  }

  /** Waits until the daemon has asked EC2 afresh, and has had the chance to act on the answer. */
  async function rounds(count = 4) {
    const wanted = gate.idsOf('DescribeInstances').length + count;
    await waitUntil('the daemon has looked again', () => gate.idsOf('DescribeInstances').length >= wanted);
  }

  async function pass(seconds: number) {
    await rounds();
    await daemon.advance(seconds);
    await rounds();
  }

  /** The instance survives most of an idle period from now, and not the rest. */
  async function expectWholeIdlePeriod(id: string) {
    await pass(MOST_OF_IDLE);
    expect(stops()).toEqual([]);
    await pass(MOST_OF_IDLE);
    expect(stops()).toEqual([id]);
  }

  /** An instance with an echo server, and a daemon that has seen it. */
  async function ready(state: 'running' | 'stopped', props: Partial<WakeProxyModuleProps> = {}, timing: Partial<Timing> = {}) {
    const id = await launch(state);
    const accepted = await peers.listen(FIRST, targetPort);
    await run(props, timing);
    await daemon.says(`${id} is ${state}`);
    return { id, accepted };
  }

  /** Both ends of a connection through the daemon, after the server has got "hello". */
  async function connection(timing: Partial<Timing> = {}) {
    const id = await launch('running');
    const servers: Peer[] = [];
    await peers.listen(FIRST, targetPort, (socket) => servers.push(new Peer(socket)));
    await run({}, timing);
    const client = peers.client(port, 'hello');
    const server = await waitUntil('the server is reached', () => servers[0]);
    await server.receives('hello');
    return { id, client, server };
  }

  describe('waking', () => {
    test('200 clients cause one start and four calls in all, and get their own bytes back', async () => {
      const id = await launch('stopped');
      await run({}, { poll: 0.2, survey: 60 });
      await daemon.says('is stopped');
      await daemon.freeze();
      await daemon.advance(1);

      const sent = Array.from({ length: 200 }, (_, index) => randomBytes(1 + index * 2500));
      const clients = sent.map((bytes) => new Peer(peers.socket(port).end(bytes)));
      await daemon.says(`told ${id} to start`);
      await daemon.advance(1);
      await daemon.says('is running');
      await peers.listen(FIRST, targetPort);

      expect(new Set(await Promise.all(clients.map(({ outcome }) => outcome)))).toEqual(new Set(['FIN']));
      expect(clients.filter(({ bytes }, index) => !bytes.equals(sent[index])).length).toBe(0);
      expect(gate.calls.map(({ action }) => action.replace(/ec2:|Instances/g, ''))).toEqual(['Describe', 'Describe', 'Start', 'Describe']);
    });

    test('probes and health checks wake nothing, and a silent client is dropped', async () => {
      const { accepted } = await ready('stopped', {}, { firstByte: 0.3 });
      const [silent, closing, resetting] = [peers.client(port), peers.client(port), peers.client(port)];
      closing.socket.end();
      resetting.socket.resetAndDestroy();
      expect(await Promise.all([silent.outcome, closing.outcome])).toEqual(['FIN', 'FIN']);
      expect((await fetch(`http://127.0.0.1:${healthPort}/healthz`)).status).toBe(200);
      await rounds();
      expect([starts(), accepted]).toEqual([[], []]);
    });

    test('a route may wake on connect, for a server that speaks first', async () => {
      const id = await launch('stopped');
      await peers.listen(FIRST, targetPort, (socket) => socket.end('welcome'));
      await run({ routes: [route({ wakeOn: WakeOn.CONNECT })] });
      await peers.client(port).receives('welcome');
      expect(starts()).toEqual([id]);
    });

    test("it may start an instance whose volume has the user's own key", async () => {
      const { Arn } = (await aws.moto.call('kms', 'CreateKey')).KeyMetadata;
      target = { ...target, encryptionKeys: [kms.Key.fromKeyArn(new Stack(), 'Key', Arn)] };
      const id = await launch('stopped');
      const { VolumeId } = await ec2.send(
        new CreateVolumeCommand({ AvailabilityZone: `${REGION}a`, Size: 1, Encrypted: true, KmsKeyId: Arn }),
      );
      await ec2.send(new AttachVolumeCommand({ InstanceId: id, VolumeId, Device: '/dev/sdf' }));
      await run();
      peers.client(port, 'hello');
      await daemon.says(`told ${id} to start`);
      expect(gate.calls.flatMap(({ needs }) => needs)).toContainEqual(
        expect.objectContaining({ action: 'kms:CreateGrant', resource: Arn }),
      );
    });

    test('routes to one instance share its start and its idleness, and another instance has its own', async () => {
      const other = tagged(randomUUID(), 'team');
      const [id, otherId] = [await launch('stopped'), await launch('running', SECOND, other)];
      await peers.listen(FIRST, targetPort);
      const [thirdPort] = await freePorts(1);
      await run({ routes: [route(), route({ listenPort: otherPort }), route({ listenPort: thirdPort, target: other })] });
      const [one, two] = [peers.client(port, 'one'), peers.client(otherPort, 'two')];
      await Promise.all([one.receives('one'), two.receives('two'), daemon.says(`${otherId} is running`)]);
      one.socket.end();
      await one.outcome;
      await pass(2 * MOST_OF_IDLE);
      await daemon.says(`told ${otherId} to stop`);
      await rounds(8);
      expect([starts(), stops()]).toEqual([[id], [otherId]]);
    });

    test.each([
      ['pending', 'running', 0],
      ['stopping', 'stopped', 1],
    ] as const)('a client waits while the instance is %s', async (shown, real, startCount) => {
      gate.shown.state = shown;
      await launch(real);
      const accepted = await peers.listen(FIRST, targetPort);
      await run();
      const client = peers.client(port, 'hello');
      await rounds(6);
      expect([starts(), accepted]).toEqual([[], []]);
      gate.shown = {};
      await client.receives('hello');
      expect(starts()).toHaveLength(startCount);
    });

    test('a start that does not show is repeated only after a while', async () => {
      const { id } = await ready('stopped', { wakeTimeout: Duration.hours(1) });
      gate.shown.state = 'stopped';
      peers.client(port, 'hello');
      await daemon.says('to start');
      await rounds(8);
      expect(starts()).toEqual([id]);
      await pass(TIMING.settle!);
      expect(starts()).toEqual([id, id]);
    });

    test('a client is reset if the port does not answer in time, and the instance then goes back to sleep', async () => {
      const id = await launch('running');
      await run({ wakeTimeout: Duration.seconds(1) });
      expect(await peers.client(port, 'hello').outcome).toBe('ECONNRESET');
      await daemon.says('did not answer within 1 s');
      await expectWholeIdlePeriod(id);
    });

    test('a client that leaves while held causes no start', async () => {
      gate.shown.state = 'stopping';
      await launch('stopped');
      await run();
      const client = peers.client(port, 'hello');
      await rounds();
      client.socket.resetAndDestroy();
      await rounds();
      gate.shown = {};
      await daemon.says('is stopped');
      await rounds();
      expect(starts()).toEqual([]);
    });
  });

  describe('finding the instance', () => {
    test('without a match clients are held; a terminated instance, another tag and a wildcard do not count', async () => {
      await terminate(await launch('running', '127.0.0.12'));
      await launch('stopped', SECOND, tagged(`${target.roleTagValue}-other`));
      await peers.listen(FIRST, targetPort);
      await run();
      await daemon.stop();
      // The module refuses a wildcard, unless a token hides it.
      const wild = { ...config.routes[0], listenPort: otherPort, tag: { key: target.roleTagKey, value: `${target.roleTagValue}-*` } };
      config = { ...config, routes: [...config.routes, wild] };
      await boot();
      const client = peers.client(port, 'hello');
      peers.client(otherPort, 'hello');
      await daemon.says(`${target.roleTagValue}: no instance has the tag`);
      await daemon.says('-*: no instance has the tag');
      await launch('running');
      await client.receives('hello');
      expect(starts()).toEqual([]);
    });

    test('with two matches nothing is started, stopped or dialled, and an open connection goes on', async () => {
      const { id, accepted } = await ready('running');
      const early = peers.client(port, 'a');
      await early.receives('a');
      const replacement = await launch('stopped', SECOND);
      await peers.listen(SECOND, targetPort, (socket) => socket.end('new'));
      await daemon.says('have the tag');
      early.socket.end('b');
      await early.receives('ab');
      await pass(2 * MOST_OF_IDLE);

      const late = peers.client(port, 'hello');
      await rounds(6);
      expect([starts(), stops(), accepted.length]).toEqual([[], [], 1]);
      await terminate(id);
      await late.receives('new');
      expect(starts()).toEqual([replacement]);
    });

    test('an old answer is not trusted: the machine that now has the address gets nothing', async () => {
      const { id, accepted } = await ready('running', {}, { survey: 900 });
      await terminate(id);
      await launch('running', SECOND);
      await peers.listen(SECOND, targetPort, (socket) => socket.end('new'));
      await daemon.advance(10);
      await peers.client(port, 'hello').receives('new');
      expect(accepted).toEqual([]);
    });

    test('a held client follows a replacement to its address', async () => {
      const id = await launch('running');
      await peers.listen(SECOND, targetPort);
      await run();
      const client = peers.client(port, 'hello');
      await rounds();
      await terminate(id);
      await launch('running', SECOND);
      await client.receives('hello');
    });
  });

  describe('when EC2 fails', () => {
    test.each([
      ['DescribeInstances', 'throttle', 'RequestLimitExceeded'],
      ['DescribeInstances', 'crash', 'InternalError'],
      ['StartInstances', 'throttle', 'RequestLimitExceeded'],
      ['StartInstances', 'InsufficientInstanceCapacity', 'InsufficientInstanceCapacity'],
    ])('%s is tried again after %s, and the proxy stays healthy', async (operation, fault, code) => {
      gate.faults[operation] = fault;
      await launch('stopped');
      await peers.listen(FIRST, targetPort);
      await run();
      const client = peers.client(port, 'hello');
      await waitUntil('it has tried three times', () => gate.idsOf(operation).length >= 3);
      expect(daemon.log.split(code)).toHaveLength(2);
      expect((await fetch(`http://127.0.0.1:${healthPort}/healthz`)).status).toBe(200);
      gate.faults = {};
      await client.receives('hello');
    });

    test('the last address serves, and nothing is stopped on an old answer', async () => {
      await ready('running');
      gate.faults.DescribeInstances = 'throttle';
      await pass(2 * MOST_OF_IDLE);
      expect(stops()).toEqual([]);
      await peers.client(port, 'hello').receives('hello');
    });

    test('a stop that is refused is repeated, and holds no client up', async () => {
      await ready('running');
      gate.faults.StopInstances = 'throttle';
      await pass(2 * MOST_OF_IDLE);
      await waitUntil('it has tried twice', () => stops().length >= 2);
      await peers.client(port, 'hello').receives('hello');
    });
  });

  describe('stopping', () => {
    test('a quiet connection keeps the instance awake, and the idle period begins when it ends', async () => {
      const { id, client, server } = await connection();
      await pass(3 * MOST_OF_IDLE);
      client.socket.end();
      server.socket.end();
      await Promise.all([client.outcome, server.outcome]);
      await expectWholeIdlePeriod(id);
    });

    test('probes keep nothing awake', async () => {
      const { id } = await ready('running');
      await pass(MOST_OF_IDLE);
      const [silent, closing] = [peers.client(port), peers.client(port)];
      closing.socket.end();
      await closing.outcome;
      await pass(MOST_OF_IDLE);
      expect([stops(), silent.isOpen]).toEqual([[id], true]);
    });

    test.each(['answered', 'lost'])('a client that races a stop which is %s is not sent to the dying machine', async (fate) => {
      const { id, accepted } = await ready('running');
      let answer!: () => void;
      const released = new Promise<void>((resolve) => (answer = resolve));
      gate.faults.StopInstances = async (proceed, fail) => {
        await released;
        const reply = await proceed();
        return fate === 'lost' ? fail('crash') : reply;
      };
      gate.shown.state = 'running';
      await daemon.advance(2 * MOST_OF_IDLE);
      await waitUntil('the stop is on its way', () => stops().length > 0);
      const client = peers.client(port, 'hello');
      await waitUntil(
        'the client is accepted',
        () => client.socket.localPort && !client.socket.connecting && peerKeepsAlive(client.socket),
      );
      answer();
      await rounds();
      gate.shown.state = 'stopping';
      await rounds();
      expect([starts(), accepted]).toEqual([[], []]);
      gate.shown = {};
      await client.receives('hello');
      expect([starts(), stops()]).toEqual([[id], [id]]);
    });

    test('a proxy that was killed gives a running instance a whole idle period', async () => {
      const { id } = await ready('running');
      await pass(MOST_OF_IDLE);
      await daemon.stop('SIGKILL');
      await boot();
      await expectWholeIdlePeriod(id);
    });

    test('so it does when someone else starts the instance', async () => {
      const { id } = await ready('stopped');
      await pass(3 * MOST_OF_IDLE);
      await ec2.send(new StartInstancesCommand({ InstanceIds: [id] }));
      await expectWholeIdlePeriod(id);
    });

    test('and when someone stops and starts it between two looks', async () => {
      const { id } = await ready('running');
      await pass(MOST_OF_IDLE);
      gate.shown.launchTime = '2040-01-01T00:00:00.000Z';
      await expectWholeIdlePeriod(id);
    });

    test('and in the first boot of a replacement, which it meets just as the old one is due to stop', async () => {
      const { id } = await ready('running', {}, { survey: 1e6 });
      await terminate(id);
      const replacement = await launch('running', SECOND);
      await daemon.advance(2 * MOST_OF_IDLE);
      await daemon.says(`${replacement} is running`);
      await daemon.advance(MOST_OF_IDLE);
      await peers.listen(SECOND, targetPort);
      await peers.client(port, 'hello').receives('hello');
      expect(stops()).toEqual([]);
    });
  });

  describe('piping', () => {
    test.each(['client', 'server'] as const)('the %s may close its half and go on receiving', async (side) => {
      const { client, server } = await connection({ keepAlive: 0.02 });
      const [first, second] = side === 'client' ? [client, server] : [server, client];
      first.socket.end();
      expect(await second.outcome).toBe('FIN');
      await rounds();
      second.socket.end('late');
      expect(await first.outcome).toBe('FIN');
      expect(String(first.bytes)).toBe(side === 'client' ? 'late' : 'hellolate');
    });

    test.each(['client', 'server'] as const)('a reset by the %s arrives as a reset, and frees the instance', async (side) => {
      const { id, client, server } = await connection();
      const [first, second] = side === 'client' ? [client, server] : [server, client];
      first.socket.resetAndDestroy();
      expect(await second.outcome).toBe('ECONNRESET');
      await expectWholeIdlePeriod(id);
    });

    test.each(['client', 'server'] as const)('a reset on the heels of data from the %s is not passed on as a clean end', async (side) => {
      const { client, server } = await connection();
      const [first, second] = side === 'client' ? [client, server] : [server, client];
      await daemon.whileSuspended(async () => {
        await new Promise((resolve) => first.socket.write('half an ans', resolve));
        await once(first.socket.resetAndDestroy(), 'close');
      });
      expect(await second.outcome).toBe('ECONNRESET');
    });

    test.each(['client', 'server'] as const)('a %s that dies after its FIN does not keep the instance awake', async (side) => {
      const { id, client, server } = await connection({ keepAlive: 0.02 });
      const [first, second] = side === 'client' ? [client, server] : [server, client];
      first.socket.end();
      await second.outcome;
      first.socket.resetAndDestroy();
      await expectWholeIdlePeriod(id);
    });

    test('TCP keepalive is on towards a held client, and towards the server', async () => {
      await launch('running');
      await run();
      const client = peers.client(port, 'hello');
      await once(client.socket, 'connect');
      await waitUntil('the client is probed', () => peerKeepsAlive(client.socket));
      const accepted = await peers.listen(FIRST, targetPort);
      await client.receives('hello');
      await waitUntil('the server is probed', () => peerKeepsAlive(accepted[0]));
    });

    test('a sender is held back while the instance wakes and while its reader stalls, so memory is bounded', async () => {
      const [block, blocks] = [randomBytes(MIB), 512];
      await launch('running');
      await run();
      await rounds();
      const before = await daemon.peakBytes();

      // What the client sends is echoed, so a stalled reader fills the path in both directions.
      const client = peers.socket(port);
      const [sent, received] = [createHash('sha1'), createHash('sha1')];
      let written = 0;
      const sending = (async () => {
        for (; written < blocks; written++) {
          const numbered = Buffer.concat([Buffer.from(String(written)), block]);
          sent.update(numbered);
          if (!client.write(numbered)) await once(client, 'drain');
        }
        client.end();
      })();
      const stall = async () => {
        for (let last = -1; last !== written; await rounds(6)) last = written;
        expect(written).toBeLessThan(blocks / 4);
      };
      await stall();
      const accepted = await peers.listen(FIRST, targetPort);
      await waitUntil('the server is reached', () => accepted[0]);
      await stall();

      for await (const chunk of client) received.update(chunk);
      await sending;
      expect(received.digest('hex')).toBe(sent.digest('hex'));
      expect((await daemon.peakBytes()) - before).toBeLessThan((blocks / 4) * MIB);
    });
  });

  describe('the process', () => {
    test('clients beyond the limit are reset, and a place that is freed is used again', async () => {
      await ready('running', { maxConnections: 2, routes: [route(), route({ listenPort: otherPort })] });
      const [one, two] = [peers.client(port, 'one'), peers.client(otherPort, 'two')];
      await Promise.all([one.receives('one'), two.receives('two')]);
      expect(await peers.client(port).outcome).toBe('ECONNRESET');
      await daemon.says('raise maxConnections');
      expect((await fetch(`http://127.0.0.1:${healthPort}/healthz`)).status).toBe(200);
      one.socket.end();
      await one.outcome;
      await rounds();
      await peers.client(port, 'three').receives('three');
    });

    test('however connections end, no descriptor is left', async () => {
      const { id } = await ready('running', {}, { keepAlive: 0.02 });
      await rounds();
      const before = daemon.descriptors;
      const endings: ((socket: net.Socket) => unknown)[] = [
        (socket) => socket.end(),
        (socket) => socket.end('bye').resume(),
        (socket) => socket.write('bye', () => socket.destroy()),
        (socket) => socket.write('bye', () => socket.resetAndDestroy()),
        (socket) => socket.end('bye', () => socket.destroy()),
        (socket) => socket.once('data', () => socket.destroy()).write(Buffer.alloc(MIB)),
      ];
      const sockets = endings.flatMap((ending) => Array.from({ length: 30 }, () => peers.socket(port)).map((one) => (ending(one), one)));
      await waitUntil('all have closed', () => sockets.every(({ destroyed }) => destroyed));
      await waitUntil('the daemon has closed them too', () => daemon.descriptors <= before);
      await expectWholeIdlePeriod(id);
    });

    test('SIGTERM resets the clients, and leaves the instance running', async () => {
      const { client } = await connection();
      expect(await daemon.stop()).toBe(0);
      expect([await client.outcome, stops()]).toEqual(['ECONNRESET', []]);
    });

    test('a bad configuration or a port in use ends it with the reason, and only /healthz is served', async () => {
      await run();
      expect((await fetch(`http://127.0.0.1:${healthPort}/`)).status).toBe(404);
      const second = new Daemon(config, aws.environmentOf(gate.role));
      const broken = new Daemon({ ...config, idleSeconds: 0, routes: [{ ...config.routes[0], tag: {} }] }, aws.environmentOf(gate.role));
      expect([await second.ended, await broken.ended]).toEqual([1, 1]);
      expect(second.log).toContain('EADDRINUSE');
      expect(broken.log).toMatch(/3 problems:\n.*idleSeconds 0 is not a number above 0\n.*routes\[0\].tag.key is required/);
    });
  });
});

describeBoot('the wake proxy on an instance', (lab) => {
  test('installs Node.js, stays off in the warm pool, then wakes a target from a port below 1024 without being root', async () => {
    let state = 'stopped';
    lab.actions['ec2:DescribeInstances'] = {
      answer: (call) =>
        queryReply(
          call,
          `<reservationSet><item><instancesSet><item><instanceId>i-1</instanceId><instanceState><name>${state}</name></instanceState>
          <privateIpAddress>${FIRST}</privateIpAddress><tagSet><item><key>keelson:role</key><value>web</value></item></tagSet>
          </item></instancesSet></item></reservationSet>`,
        ),
    };
    lab.actions['ec2:StartInstances'] = {
      needs: () => [{ resource: `arn:aws:ec2:${REGION}:${ACCOUNT}:instance/i-1`, context: { 'aws:ResourceTag/keelson:role': ['web'] } }],
      answer(call) {
        state = 'running';
        return queryReply(call);
      },
    };
    // The proxy's own health port stands in for the target's service.
    const modules = [new WakeProxyModule({ routes: [{ listenPort: 80, targetPort: 8080, target: tagged('web') }] })];
    // The unit hides these folders, where a version manager may have put the host's Node.js.
    const install = /^\/(home|root|tmp)\//.test(process.execPath) ? 'cp -L' : 'ln -s';
    const instance = await lab.launch((stack, basics) => new GroupAppliance(stack, 'Proxy', { ...basics, modules, warmPool: {} }), {
      target: 'Warmed:Running',
      programs: { dnf: `[[ $1 == install && \${*: -1} == nodejs24 ]] && ${install} /usr/bin/node /usr/bin/node-24` },
    });
    const property = (name: string) => instance.exec(`systemctl show -P ${name} keelson-wake-proxy`);
    await instance.settled();
    expect(await property('ActiveState')).toBe('inactive');

    instance.moveTo('InService');
    await instance.settled();
    expect(instance.hookResults.at(-1)).toBe('InService CONTINUE');
    expect(await instance.exec('curl -fsS http://127.0.0.1/healthz')).toBe('ok');
    expect(lab.callsOf('ec2:StartInstances')).toHaveLength(1);
    const pid = await property('MainPID');
    expect(await instance.read(`/proc/${pid}/status`)).toMatch(/Uid:\t[1-9].*CapEff:\t0+400\n.*NoNewPrivs:\t1\nSeccomp:\t2/s);

    await instance.exec(`kill -s KILL ${pid}`);
    await waitUntil('systemd has restarted it', () => instance.succeeds('curl -fs http://127.0.0.1/healthz'));
    await instance.exec('systemctl stop keelson-wake-proxy');
    expect(await property('Result')).toBe('success');
    expect((await lintAppliance(instance)).units).toContain('keelson-wake-proxy.service');
  });
});
