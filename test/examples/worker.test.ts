import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as ack from 'cdk8s-keelson/ack';
import * as k8s from 'cdk8s-keelson/k8s';
import { PRODUCTION } from '../../examples/environment';
import { WORKER } from '../../examples/worker/names';
import { addRoles } from '../../examples/worker/roles';
import { addWorker } from '../../examples/worker/worker';
import { errorOf, synth, testApp } from '../helpers';

const { account, region } = PRODUCTION;

function example(props: Partial<k8s.GitOpsAppProps> = {}) {
  const made = testApp({ kubernetesVersion: '1.34', ...props });
  made.app.node.tryRemoveChild(made.chart.node.id);
  addWorker(made.app);
  return made.app;
}

test.each([
  ['Flux', k8s.Delivery.flux({ path: 'worker' })],
  ['Argo CD', k8s.Delivery.argoCd({ repoUrl: 'https://git.example.com/fleet.git', path: 'worker' })],
])('it raises no finding under %s', (_, delivery) => {
  const app = example({ delivery });
  expect(k8s.Findings.of(app).list()).toEqual([]);
  expect(synth(app).stderr).not.toContain('warning');
});

test('a bucket that breaks two rules stops synth with both', () => {
  const app = example();
  new ack.Bucket(app.node.findChild('team'), 'scratch', { region });
  expect(errorOf(() => app.synth())).toMatch(/^(?=.*start the bucket's name with example-media-)(?=.*add the tag CostCenter)/s);
});

test("the roles belong to the accounts that the cluster's half uses, and name its queue", () => {
  const stack = new Stack(new App({ context: { '@aws-cdk/core:enablePartitionLiterals': true } }), 'Roles', { env: { account, region } });
  addRoles(stack);
  const template = Template.fromStack(stack);
  const app = example();
  const out = synth(app);
  const accounts = [
    ...app.node
      .findAll()
      .filter((construct) => construct instanceof ack.Controller)
      .map((controller) => [controller.namespace, controller.serviceAccountName]),
    [WORKER.namespace, out.get('Deployment').spec.template.spec.serviceAccountName],
  ];
  expect(accounts).toHaveLength(3);
  for (const [Namespace, ServiceAccount] of accounts) {
    template.hasResourceProperties('AWS::EKS::PodIdentityAssociation', { Namespace, ServiceAccount });
  }
  const queue = app.node.findChild('team').node.findChild(WORKER.queueName) as ack.Queue;
  expect(JSON.stringify(template.findResources('AWS::IAM::Policy'))).toContain(`"${queue.queueArn}"`);
});
