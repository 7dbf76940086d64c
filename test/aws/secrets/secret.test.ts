import { App, CfnParameter, Duration, SecretValue, Stack } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import * as docdb from 'aws-cdk-lib/aws-docdb';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as kms from 'aws-cdk-lib/aws-kms';
import { LayerVersion } from 'aws-cdk-lib/aws-lambda';
import * as rds from 'aws-cdk-lib/aws-rds';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import * as aws from '../../../src/aws';
import { errorOf } from '../../helpers';

const RESOURCE = 'Custom::KeelsonKubernetesSecret';
const arnOf = (name: string, region = 'eu-west-1') => `arn:aws:secretsmanager:${region}:111122223333:secret:${name}-AbC123`;
const withoutSuffix = (name: string) => `arn:aws:secretsmanager:eu-west-1:111122223333:secret:${name}`;
const TARGET = { clusterName: 'production', namespace: 'shop' };

const newStack = () => new Stack(new App(), 'Secrets', { env: { account: '111122223333', region: 'eu-west-1' } });
const add = (stack: Stack, props: any = {}, id = 'creds') =>
  new aws.KubernetesSecretFromAwsSecretsManager(stack, id, {
    ...TARGET,
    secretsManagerArn: props.secret ? undefined : arnOf(id),
    ...props,
  });
const all = (stack: Stack, type: string) =>
  Object.values(Template.fromStack(stack).findResources(type)).map(({ Properties }) => Properties);
const statements = (stack: Stack, action: string) =>
  all(stack, 'AWS::IAM::ManagedPolicy')
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
    .filter(({ Action }) => [Action].flat().includes(action));

/** Fills in what CloudFormation would, with values of a realistic length. */
function deployed(json: any): any {
  if (json?.['Fn::Join']) return json['Fn::Join'][1].map(deployed).join(json['Fn::Join'][0]);
  if (json?.Ref || json?.['Fn::GetAtt']) return json.Ref?.startsWith('AWS::') ? 'aws' : arnOf('x'.repeat(100));
  if (Array.isArray(json)) return json.map(deployed);
  return json && typeof json === 'object' ? Object.fromEntries(Object.entries(json).map(([key, value]) => [key, deployed(value)])) : json;
}

describe('the function', () => {
  test('is one for each cluster, and another cluster replaces the resource', () => {
    const idsFor = (...clusters: string[]) => {
      const stack = newStack();
      clusters.forEach((clusterName, index) => add(stack, { clusterName }, `creds-${index}`));
      const template = Template.fromStack(stack);
      return [RESOURCE, 'AWS::Lambda::Function'].map((type) => Object.keys(template.findResources(type)));
    };
    expect(idsFor('a', 'a', 'b').map((ids) => ids.length)).toEqual([3, 2]);
    expect(idsFor('a')[0]).not.toEqual(idsFor('b')[0]);
  });

  test('keeps its ids when the cluster name is a token', () => {
    const ids = () => {
      const stack = newStack();
      add(stack, { clusterName: new CfnParameter(stack, 'Cluster').valueAsString });
      return Object.keys(Template.fromStack(stack).toJSON().Resources);
    };
    expect(ids()).toEqual(ids());
  });

  test('runs in a VPC, on which all its secrets must agree', () => {
    const stack = newStack();
    const vpc = new ec2.Vpc(stack, 'Vpc');
    expect(add(stack, { vpc }).connections.securityGroups).toHaveLength(1);
    expect(() => add(stack, {}, 'other')).toThrow('differ from those of [Secrets/creds]');
  });

  test('reports its errors as failures', () => {
    const secret = add(newStack());
    expect(secret.metricFailures()).toMatchObject({
      metricName: 'Errors',
      statistic: 'Sum',
      dimensions: { FunctionName: secret.handler.functionName },
    });
  });
});

