import { Duration, Stack } from 'aws-cdk-lib';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { CANARY, errorsOf, NEEDS, useSecretLab } from './fixture';
import { describeLive, waitUntil } from '../../lab';
import { ACCOUNT, Invocation, REGION } from '../../lab/aws';
import { errorReply } from '../../lab/aws/calls';

const READ = 'secretsmanager:GetSecretValue';

describeLive('a synced Secret recovers', NEEDS, () => {
  const lab = useSecretLab();
  const { aws } = lab;
  const rollout = { deployments: ['api'] };
  const renamed = { keyMapping: { password: 'NEW' } };

  beforeEach(async () => {
    await lab.api.apply(lab.workload());
    await lab.applySyncRole(rollout);
  });

  describe('from a restored backup', () => {
    test('which loses a revoked key, keeps that of another, and rolls once', async () => {
      await lab.change({ password: 'one', revoked: 'x' });
      const stack = await lab.deploy({ rollout });
      await lab.edit(lab.ref(), { stringData: { theirs: 'kept' } });
      const backup = await lab.backUp();
      await lab.rotate({ password: 'two' });
      await lab.restore(backup);
      expect(errorsOf([...(await stack.tick()), ...(await stack.tick())])).toEqual([undefined, undefined]);
      expect([await lab.data(), await lab.rolls()]).toEqual([{ password: 'two', theirs: 'kept' }, 2]);
    });

    test('which rolls nothing if it is current, and still loses keys later', async () => {
      await lab.change({ password: 'one', revoked: 'x' });
      const stack = await lab.deploy({ rollout });
      await lab.restore(await lab.backUp());
      await stack.tick();
      expect(await lab.rolls()).toBe(0);
      await lab.rotate({ password: 'one' });
      expect([await lab.data(), await lab.rolls()]).toEqual([{ password: 'one' }, 1]);
    });

    test('of another cluster, whose later claim counts for nothing here', async () => {
      const stack = await lab.deploy();
      const backup = await lab.backUp();
      backup.metadata.annotations!['keelson/owners'] = `blue/${lab.namespace}/app/0123456789abcdef@${Date.now() + 1000}`;
      await lab.restore(backup);
      await lab.change({ password: 'two' });
      expect([errorsOf(await stack.tick()), await lab.data()]).toEqual([[undefined], { password: 'two' }]);
    });

    test.each([{}, renamed])('with the claim of a deleted resource of the shape %j, by a failure that gives the remedy', async (shape) => {
      const old = await lab.deploy();
      const next = await lab.deploy(shape);
      const backup = await lab.backUp();
      expect(errorsOf(await old.tick())).toEqual([undefined]);
      await next.destroy();
      await lab.restore(backup);
      await lab.rotate({ password: 'two' });
      expect(errorsOf(await old.tick())).toEqual([expect.stringMatching(/has not kept it current.*remove it from the annotation/)]);

      const [earliest] = backup.metadata.annotations!['keelson/owners'].split(',');
      await lab.edit(lab.ref(), { metadata: { annotations: { 'keelson/owners': earliest } } });
      expect([errorsOf(await old.tick()), await lab.data()]).toEqual([[undefined], { password: 'two' }]);
    });
  });

  describe('after a takeover and a deletion', () => {
    test.each([
      ['has synced in between, and so keeps the Secret', true],
      ['has not, and so makes the Secret again', false],
    ])('when the new owner goes and the old one %s', async (_, hasSynced) => {
      const old = await lab.deploy({ rollout });
      const next = await lab.deploy(renamed);
      await old.tick();
      await lab.api.delete(lab.ref());
      await next.tick();
      if (hasSynced) await old.tick();
      await next.destroy();
      expect((await lab.secret()) !== undefined).toBe(hasSynced);
      expect([errorsOf(await old.tick()), await lab.data(), await lab.rolls()]).toEqual([[undefined], { password: CANARY }, 1]);
    });

    test('when the old owner made it again from another source, and then reports that it lost it', async () => {
      const old = await lab.deploy();
      const secretsManagerArn = await lab.addSource({ token: 'new' });
      const next = await lab.deploy({ secretsManagerArn, adoptExisting: true });
      await next.deploy(lab.synced({ secretsManagerArn }));
      await lab.api.delete(lab.ref());
      await old.tick();
      expect([errorsOf(await next.tick()), await lab.data()]).toEqual([[undefined], { token: 'new' }]);
      expect(errorsOf(await old.tick())).toEqual([expect.stringContaining(`took it over, with the source ${secretsManagerArn}`)]);
    });
  });

  test('from a new version of the next source, which came while the deploy was reading it', async () => {
    const other = await lab.addSource({ password: 'one' });
    const stack = await lab.deploy();
    let rotated: Promise<Invocation[]> | undefined;
    aws.inject(
      READ,
      async (_, proceed) => {
        const outdated = await proceed();
        const updates = aws.callsOf('dynamodb:UpdateItem').length;
        rotated = lab.rotate({ password: 'two' }, other);
        await waitUntil('the event asks for the lease', () => aws.callsOf('dynamodb:UpdateItem').length > updates);
        return outdated;
      },
      1,
    );
    await stack.deploy(lab.synced({ secretsManagerArn: other }));
    expect([errorsOf(await rotated!), await lab.data()]).toEqual([[undefined], { password: 'two' }]);
  });

  describe('from a lost row', () => {
    const lost = [expect.stringMatching(/1 of 2 secrets: the table .* has lost their rows; change resyncInterval/)];
    let deployBoth: (props?: object) => (stack: Stack) => void;
    beforeEach(async () => {
      const other = lab.synced({ secretName: 'other', secretsManagerArn: await lab.addSource({ a: 'b' }) }, 'Other');
      deployBoth = (props) => (stack) => [other(stack), lab.synced(props)(stack)];
    });

    test('by a failure at each event and resync, until a deploy writes it again', async () => {
      const stack = await aws.stack().deploy(deployBoth());
      await lab.loseRow(stack);
      expect([errorsOf(await lab.rotate({ password: 'two' })), errorsOf(await stack.tick())]).toEqual([lost, lost]);
      await stack.deploy(deployBoth({ resyncInterval: Duration.minutes(30) }));
      expect([errorsOf(await stack.tick()), await lab.data()]).toEqual([[undefined, undefined], { password: 'two' }]);
    });

    test('and Delete still removes the Secret', async () => {
      const stack = await aws.stack().deploy(deployBoth());
      await lab.loseRow(stack);
      await stack.destroy();
      expect(await lab.secret()).toBeUndefined();
    });

    test('which a deploy that adds a Secret does not look like', async () => {
      const other = lab.synced({ secretName: 'other', resyncInterval: Duration.minutes(5) }, 'Other');
      const stack = await aws.stack().deploy(other);
      let during: Invocation[] = [];
      aws.inject(READ, async (_, proceed) => ((during = await stack.tick()), proceed()), 1);
      await stack.deploy((scope) => [other(scope), lab.synced()(scope)]);
      expect(errorsOf(during)).toEqual([undefined]);
    });
  });

  describe('from a name that ends like a suffix', () => {
    const partialArn = (name: string) => `arn:aws:secretsmanager:${REGION}:${ACCOUNT}:secret:${name}`;

    test.each<[string, (stack: Stack, arn: string) => object]>([
      ['Secret.fromSecretPartialArn', (stack, arn) => ({ secret: Secret.fromSecretPartialArn(stack, 'Source', arn) })],
      ['secretsManagerArn', (_, secretsManagerArn) => ({ secretsManagerArn })],
    ])('given to %s', async (_, propsFor) => {
      const name = `${lab.namespace}/api-secret`;
      await lab.addSource({ password: 'of the namesake' }, { Name: `${lab.namespace}/api` });
      const source = await lab.addSource({ password: 'one' }, { Name: name });
      // moto finds such a secret by its partial ARN, which AWS documents that Secrets Manager does not.
      aws.inject(READ, (call, proceed) =>
        call.input.SecretId === partialArn(name) ? errorReply(call, { headers: {} } as never, 'ResourceNotFoundException') : proceed(),
      );
      await aws.stack().deploy((stack) => lab.synced(propsFor(stack, partialArn(name)))(stack));
      expect(await lab.data()).toEqual({ password: 'one' });
      expect([errorsOf(await lab.rotate({ password: 'two' }, source)), await lab.data()]).toEqual([[undefined], { password: 'two' }]);
    });
  });
});
