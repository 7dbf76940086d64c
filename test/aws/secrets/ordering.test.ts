import { App, CfnCondition, CfnResource, Fn, NestedStack, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { KubernetesSecretFromAwsSecretsManager } from '../../../src/aws';
import { dependencyOrder } from '../../lab/aws/intrinsics';

const HTTPS = ec2.Port.tcp(443);
const STS = { service: ec2.InterfaceVpcEndpointAwsService.STS };

let stack: Stack;
let vpc: ec2.Vpc;
beforeEach(() => {
  stack = new Stack(new App(), 'Test');
  vpc = new ec2.Vpc(stack, 'Vpc', { maxAzs: 1 });
});

function add(id = 'creds', props: object = { vpc }, scope: Construct = stack) {
  const secretsManagerArn = `arn:aws:secretsmanager:eu-west-1:111122223333:secret:${id}-AbC123`;
  return new KubernetesSecretFromAwsSecretsManager(scope, id, {
    clusterName: 'production',
    namespace: 'shop',
    secretsManagerArn,
    ...props,
  });
}

const cfnOf = (construct: Construct): CfnResource => construct.node.findAll().find(CfnResource.isCfnResource)!;

/** The resources of a service that a construct's first resource waits for. It fails if the template has a cycle. */
function awaited(construct: Construct, service = 'EC2'): any[] {
  const its = Stack.of(construct);
  const template = Template.fromStack(its).toJSON();
  dependencyOrder(template);
  const ids: string[] = template.Resources[its.resolve(cfnOf(construct).logicalId)].DependsOn ?? [];
  return ids.map((id) => template.Resources[id]).filter(({ Type }) => Type.includes(`::${service}`));
}

const kindsAwaited = (construct: Construct, service?: string) =>
  awaited(construct, service)
    .map(({ Type }) => Type.split('::').at(-1))
    .filter((kind) => kind !== 'SubnetRouteTableAssociation' && kind !== 'Route')
    .sort();

describe('with vpc, a Secret waits for', () => {
  test('the rule that allowTo adds later, whichever Secret it was called on', () => {
    const secrets = [add(), add('other')];
    secrets[0].connections.allowTo(new ec2.SecurityGroup(stack, 'Cluster', { vpc }), HTTPS);
    expect(secrets.map((secret) => kindsAwaited(secret))).toEqual([['SecurityGroupIngress'], ['SecurityGroupIngress']]);
  });

  test('both rules between a closed group of its own and an imported one', () => {
    const secret = add('creds', { vpc, securityGroups: [new ec2.SecurityGroup(stack, 'Own', { vpc, allowAllOutbound: false })] });
    secret.connections.allowTo(ec2.SecurityGroup.fromSecurityGroupId(stack, 'Cluster', 'sg-0123'), HTTPS);
    expect(kindsAwaited(secret)).toEqual(['SecurityGroupEgress', 'SecurityGroupIngress']);
  });

  test('a rule for a range of addresses', () => {
    ec2.SecurityGroup.fromSecurityGroupId(stack, 'Cluster', 'sg-0123').addIngressRule(ec2.Peer.ipv4('10.0.0.0/16'), ec2.Port.allTraffic());
    expect(kindsAwaited(add())).toEqual(['SecurityGroupIngress']);
  });

  test("the VPC's endpoints, and its subnets' routes", () => {
    const secret = add();
    vpc.addInterfaceEndpoint('Sts', STS);
    vpc.addGatewayEndpoint('S3', { service: ec2.GatewayVpcEndpointAwsService.S3 });
    const peering = { routerId: 'pcx-0123', routerType: ec2.RouterType.VPC_PEERING_CONNECTION, destinationCidrBlock: '10.1.0.0/16' };
    (vpc.privateSubnets[0] as ec2.Subnet).addRoute('Peer', peering);
    expect(kindsAwaited(secret)).toEqual(['VPCEndpoint', 'VPCEndpoint']);
    expect(awaited(secret).map(({ Properties }) => Properties.VpcPeeringConnectionId)).toContain('pcx-0123');
  });

  test.each([
    ['a stack', () => new Stack(stack.node.root, 'Secrets')],
    ['a nested stack', () => new NestedStack(stack, 'Secrets')],
  ])('the rule in %s whose VPC and cluster are in another', (_, newStack) => {
    const secret = add('creds', { vpc }, newStack());
    vpc.addInterfaceEndpoint('Sts', STS);
    secret.connections.allowTo(new ec2.SecurityGroup(stack, 'Cluster', { vpc }), HTTPS);
    expect(kindsAwaited(secret)).toEqual(['SecurityGroupIngress']);
  });

  test('nothing that is for another group, port or VPC, or that has a condition', () => {
    const secret = add();
    const [one, other] = ['One', 'Other'].map((id) => new ec2.SecurityGroup(stack, id, { vpc }));
    one.connections.allowTo(other, HTTPS);
    secret.connections.allowTo(other, ec2.Port.tcp(5432));
    new ec2.Vpc(stack, 'Far', { maxAzs: 1 }).addInterfaceEndpoint('Sts', STS);
    const optional = vpc.addInterfaceEndpoint('Sts', STS).node.defaultChild as CfnResource;
    optional.cfnOptions.condition = new CfnCondition(stack, 'Wanted', { expression: Fn.conditionEquals(stack.region, 'eu-west-1') });
    expect(kindsAwaited(secret)).toEqual([]);
  });

  test.each<[string, (endpoint: ec2.InterfaceVpcEndpoint, secret: Construct) => void]>([
    ['a dependency', (endpoint, secret) => endpoint.node.addDependency(secret)],
    ['a dependency of its group', (endpoint, secret) => endpoint.connections.securityGroups[0].node.addDependency(secret)],
    [
      'a reference',
      (endpoint, secret) =>
        (endpoint.node.defaultChild as CfnResource).addPropertyOverride('Tags', [{ Key: 'a', Value: cfnOf(secret).ref }]),
    ],
  ])('no endpoint that waits for it through %s', (_, link) => {
    const [secret, other] = [add(), add('other')];
    link(vpc.addInterfaceEndpoint('Sts', STS), secret);
    expect([kindsAwaited(secret), kindsAwaited(other)]).toEqual([[], ['VPCEndpoint']]);
  });

  test('only one of two endpoints that each wait for the other Secret', () => {
    const secrets = [add(), add('other')];
    vpc.addInterfaceEndpoint('Sts', STS).node.addDependency(secrets[0]);
    vpc.addInterfaceEndpoint('Eks', { service: ec2.InterfaceVpcEndpointAwsService.EKS }).node.addDependency(secrets[1]);
    expect(secrets.flatMap((secret) => kindsAwaited(secret))).toEqual(['VPCEndpoint']);
  });
});

test('without vpc, a Secret waits for no network', () => {
  vpc.addInterfaceEndpoint('Sts', STS);
  expect(awaited(add('creds', {}))).toEqual([]);
});

test('a Secret waits for the rule that follows its source', () => {
  const secret = add();
  expect(awaited(secret, 'Events')).toMatchObject([{ Properties: { EventPattern: { resources: [expect.stringContaining('creds')] } } }]);
  expect(kindsAwaited(secret, 'Lambda')).toEqual(['Permission']);
});

test('the schedule waits for the Secrets that it counts, which are those that are sure to exist', () => {
  const [, , optional] = ['a', 'b', 'optional', 'removed'].map((id) => add(id));
  cfnOf(optional).cfnOptions.condition = new CfnCondition(stack, 'Wanted', { expression: Fn.conditionEquals(stack.region, 'eu-west-1') });
  stack.node.tryRemoveChild('removed');
  const schedule = stack.node.findAll().find(({ node }) => node.id === 'Every60Minutes')!;
  expect(awaited(schedule, 'Keelson').map(({ Properties }) => Properties.Name)).toEqual(['a', 'b']);
  const template = Template.fromStack(stack);
  template.hasResourceProperties('AWS::Events::Rule', { Targets: [{ Input: '{"resyncMinutes":"60","secretCount":2}' }] });
  template.hasResourceProperties('AWS::Lambda::Function', { Environment: { Variables: { SECRET_COUNT: '2' } } });
});