describe('access to the cluster', () => {
  const entriesFor = (props: any) => {
    const stack = newStack();
    add(stack, props);
    return deployed(all(stack, 'AWS::EKS::AccessEntry'));
  };

  test('covers the Secrets of one namespace', () => {
    expect(entriesFor({})).toMatchObject([
      {
        KubernetesGroups: ['keelson:secret-sync:shop'],
        AccessPolicies: [
          {
            PolicyArn: 'arn:aws:eks::aws:cluster-access-policy/AmazonEKSSecretAdminPolicy',
            AccessScope: { Type: 'namespace', Namespaces: ['shop'] },
          },
        ],
      },
    ]);
  });

  test('can be left to RBAC, or to aws-auth', () => {
    expect(entriesFor({ clusterAccess: aws.ClusterAccess.RBAC_ONLY })[0].AccessPolicies).toBeUndefined();
    expect(entriesFor({ clusterAccess: aws.ClusterAccess.AWS_AUTH })).toEqual([]);
  });

  test('needs a cluster that takes access entries', () => {
    const stack = newStack();
    const kubectlLayer = LayerVersion.fromLayerVersionArn(stack, 'Kubectl', 'arn:aws:lambda:eu-west-1:111122223333:layer:kubectl:1');
    add(stack, {
      clusterName: new eks.Cluster(stack, 'Cluster', { version: eks.KubernetesVersion.V1_34, kubectlLayer, defaultCapacity: 0 })
        .clusterName,
    });
    expect(() => Template.fromStack(stack)).toThrow('set its authenticationMode');
  });

  test('cannot have one role name in two namespaces', () => {
    const stack = newStack();
    add(stack, { roleName: 'writer' });
    expect(() => add(stack, { roleName: 'writer', namespace: 'other' }, 'second')).toThrow('roleName "writer" is taken');
  });

  test('is the same for all secrets of a namespace', () => {
    const stack = newStack();
    expect(add(stack).role).toBe(add(stack, {}, 'second').role);
    expect(() => add(stack, { roleName: 'writer' }, 'third')).toThrow('shares this role');
  });
});

describe('the source', () => {
  const KEY = 'arn:aws:kms:eu-west-1:111122223333:key/1234';
  test.each<[string, (stack: Stack) => kms.IKey | undefined, object]>([
    ['an unknown key', () => undefined, { Resource: 'arn:aws:kms:*:*:key/*' }],
    ['an imported key', (stack) => kms.Key.fromKeyArn(stack, 'Key', KEY), { Resource: KEY }],
    [
      'an alias',
      (stack) => kms.Alias.fromAliasName(stack, 'Key', 'alias/secrets'),
      { Condition: { 'ForAnyValue:StringEquals': { 'kms:ResourceAliases': 'alias/secrets' } } },
    ],
  ])('can be decrypted under %s', (_, keyIn, expected) => {
    const stack = newStack();
    add(stack, { secret: Secret.fromSecretAttributes(stack, 'Source', { secretCompleteArn: arnOf('a'), encryptionKey: keyIn(stack) }) });
    const [statement] = deployed(statements(stack, 'kms:Decrypt'));
    expect(statement).toMatchObject(expected);
    expect(statement.Condition.StringLike['kms:EncryptionContext:SecretARN']).toEqual([arnOf('a')]);
  });

  test('known by name is called and matched by name', () => {
    const stack = newStack();
    add(stack, { secret: Secret.fromSecretNameV2(stack, 'Source', 'ci-github') });
    expect(all(stack, RESOURCE)[0].SecretId).toBe('ci-github');
    expect(deployed(statements(stack, 'secretsmanager:GetSecretValue'))[0].Resource).toMatch(/:secret:ci-github-\?{6}$/);
    expect(all(stack, 'AWS::Events::Rule')[0].EventPattern.detail).toEqual({ labelUpdated: ['AWSCURRENT'], name: ['ci-github'] });
  });

  test.each(['prod/api-secret', 'prod/api', 'a-123456-github'])(
    'imported by the partial ARN of %s is called and matched by that name',
    (name) => {
      const stack = newStack();
      const partial = withoutSuffix(name);
      add(stack, { secret: Secret.fromSecretPartialArn(stack, 'Source', partial) });
      expect(all(stack, RESOURCE)[0].SecretId).toBe(name);
      expect(statements(stack, 'secretsmanager:GetSecretValue')[0].Resource).toBe(`${partial}-??????`);
      expect(all(stack, 'AWS::Events::Rule')[0].EventPattern.detail.name).toEqual([name]);
    },
  );

  test.each(['secret', 'SECRET', 'GitHub', 'apiKey', 'prodDB', 'k8sAPI', 'oauth2', '202401'])(
    'whose ARN ends in -%s is granted and matched as a full ARN and as a partial one',
    (end) => {
      const stack = newStack();
      const arn = withoutSuffix(`prod/api-${end}`);
      add(stack, { secretsManagerArn: arn });
      const both = [arn, `${arn}-??????`];
      expect(statements(stack, 'secretsmanager:GetSecretValue')[0].Resource).toEqual(both);
      expect(statements(stack, 'kms:Decrypt')[0].Condition.StringLike['kms:EncryptionContext:SecretARN']).toEqual(both);
      const patterns = all(stack, 'AWS::Events::Rule').flatMap(({ EventPattern }) => EventPattern ?? []);
      expect(patterns).toMatchObject([{ resources: [arn] }, { detail: { name: [`prod/api-${end}`] } }]);
    },
  );

  test.each<[string, (stack: Stack) => object]>([
    ['has a random suffix', () => ({ secretsManagerArn: withoutSuffix('api-a1B2c3') })],
    ['is said to be complete', (stack) => ({ secret: Secret.fromSecretCompleteArn(stack, 'Source', withoutSuffix('api-secret')) })],
  ])('whose ARN %s is granted by that ARN alone', (_, propsIn) => {
    const stack = newStack();
    add(stack, propsIn(stack));
    expect(statements(stack, 'secretsmanager:GetSecretValue')[0].Resource).toBe(all(stack, RESOURCE)[0].SecretId);
  });

  test('of this app but in another region is granted with its unknown suffix', () => {
    const stack = newStack();
    const far = new Stack(stack.node.root, 'Far', { env: { account: '111122223333', region: 'us-east-1' } });
    add(stack, { secret: new Secret(far, 'Source', { secretName: 'shared' }) });
    expect(deployed(statements(stack, 'secretsmanager:GetSecretValue'))[0].Resource).toMatch(/us-east-1:.*:secret:shared-\?{6}$/);
  });

  test('may still be waiting for a lookup', () => {
    expect(add(newStack(), { secretsManagerArn: 'dummy-value-for-/arn' }).secretName).toBe('creds');
  });

  test('in another region warns that only the schedule applies', () => {
    const stack = newStack();
    add(stack, { secretsManagerArn: arnOf('far', 'us-east-1'), resyncInterval: Duration.minutes(5) });
    Annotations.fromStack(stack).hasWarning('*', Match.stringLikeRegexp('up to 5 minutes'));
    expect(all(stack, 'AWS::Events::Rule').map(({ ScheduleExpression }) => ScheduleExpression)).toEqual(['rate(5 minutes)']);
  });
});

