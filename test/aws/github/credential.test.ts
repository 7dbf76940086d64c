import * as fs from 'fs';
import * as path from 'path';
import { App, CfnParameter, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { AwsSolutionsChecks } from 'cdk-nag';
import { BuildsStack } from '../../../examples/builds/builds';
import { PRODUCTION } from '../../../examples/environment';
import { newApp } from '../../../examples/stacks/app';
import { acknowledgeKeelson } from '../../../examples/stacks/nag-exceptions';
import { GitHubAccess, GitHubAppCredential } from '../../../src/aws';
import { PERMISSIONS } from '../../../src/aws/github/permissions';
import { errorOf, scratch } from '../../helpers';
import { PUBLISHED_PERMISSIONS } from '../../lab/github';
import { ROOT } from '../../samples';

const SECRET = 'AWS::SecretsManager::Secret';
const KEY_ARN = 'arn:aws:kms:eu-west-1:111122223333:key/0f6a3c1e-5b7d-4c2a-9e18-3d4f5a6b7c8d';
const newStack = () => new Stack(new App({ outdir: scratch() }), 'Builds', { env: { account: '111122223333', region: 'eu-west-1' } });

let stack: Stack;
beforeEach(() => {
  stack = newStack();
});

const credential = (props: object = {}) => new GitHubAppCredential(stack, 'Deps', { repos: ['myorg/private-libs'], ...props });
const role = () => new iam.Role(stack, 'Builder', { assumedBy: new iam.AccountRootPrincipal() });
const all = (type: string) => Object.values(Template.fromStack(stack).findResources(type));
const statementsOf = (type: string) => all(type)[0].Properties.PolicyDocument.Statement;
const warningsOf = (construct: GitHubAppCredential) =>
  construct.node.metadata.filter(({ type }) => type === 'aws:cdk:warning').map(({ data }) => data);
const names = (count: number) => Array.from({ length: count }, (_, index) => `myorg/${String(index).padStart(100, 'r')}`);

test('the secret is empty and retained', () => {
  credential();
  expect(all(SECRET)).toEqual([
    {
      Type: SECRET,
      Properties: {
        Description: expect.any(String),
        Tags: [{ Key: 'keelson:github-scope', Value: { Ref: expect.stringMatching(/^DepsScope0/) } }],
      },
      DeletionPolicy: 'RetainExceptOnCreate',
      UpdateReplacePolicy: 'Retain',
    },
  ]);
});

test('no change of scope or broker touches the secret', () => {
  const secretOf = (props: object) => {
    stack = newStack();
    credential(props);
    return Template.fromStack(stack).findResources(SECRET);
  };
  expect(secretOf({ repos: names(500), permissions: { issues: 'write' }, apiUrl: 'https://git.example.com/api/v3', broker: true })).toEqual(
    secretOf({}),
  );
});

test.each([
  [{}, { owner: 'myorg', repositories: ['private-libs'], permissions: { contents: 'read' }, apiUrl: 'https://api.github.com' }],
  [
    { repos: ['my_org/*'], permissions: { workflows: GitHubAccess.WRITE }, apiUrl: 'https://git.example.com:8443/api/v3/' },
    { owner: 'my_org', allRepositories: true, permissions: { workflows: 'write' }, apiUrl: 'https://git.example.com:8443/api/v3' },
  ],
  [
    { repos: ['MyOrg/.github', 'myorg/a.js'], apiUrl: 'https://api.acme.ghe.com' },
    { owner: 'MyOrg', repositories: ['.github', 'a.js'], permissions: { contents: 'read' }, apiUrl: 'https://api.acme.ghe.com' },
  ],
])('%j is stored as its scope', (props, scope) => {
  expect(warningsOf(credential(props))).toEqual([]);
  expect(all('AWS::SSM::Parameter').map(({ Properties }) => JSON.parse(Properties.Value))).toEqual([scope]);
});

test.each([{}, { kmsKeyAlias: 'alias/secrets' }])('grantRead gives what the managed policy does, with %j', (props) => {
  credential(props).grantRead(role()).assertSuccess();
  expect(statementsOf('AWS::IAM::Policy')).toEqual(statementsOf('AWS::IAM::ManagedPolicy'));
  expect(statementsOf('AWS::IAM::Policy').flatMap(({ Action }: any) => Action)).toEqual([
    'secretsmanager:DescribeSecret',
    'secretsmanager:GetSecretValue',
    'ssm:GetParameter',
    ...('kmsKeyAlias' in props ? ['kms:Decrypt'] : []),
  ]);
});

test('an imported key encrypts the secret, and may decrypt only that', () => {
  const { secretArn } = credential({ encryptionKey: kms.Key.fromKeyArn(stack, 'Key', KEY_ARN) });
  expect(all(SECRET)[0].Properties.KmsKeyId).toBe(KEY_ARN);
  expect(statementsOf('AWS::IAM::ManagedPolicy').at(-1)).toMatchObject({
    Resource: KEY_ARN,
    Condition: { StringLike: { 'kms:EncryptionContext:SecretARN': [stack.resolve(secretArn)] } },
  });
});

test('the script paths are absolute, shipped, and kept out of the template', () => {
  const { populateScriptPath, mintScriptPath } = credential();
  const { bin, files } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  expect([populateScriptPath, mintScriptPath]).toEqual(
    [bin['keelson-github-populate'], bin['keelson-github-mint']].map((file) => path.join(ROOT, file)),
  );
  for (const script of [populateScriptPath, mintScriptPath]) fs.accessSync(script, fs.constants.X_OK);
  expect(files).toContain('scripts');
  expect(JSON.stringify(Template.fromStack(stack))).not.toContain(ROOT);
});

test('without a broker there is no function, and nothing to invoke', () => {
  const plain = credential();
  expect(plain.brokerArn).toBeUndefined();
  expect(stack.resolve(plain.iamReadPolicyArn)).toEqual({ Ref: expect.stringMatching(/^DepsReadPolicy/) });
  expect(() => plain.grantMint(role())).toThrow('[Builds/Deps] grantMint needs a broker; set broker to true');
  expect(all('AWS::Lambda::Function')).toEqual([]);
});

test('with a broker the key cannot be shared', () => {
  const brokered = credential({ broker: true });
  expect(() => brokered.grantRead(role())).toThrow(/grantRead would share the private key.*use grantMint/);
  expect(() => brokered.iamReadPolicyArn).toThrow(/iamReadPolicyArn would share the private key.*use grantMint/);
  expect(all('AWS::IAM::ManagedPolicy')).toEqual([]);
});

test('a builder in another stack makes no cycle', () => {
  const other = new Stack(stack.node.root, 'Other', { env: { account: stack.account, region: stack.region } });
  credential({ encryptionKey: new kms.Key(stack, 'Key') }).grantRead(
    new iam.Role(other, 'Builder', { assumedBy: new iam.AccountRootPrincipal() }),
  );
  Template.fromStack(other).resourceCountIs('AWS::IAM::Policy', 1);
  expect([stack.dependencies, other.dependencies.map(({ stackName }) => stackName)]).toEqual([[], ['Builds']]);
});

test("the permission table is GitHub's", () => {
  expect(Object.fromEntries(PERMISSIONS)).toEqual(PUBLISHED_PERMISSIONS);
});

test('an unknown permission warns, and is kept', () => {
  expect(warningsOf(credential({ permissions: { content: 'read' } }))).toEqual([
    expect.stringMatching(/"content".*keelson:unknown-github-permission:content/),
  ]);
  expect(all('AWS::SSM::Parameter')[0].Properties.Value).toContain('"permissions":{"content":"read"}');
});

test.each<[object, string]>([
  [{ repos: undefined }, 'repos is required'],
  [{ repos: [] }, 'is empty'],
  [{ repos: 'myorg/a' }, 'is not a list'],
  [{ repos: ['*'] }, 'names no owner'],
  ...['libs', 'a/b/c', 'myorg/lib-*', '*/*', 'myorg/..', 'myorg/a b', 'https://github.com/a/b', 7].map((repo): [object, string] => [
    { repos: [repo] },
    'is not "owner/name" or "owner/*"',
  ]),
  [{ repos: ['myorg/libs.git'] }, 'ends in ".git"'],
  [{ repos: ['a/x', 'b/x'] }, 'has the owners ["a","b"]'],
  [{ repos: ['a/x', 'a/*'] }, 'covers the others'],
  [{ repos: ['a/x', 'A/X'] }, 'repeats ["a/x"]'],
  [{ repos: names(501) }, 'has 501 entries, but GitHub takes 500'],
  [{ permissions: {} }, 'permissions is empty'],
  [{ permissions: ['contents'] }, 'is not a map'],
  [{ permissions: { 'pull-requests': 'read' } }, 'write "pull_requests"'],
  [{ permissions: { pullRequests: 'read' } }, 'write "pull_requests"'],
  [{ permissions: { 'a"b': 'read' } }, 'is not a permission name'],
  [{ permissions: { contents: 'READ' } }, 'is not one of read, write, admin'],
  [{ permissions: { contents: 'admin' } }, '"admin" is not one of read, write'],
  [{ permissions: { workflows: 'read' } }, '"read" is not one of write'],
  ...[
    'http://git.example.com/api/v3',
    'https://git.example.com',
    'https://me:pw@git.example.com/api/v3',
    'https://git.example.com/api/v3?a',
  ].map((apiUrl): [object, string] => [{ apiUrl }, 'is not "https://HOST/api/v3"']),
  [{ apiUrl: 'https://github.com/api/v3' }, 'leave it out for github.com'],
  [{ kmsKeyAlias: 'secrets' }, 'is not an alias name'],
  [{ kmsKeyAlias: 'alias/aws/ssm' }, 'is managed by AWS'],
  [{ encryptionKey: KEY_ARN }, 'is not a KMS key'],
  [{ broker: 'true' }, 'is not true or false'],
])('bad props are refused (%#)', (props, problem) => {
  expect(errorOf(() => credential(props))).toContain(problem);
});

test('problems come all at once', () => {
  const parameter = new CfnParameter(stack, 'Repo').valueAsString;
  expect(
    errorOf(() => credential({ repos: [`myorg/${parameter}`], encryptionKey: new kms.Key(stack, 'Key'), kmsKeyAlias: 'alias/a' })),
  ).toMatch(/^2 problems:\n.*not known until the deploy.*\n.*kmsKeyAlias would be ignored/);
});

test('permissions that outgrow a parameter are refused', () => {
  credential({ permissions: Object.fromEntries(names(40).map((name) => [name.slice(6), 'read'])) });
  expect(() => Template.fromStack(stack)).toThrow('outgrows an SSM parameter');
});

test('the example passes cdk-nag, with an alias too', () => {
  const app = newApp(scratch());
  new GitHubAppCredential(new BuildsStack(app, 'Builds', PRODUCTION), 'Other', { repos: ['myorg/*'], kmsKeyAlias: 'alias/secrets' });
  const findings = () =>
    [...new Set(new AwsSolutionsChecks().validateScope(app).violations.map(({ ruleName }) => ruleName.split('[')[0]))].sort();
  app.synth();
  expect(findings()).toEqual(['AwsSolutions-IAM5', 'AwsSolutions-SMG4']);
  acknowledgeKeelson(app);
  expect(findings()).toEqual([]);
});

test('a grant that would do nothing is refused', () => {
  const deps = credential();
  expect(() => deps.grantRead(new iam.ArnPrincipal('arn:aws:iam::111122223333:role/ci'))).toThrow('has no policy to add to');
  expect(() => deps.grantRead(iam.Role.fromRoleArn(stack, 'Far', 'arn:aws:iam::444455556666:role/ci'))).toThrow(
    'is in the account 444455556666',
  );
});

test('the packages permission warns, since the registries do not take these tokens', () => {
  const warnings = credential({ permissions: { packages: GitHubAccess.READ } }).node.metadata.map(({ data }) => data);
  expect(warnings).toEqual([expect.stringContaining('keelson:github-packages')]);
});
