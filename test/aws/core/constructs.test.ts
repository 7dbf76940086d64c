import { App, Fn, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as kms from 'aws-cdk-lib/aws-kms';
import { bundledFunction } from '../../../src/aws/core/bundled-function';
import { decryptStatement } from '../../../src/aws/core/decrypt';
import { orToken } from '../../../src/aws/core/props';
import { eksClusterName } from '../../../src/common/formats';

let stack: Stack;
beforeEach(() => {
  stack = new Stack(new App({ context: { '@aws-cdk/core:enablePartitionLiterals': true } }), 'Test', { env: { region: 'eu-west-1' } });
});

const only = (type: string) => Object.values(Template.fromStack(stack).findResources(type))[0].Properties;

describe('bundledFunction', () => {
  test('its role may only write its own logs', () => {
    bundledFunction(stack, 'subnets', {});
    expect(only('AWS::IAM::Role').ManagedPolicyArns).toBeUndefined();
    expect(only('AWS::IAM::Policy').PolicyDocument.Statement).toEqual([
      {
        Effect: 'Allow',
        Action: ['logs:CreateLogStream', 'logs:PutLogEvents'],
        Resource: { 'Fn::GetAtt': [only('AWS::Lambda::Function').LoggingConfig.LogGroup.Ref, 'Arn'] },
      },
    ]);
  });

  test('in a VPC it may also make network interfaces', () => {
    bundledFunction(stack, 'subnets', { vpc: new ec2.Vpc(stack, 'Vpc') });
    expect(JSON.stringify(only('AWS::IAM::Role').ManagedPolicyArns)).toContain('AWSLambdaVPCAccessExecutionRole');
  });
});

describe('decryptStatement', () => {
  const SECRET = 'arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-??????';
  const KEY = 'arn:aws:kms:eu-west-1:111122223333:key/1234';
  const StringLike = { 'kms:ViaService': 'secretsmanager.*.amazonaws.com', 'kms:EncryptionContext:SecretARN': [SECRET] };
  const statementFor = (key?: kms.IKey) => stack.resolve(decryptStatement(stack, [SECRET], key).toStatementJson());

  test('an imported key is named', () => {
    expect(statementFor(kms.Key.fromKeyArn(stack, 'Key', KEY))).toEqual({
      Effect: 'Allow',
      Action: 'kms:Decrypt',
      Resource: KEY,
      Condition: { StringLike },
    });
  });

  test('an alias becomes a condition on keys', () => {
    const { Resource, Condition } = statementFor(kms.Alias.fromAliasName(stack, 'Alias', 'alias/secrets'));
    expect(Resource).toBe('arn:aws:kms:*:*:key/*');
    expect(Condition).toEqual({ StringLike, 'ForAnyValue:StringEquals': { 'kms:ResourceAliases': 'alias/secrets' } });
  });

  test('an unknown key is still limited to the secrets', () => {
    expect(statementFor()).toMatchObject({ Resource: 'arn:aws:kms:*:*:key/*', Condition: { StringLike } });
  });
});

test('orToken checks all but tokens', () => {
  const format = orToken(eksClusterName);
  expect([format('production'), format(`eks-${Fn.importValue('stage')}`)]).toEqual([undefined, undefined]);
  expect(format('a b')).toContain('is not an EKS cluster name');
});