describe('a hundred secrets', () => {
  test.each<[string, (stack: Stack, index: number) => object]>([
    ['by ARN', () => ({})],
    [
      'of this stack, each with a key and a namespace',
      (stack, index) => ({
        namespace: `n${index}`,
        secret: new Secret(stack, `S${index}`, {
          encryptionKey: kms.Key.fromKeyArn(stack, `K${index}`, `arn:aws:kms:eu-west-1:111122223333:key/${index}`),
        }),
      }),
    ],
  ])('%s stay inside every limit, and one more is refused', (_, propsFor) => {
    const stack = newStack();
    for (let index = 0; index < 100; index++) add(stack, propsFor(stack, index), `creds-${index}`);
    const template = Template.fromStack(stack).toJSON();
    const longest = (documents: unknown[]) => Math.max(...documents.map((document) => JSON.stringify(deployed(document)).length));
    const rules = all(stack, 'AWS::Events::Rule');

    expect(Object.keys(template.Resources).length).toBeLessThanOrEqual(500);
    expect(JSON.stringify(template, null, 1).length).toBeLessThan(1_000_000);
    expect(all(stack, 'AWS::IAM::ManagedPolicy').length).toBeLessThanOrEqual(9);
    expect(longest(all(stack, 'AWS::IAM::ManagedPolicy').map(({ PolicyDocument }) => PolicyDocument))).toBeLessThanOrEqual(6144);
    expect(longest(all(stack, 'AWS::IAM::Policy').map(({ PolicyDocument }) => PolicyDocument))).toBeLessThanOrEqual(10_240);
    expect(longest(rules.map(({ EventPattern }) => EventPattern ?? {}))).toBeLessThanOrEqual(2048);
    expect(longest([all(stack, 'AWS::Lambda::Permission')])).toBeLessThan(20_480 / 2);
    expect(rules.flatMap(({ EventPattern }) => EventPattern?.resources ?? [])).toHaveLength(100);
    expect(statements(stack, 'secretsmanager:GetSecretValue').flatMap(({ Resource }) => Resource)).toHaveLength(100);
    expect(() => add(stack, {}, 'one-more')).toThrow('a stack can sync 100 secrets to one cluster');
  });

  test('whose ARNs could all be partial fit too', () => {
    const stack = newStack();
    for (let index = 0; index < 100; index++) {
      add(stack, { secretsManagerArn: withoutSuffix(`production/payments/service-${index}/database-secret`) }, `creds-${index}`);
    }
    expect(statements(stack, 'secretsmanager:GetSecretValue').flatMap(({ Resource }) => Resource)).toHaveLength(200);
  });

  describe('with long ARNs that could be partial', () => {
    const arnsOfLength = (length: number) =>
      Array.from({ length: 100 }, (_, index) => `${withoutSuffix(`${index}/`).padEnd(length - '-secret'.length, 'x')}-secret`);
    const stackOf = (arns: string[], intervals = 1) => {
      const stack = newStack();
      arns.forEach((arn, index) =>
        add(stack, { secretsManagerArn: arn, resyncInterval: Duration.minutes(60 + (index % intervals)) }, `creds-${index}`),
      );
      return stack;
    };
    const granted = (stack: Stack) => statements(stack, 'secretsmanager:GetSecretValue').flatMap(({ Resource }) => Resource);
    // The most that fits when each ARN is granted once, as it is.
    const LONGEST = 239;

    test('get one pattern each where two do not fit', () => {
      const arns = arnsOfLength(LONGEST - 1);
      expect(granted(stackOf(arns))).toEqual(arns.map((arn) => `${arn}*`));
    });

    test('fit wherever full ARNs do, and no further', () => {
      const arns = arnsOfLength(LONGEST);
      expect(granted(stackOf(arns))).toEqual(arns);
      expect(() => Template.fromStack(stackOf(arnsOfLength(LONGEST + 1)))).toThrow('fill 10 IAM policies');
    });

    test('give up rules for their names before a schedule is refused', () => {
      const arns = arnsOfLength(LONGEST);
      const stack = stackOf(arns, 25);
      const { Resources } = Template.fromStack(stack).toJSON();
      const rules = all(stack, 'AWS::Events::Rule');
      expect(rules).toHaveLength(40);
      expect(rules.flatMap(({ EventPattern }) => EventPattern?.resources ?? [])).toEqual(arns);
      expect(rules.filter(({ ScheduleExpression }) => ScheduleExpression)).toHaveLength(25);
      const awaited = Object.values<any>(Resources).flatMap(({ DependsOn }) => DependsOn ?? []);
      expect(awaited.filter((id) => !Resources[id])).toEqual([]);
    });
  });

  test('with very long names are refused rather than deployed over the limit', () => {
    const stack = newStack();
    for (let index = 0; index < 100; index++) add(stack, { secretsManagerArn: arnOf(`${index}${'x'.repeat(500)}`) }, `creds-${index}`);
    expect(() => Template.fromStack(stack)).toThrow(/fill \d+ IAM policies/);
  });
});

