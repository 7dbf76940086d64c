import { ApiObject, Chart, Duration, JsonPatch } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import * as ack from '../../src/ack';
import * as k8s from '../../src/k8s';
import { addObject, errorOf, synth, testApp } from '../helpers';

const roleArn = 'arn:aws:iam::111122223333:role/scaler';

function worker(props: kplus.DeploymentProps = {}) {
  const { app, chart } = testApp();
  new k8s.HardenedNamespace(chart, 'team');
  const queue = new ack.Queue(chart, 'jobs', { region: 'eu-west-1', account: '111122223333' });
  const team = new Chart(app, 'team', { namespace: 'team' });
  const deployment = new kplus.Deployment(team, 'worker', { metadata: { name: 'worker' }, containers: [{ image: 'worker:1' }], ...props });
  const scale = (options: any = {}) => queue.scale(deployment, { maxReplicas: 10, ...options });
  const addHpa = () => new kplus.HorizontalPodAutoscaler(team, 'hpa', { target: deployment, maxReplicas: 3 });
  return { app, team, queue, deployment, scale, addHpa };
}

test("scales from zero in the Deployment's namespace, and leaves replicas out", () => {
  const { app, queue, scale } = worker();
  scale();
  const output = synth(app);
  expect(output.get('Deployment').spec).not.toHaveProperty('replicas');
  expect(output.get('ScaledObject').spec).toEqual({
    scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'worker' },
    minReplicaCount: 0,
    maxReplicaCount: 10,
    triggers: [
      {
        type: 'aws-sqs-queue',
        authenticationRef: { name: 'worker' },
        metadata: { queueURL: queue.queueUrl, awsRegion: 'eu-west-1', queueLength: '5' },
      },
    ],
  });
  for (const kind of ['ScaledObject', 'TriggerAuthentication']) {
    expect(output.get(kind).metadata).toEqual({ name: 'worker', namespace: 'team' });
  }
});

test('writes out the default namespace, as Flux requires', () => {
  const { app, queue } = worker();
  queue.scale(new kplus.Deployment(Chart.of(queue), 'bare', { containers: [{ image: 'worker:1' }] }), { maxReplicas: 1 });
  const output = synth(app);
  for (const kind of ['ScaledObject', 'TriggerAuthentication']) expect(output.get(kind).metadata.namespace).toBe('default');
});

test('writes its options, and takes patches', () => {
  const { app, scale } = worker();
  scale({
    name: 'a'.repeat(54),
    messagesPerReplica: 20,
    activationThreshold: 3,
    pollingInterval: Duration.seconds(10),
    cooldown: Duration.minutes(1),
  }).addJsonPatch(JsonPatch.add('/spec/triggers/0/metadata/scaleOnDelayed', 'true'));
  expect(synth(app).get('ScaledObject', 'a'.repeat(54)).spec).toMatchObject({
    pollingInterval: 10,
    cooldownPeriod: 60,
    triggers: [{ metadata: { queueLength: '20', activationQueueLength: '3', scaleOnDelayed: 'true' } }],
  });
});

test.each([
  [{}, { identityOwner: 'keda' }],
  [{ roleArn }, { roleArn }],
  [{ useWorkloadRole: true }, { identityOwner: 'workload' }],
])('authenticates with %j', (options, identity) => {
  const { app, scale } = worker({ serviceAccount: kplus.ServiceAccount.fromServiceAccountName(testApp().chart, 'account', 'default') });
  scale(options);
  expect(synth(app).get('TriggerAuthentication').spec).toEqual({ podIdentity: { provider: 'aws', ...identity } });
});

test.each([
  [{ maxReplicas: undefined }, 'maxReplicas is required'],
  [{ maxReplicas: 0 }, 'maxReplicas 0 is not'],
  [{ minReplicas: 11 }, 'from 0 to 10'],
  [{ messagesPerReplica: 0 }, 'of at least 1'],
  [{ activationThreshold: -1 }, 'of at least 0'],
  [{ pollingInterval: Duration.seconds(0) }, 'from 1 to 3600'],
  [{ cooldown: Duration.days(2) }, 'from 0 to 86400'],
  [{ minReplicas: 1, cooldown: Duration.minutes(1) }, 'cooldown would be ignored'],
  [{ name: 'a'.repeat(55) }, 'KEDA takes at most 54'],
  [{ name: 'A' }, 'is not a legal name'],
  [{ roleArn: 'scaler' }, 'is not the ARN of an IAM role'],
  [{ roleArn, useWorkloadRole: true }, 'keep one'],
  [{ useWorkloadRole: true }, 'needs a ServiceAccount'],
])('refuses bad value %#, and leaves the Deployment alone', (options, message) => {
  const { deployment, scale } = worker();
  expect(() => scale(options)).toThrow(message);
  expect(deployment.hasAutoscaler).toBe(false);
});

test('refuses a Deployment whose name is too long', () =>
  expect(worker({ metadata: { name: 'a'.repeat(55) } }).scale).toThrow('set a shorter name'));

test('refuses what is not a Deployment', () =>
  expect(() => worker().queue.scale({} as any, { maxReplicas: 1 })).toThrow('is not a cdk8s-plus Deployment'));

describe('nothing else may set replicas:', () => {
  test.each([0, 3])('a fixed %d', (replicas) => expect(worker({ replicas }).scale).toThrow(`sets replicas to ${replicas}`));

  test('a second scaler', () => {
    const { scale } = worker();
    scale();
    expect(scale).toThrow('is already scaled on a queue');
  });

  test('an earlier HPA', () => {
    const { scale, addHpa } = worker();
    addHpa();
    expect(scale).toThrow('already has a HorizontalPodAutoscaler');
  });

  test('a later HPA', () => {
    const { app, scale, addHpa } = worker();
    scale();
    addHpa();
    expect(errorOf(() => app.synth())).toContain('scales this Deployment too');
  });

  test('a ScaledObject written by hand, in the same namespace only', () => {
    const { app, team, scale } = worker();
    scale();
    const spec = { scaleTargetRef: { name: 'worker' }, triggers: [{ type: 'cron', metadata: { desiredReplicas: '1' } }] };
    addObject(team, 'keda.sh/v1alpha1', 'ScaledObject', 'far', { namespace: 'default', spec });
    expect(synth(app).all('ScaledObject')).toHaveLength(2);
    addObject(team, 'keda.sh/v1alpha1', 'ScaledObject', 'near', { spec });
    expect(errorOf(() => app.synth())).toMatch(/ScaledObject-near.* scales this Deployment too/);
  });

  test('a patch', () => {
    const { app, deployment, scale } = worker();
    scale();
    ApiObject.of(deployment).addJsonPatch(JsonPatch.add('/spec/replicas', 2));
    expect(errorOf(() => app.synth())).toContain('a patch sets replicas');
  });
});
