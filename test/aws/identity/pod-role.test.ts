import { App, CfnParameter, Environment, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { PodRole } from '../../../src/aws';
import { nag } from '../../examples/nag';
import { errorOf, scratch } from '../../helpers';

const ENV = { account: '111122223333', region: 'eu-west-1' };
const CHECKOUT = { clusterName: 'production', namespace: 'shop', serviceAccountName: 'checkout' };
const ISSUER = 'oidc.eks.eu-west-1.amazonaws.com/id/0A1B';
const IRSA_TRUST = {
  Action: 'sts:AssumeRoleWithWebIdentity',
  Effect: 'Allow',
  Principal: { Federated: `arn:aws:iam::111122223333:oidc-provider/${ISSUER}` },
  Condition: { StringEquals: { [`${ISSUER}:aud`]: 'sts.amazonaws.com', [`${ISSUER}:sub`]: 'system:serviceaccount:shop:checkout' } },
};

let app: App;
let stack: Stack;
beforeEach(() => {
  app = new App({ outdir: scratch(), context: { '@aws-cdk/core:enablePartitionLiterals': true } });
  stack = new Stack(app, 'Shop', { env: ENV });
});

const podRole = (props: object = {}, id = 'Checkout') => new PodRole(stack, id, { ...CHECKOUT, ...props });
const resources = () => Template.fromStack(stack).toJSON().Resources;
const only = (type: string) => Object.values(Template.fromStack(stack).findResources(type))[0];
const trust = () => only('AWS::IAM::Role').Properties.AssumeRolePolicyDocument;

/** What CloudFormation makes of text, when every parameter has this value. */
function evaluate(node: any, parameter: string): any {
  if (Array.isArray(node)) return node.map((item) => evaluate(item, parameter));
  if (typeof node === 'string') return node;
  if (node.Ref) return parameter;
  const [separator, subject] = evaluate(node['Fn::Join'] ?? node['Fn::Split'], parameter);
  return node['Fn::Join'] ? subject.join(separator) : subject.split(separator);
}

describe('with Pod Identity', () => {
  test('it trusts one ServiceAccount of one cluster, in this account', () => {
    podRole();
    expect(trust().Statement).toEqual([
      {
        Action: ['sts:AssumeRole', 'sts:TagSession'],
        Effect: 'Allow',
        Principal: { Service: 'pods.eks.amazonaws.com' },
        Condition: {
          StringEquals: {
            'aws:RequestTag/eks-cluster-arn': 'arn:aws:eks:eu-west-1:111122223333:cluster/production',
            'aws:RequestTag/kubernetes-namespace': 'shop',
            'aws:RequestTag/kubernetes-service-account': 'checkout',
          },
        },
      },
    ]);
  });

  test('grants go to the role, and the association waits for them', () => {
    const role = podRole();
    sqs.Queue.fromQueueArn(stack, 'Queue', 'arn:aws:sqs:eu-west-1:111122223333:orders').grantSendMessages(role);
    expect(only('AWS::IAM::Policy').Properties.Roles).toEqual([stack.resolve(role.role.roleName)]);

    const { Properties, DependsOn } = only('AWS::EKS::PodIdentityAssociation');
    const RoleArn = stack.resolve(role.role.roleArn);
    expect(Properties).toEqual({ ClusterName: 'production', Namespace: 'shop', ServiceAccount: 'checkout', RoleArn });
    expect(DependsOn.map((id: string) => resources()[id].Type)).toContain('AWS::IAM::Policy');
  });

  test('a second role for one ServiceAccount is refused, in any stack of that account and region', () => {
    podRole();
    podRole({ clusterName: 'staging' }, 'Staging');
    podRole({ oidcIssuerUrl: ISSUER }, 'Irsa');
    const inStack = (id: string, env?: Environment) => new PodRole(new Stack(app, id, { env }), 'Checkout', CHECKOUT);
    inStack('Ohio', { ...ENV, region: 'us-east-2' });
    inStack('Anywhere');
    inStack('Elsewhere');
    expect(errorOf(() => inStack('Again', ENV))).toBe(
      '[Again/Checkout] shop/checkout already has the role [Shop/Checkout], and can have only one; grant to that',
    );
  });
});

describe('with IRSA', () => {
  test.each([ISSUER, `https://${ISSUER}`])('the issuer %s gives an exact subject and audience, and no association', (oidcIssuerUrl) => {
    expect(podRole({ oidcIssuerUrl, roleName: 'checkout' }).association).toBeUndefined();
    expect(trust().Statement).toEqual([IRSA_TRUST]);
    expect(Object.values(resources())).toMatchObject([
      { Properties: { RoleName: 'checkout' }, Metadata: { 'keelson:pod-role': CHECKOUT } },
    ]);
  });

  test.each([ISSUER, `https://${ISSUER}`])('a token that turns out to be %s gives the same, with no other resource', (value) => {
    podRole({ oidcIssuerUrl: new CfnParameter(stack, 'Issuer').valueAsString });
    expect(JSON.parse(evaluate(trust(), value)).Statement).toEqual([IRSA_TRUST]);
    expect(Object.keys(resources())).toHaveLength(1);
  });

  test('trust that is added later is kept, with a token too', () => {
    const { role } = podRole({ oidcIssuerUrl: new CfnParameter(stack, 'Issuer').valueAsString });
    role.assumeRolePolicy!.addStatements(
      new iam.PolicyStatement({ actions: ['sts:AssumeRole'], principals: [new iam.AccountRootPrincipal()] }),
    );
    expect(JSON.parse(evaluate(trust(), ISSUER)).Statement).toMatchObject([IRSA_TRUST, { Action: 'sts:AssumeRole' }]);
  });
});

test('cdk-nag finds nothing', () => {
  podRole();
  podRole({ oidcIssuerUrl: new CfnParameter(stack, 'Issuer').valueAsString }, 'Irsa');
  expect(nag(app)).toEqual([]);
});

test.each([
  [{ clusterName: 'arn:aws:eks:eu-west-1:111122223333:cluster/production' }, 'is not an EKS cluster name'],
  [{ namespace: '*' }, 'namespace "*" is not a legal name'],
  [{ serviceAccountName: undefined }, 'serviceAccountName is required'],
  [{ oidcIssuerUrl: `https://${ISSUER}/` }, 'is not an OIDC issuer'],
  [{ oidcIssuerUrl: IRSA_TRUST.Principal.Federated }, 'is not an OIDC issuer'],
  [{ roleName: 'shop/checkout' }, 'is not a role name'],
])('%j is refused', (props, message) => {
  expect(errorOf(() => podRole(props))).toContain(message);
});