test.each([
  [{ secretsManagerArn: undefined }, 'give exactly one of secretsManagerArn, secret'],
  [{ secretsManagerArn: 'arn:aws:secretsmanager:eu-west-1:111122223333:secret:partial' }, 'Secret.fromSecretNameV2'],
  [{ secretName: 'Creds' }, 'secretName "Creds" is not a legal name'],
  [{ keyMapping: {} }, 'keyMapping is empty'],
  [{ keyMapping: { a: 'no good' } }, 'is not a legal data key'],
  [{ keyMapping: { a: 'X' }, templates: { X: '{{a}}' } }, 'the key "X" twice'],
  [{ valueKey: 'a', keyMapping: { a: 'b' } }, 'keyMapping would be ignored'],
  [{ templates: { a: '{{b | upper}}' } }, 'use one of url, json, base64'],
  [{ templates: { a: '{{b}' } }, 'starts no placeholder'],
  [{ type: 'kubernetes.io/tls', valueKey: 'tls.crt' }, 'needs tls.key'],
  [{ annotations: { 'keelson/owners': 'me' } }, 'reserved'],
  [{ templates: { a: '{{ .password }}' } }, 'dot of Go templates'],
  [{ templates: { a: SecretValue.secretsManager('other').unsafeUnwrap() } }, 'dynamic reference'],
  [{ type: 'tls' }, 'such as kubernetes.io/tls'],
  [{ secretsManagerArn: 'arn:aws:rds:eu-west-1:111122223333:db:shop' }, 'is the ARN of a database'],
  [{ secretsManagerArn: Secret.fromSecretNameV2(newStack(), 'ByName', 'prod/pd').secretArn }, 'Secret.fromSecretNameV2'],
  [{ rollout: { deployment: ['api'] } }, 'names no workload'],
  [{ rollout: {} }, 'names no workload'],
  [{ resyncInterval: Duration.seconds(90) }, 'resyncInterval 1 minute 30 seconds is not'],
  [{ securityGroups: [] }, 'vpc is not set'],
])('%j is refused', (props, message) => expect(errorOf(() => add(newStack(), props))).toContain(message));

test('two constructs cannot write one Secret', () => {
  const stack = newStack();
  add(stack);
  expect(() => add(stack, { secretName: 'creds' }, 'again')).toThrow('shop/creds is also written by [Secrets/creds]');
});

describe('RdsCredentialSecret', () => {
  const engine = rds.DatabaseInstanceEngine.postgres({ version: rds.PostgresEngineVersion.VER_17 });
  const instanceType = new ec2.InstanceType('r6g.large');

  test.each<[string, (stack: Stack, vpc: ec2.Vpc) => any, RegExp]>([
    [
      'an instance with a managed secret',
      (stack, vpc) => new rds.DatabaseInstance(stack, 'Db', { vpc, engine, manageMasterUserPassword: true }),
      /MasterUserSecret.SecretArn/,
    ],
    ['an instance with an attached secret', (stack, vpc) => new rds.DatabaseInstance(stack, 'Db', { vpc, engine }), /Attachment/],
    [
      'a DocumentDB cluster',
      (stack, vpc) => new docdb.DatabaseCluster(stack, 'Db', { vpc, instanceType, masterUser: { username: 'app' } }),
      /Attachment/,
    ],
  ])('reads the secret of %s', (_, create, reference) => {
    const stack = newStack();
    new aws.RdsCredentialSecret(stack, 'db', { ...TARGET, database: create(stack, new ec2.Vpc(stack, 'Vpc')) });
    expect(JSON.stringify(all(stack, RESOURCE)[0].SecretId)).toMatch(reference);
  });

  test("takes a managed secret's ARN, and keyMapping replaces the default keys", () => {
    const stack = newStack();
    new aws.RdsCredentialSecret(stack, 'db', {
      ...TARGET,
      rdsManagedMasterCredentialArn: arnOf('rds!db-1234'),
      keyMapping: { password: 'PGPASSWORD' },
    });
    expect(all(stack, RESOURCE)[0].KeyMapping).toEqual({ password: 'PGPASSWORD' });
  });

  test('serves an ARN that could be partial', () => {
    const stack = newStack();
    const arn = withoutSuffix('shop/db-master');
    new aws.RdsCredentialSecret(stack, 'db', { ...TARGET, rdsManagedMasterCredentialArn: arn });
    expect(statements(stack, 'secretsmanager:DescribeSecret')[0].Resource).toEqual([arn, `${arn}-??????`]);
  });

  test('refuses a generated secret that the database does not use', () => {
    const stack = newStack();
    const database = new rds.DatabaseInstance(stack, 'Db', { vpc: new ec2.Vpc(stack, 'Vpc'), engine });
    new aws.RdsCredentialSecret(stack, 'db', { ...TARGET, database });
    (database.node.defaultChild as rds.CfnDBInstance).manageMasterUserPassword = true;
    expect(() => Template.fromStack(stack)).toThrow('its secret is one that the CDK generated');
  });

  test('refuses a database whose secret is unknown', () => {
    const stack = newStack();
    const database = rds.DatabaseCluster.fromDatabaseClusterAttributes(stack, 'Db', { clusterIdentifier: 'db' });
    expect(() => new aws.RdsCredentialSecret(stack, 'db', { ...TARGET, database })).toThrow('pass secret or rdsManagedMasterCredentialArn');
  });
});
