import { randomUUID } from 'crypto';
import * as kms from 'aws-cdk-lib/aws-kms';
import { GitHubAccess } from '../../../src/aws';
import { describeLive } from '../../lab';
import { AWS, jsonReply, roleMay, serve, statementsOf, useAws } from '../../lab/aws';
import { grantedActions } from '../../lab/aws/iam';
import { Deployed, LabApp, useCredentials, useGitHub } from '../../lab/github';

const DECLARED = { owner: 'myorg', repositories: ['private-libs', 'tools'], permissions: { contents: 'write', issues: 'read' } };
const PROPS = {
  repos: ['myorg/private-libs', 'myorg/tools'],
  permissions: { contents: GitHubAccess.WRITE, issues: GitHubAccess.READ },
  broker: true,
};

describeLive('the GitHub broker', AWS, () => {
  const aws = useAws();
  const github = useGitHub();
  const credentials = useCredentials(aws, github);
  let deployed: Deployed;

  async function deploy(props: object = {}) {
    deployed = await credentials.deploy({ ...PROPS, ...props });
    await credentials.populate(deployed);
  }

  const ask = async (request: unknown = {}) => (await aws.invoke(deployed.brokerArn!, request)).result;
  const brokerRole = () => deployed.stack.ofType('AWS::Lambda::Function')[0].properties.Role;
  const statuses = () => github.requests.map(({ status }) => status);

  async function minted(request: unknown = {}) {
    const answer = await ask(request);
    expect(answer).toEqual({ token: expect.any(String), expiresAt: expect.stringMatching(/^\d{4}-.*Z$/), apiUrl: github.url });
    return github.scopeOf(answer.token);
  }

  async function refusal(request: unknown = {}) {
    const answer = await ask(request);
    expect([answer, github.tokens]).toEqual([{ error: expect.any(String) }, []]);
    return answer.error;
  }

  afterEach(() => {
    expect(aws.refused()).toEqual([]);
    const visible = JSON.stringify([
      aws.templates,
      aws.calls,
      aws.invocations.map(({ logs, error, result }) => [logs, error, result?.error]),
    ]);
    expect(github.secrets.filter((secret) => visible.includes(secret))).toEqual([]);
  });

  describe('the scope', () => {
    test('is the declared one, or a part of it, and is logged', async () => {
      await deploy();
      expect(await minted()).toEqual(DECLARED);
      expect(await minted({ repositories: ['MyOrg/Tools', 'tools'], permissions: { contents: 'read' } })).toEqual({
        owner: 'myorg',
        repositories: ['tools'],
        permissions: { contents: 'read' },
      });
      expect(aws.invocations[1].logs).toContain('minted {"owner":"myorg","repositories":["tools"],"permissions":{"contents":"read"}');
    });

    test('cannot be widened, even to what the app has', async () => {
      await deploy();
      for (const request of [{ repositories: ['payroll'] }, { repositories: ['octocat/tools'] }, { permissions: { issues: 'write' } }]) {
        expect(await refusal(request)).toContain('outside the declared');
      }
      expect(await refusal({ apiUrl: github.url })).toContain('takes only repositories, permissions and host');
      expect([github.requests, aws.callsOf('secretsmanager:*')]).toEqual([[], []]);
    });

    test("may be all of a user's installation", async () => {
      await deploy({ repos: ['octocat/*'], permissions: undefined });
      expect(await refusal({ repositories: ['myorg/tools'] })).toContain('outside the declared');
      expect(await minted()).toEqual({ owner: 'octocat', repositories: ['dotfiles', 'tools'], permissions: { contents: 'read' } });
      expect(await minted({ repositories: ['tools'] })).toMatchObject({ owner: 'octocat', repositories: ['tools'] });
    });

    test('grows to 500 of the longest names and shrinks again, with no new key', async () => {
      const names = Array.from({ length: 500 }, (_, index) => String(index).padStart(100, 'r'));
      github.installations[0].repositories.push(...names);
      await deploy();
      expect(await minted()).toEqual(DECLARED);
      await credentials.deploy({ ...PROPS, repos: names.map((name) => `myorg/${name}`) }, deployed.stack);
      expect(await minted()).toEqual({ ...DECLARED, repositories: names });
      expect(deployed.stack.ofType('AWS::SSM::Parameter')).toHaveLength(14);
      expect(JSON.stringify(statementsOf(aws.resources, brokerRole())).length).toBeLessThan(6144);
      await credentials.deploy({ repos: ['myorg/tools'], broker: true }, deployed.stack);
      expect(await minted()).toEqual({ owner: 'myorg', repositories: ['tools'], permissions: { contents: 'read' } });
    });

    test('fails closed when it is damaged or gone', async () => {
      await deploy();
      const [{ id: Name, properties }] = deployed.stack.ofType('AWS::SSM::Parameter');
      const edits = [
        { repositories: undefined },
        { repositories: [] },
        { allRepositories: true },
        { permissions: {} },
        { owner: undefined },
        { next: Name },
      ];
      for (const Value of ['{', ...edits.map((edit) => JSON.stringify({ ...JSON.parse(properties.Value), ...edit }))]) {
        await aws.moto.call('ssm', 'PutParameter', { Name, Value, Type: 'String', Overwrite: true });
        expect(await refusal()).toContain('is damaged');
      }
      await aws.moto.call('ssm', 'DeleteParameter', { Name });
      expect(await refusal()).toContain('ParameterNotFound');
    });
  });

  describe('IAM', () => {
    test.each(['key', 'alias'])('gives the broker just what it uses, with a KMS %s', async (kind) => {
      const { KeyMetadata: key } = await aws.moto.call('kms', 'CreateKey');
      const kmsKeyAlias = `alias/${randomUUID()}`;
      await aws.moto.call('kms', 'CreateAlias', { AliasName: kmsKeyAlias, TargetKeyId: key.KeyId });
      deployed = await credentials.deploy((stack) => ({
        ...PROPS,
        ...(kind === 'key' ? { encryptionKey: kms.Key.fromKeyArn(stack, 'Key', key.Arn) } : { kmsKeyAlias }),
      }));
      await credentials.populate(deployed);
      expect(await minted()).toEqual(DECLARED);
      const used = new Set(aws.calls.flatMap(({ needs }) => needs.map(({ action }) => action)));
      expect(grantedActions(statementsOf(aws.resources, brokerRole())).sort()).toEqual([...used].sort());
    });

    test('lets a builder invoke and no more, and denies the key to all but the broker', async () => {
      await deploy();
      const { builderRole, brokerArn, secretArn, stack } = deployed;
      expect(statementsOf(aws.resources, builderRole)).toEqual([{ Effect: 'Allow', Action: 'lambda:InvokeFunction', Resource: brokerArn }]);
      expect(roleMay(aws.resources, brokerRole(), { action: 'secretsmanager:GetSecretValue', resource: `${secretArn}2` })).toBe(false);
      const [{ properties }] = stack.ofType('AWS::SecretsManager::ResourcePolicy');
      expect([properties.SecretId, properties.ResourcePolicy.Statement]).toEqual([
        secretArn,
        [
          {
            Effect: 'Deny',
            Principal: { AWS: '*' },
            Action: 'secretsmanager:GetSecretValue',
            Resource: '*',
            Condition: { ArnNotEquals: { 'aws:PrincipalArn': brokerRole() } },
          },
        ],
      ]);
    });
  });

  describe('the secret', () => {
    test('starts empty, and the error leads to the populate command', async () => {
      deployed = await credentials.deploy(PROPS);
      expect(await refusal()).toContain('the secret is empty, so run the populate command');
      expect(deployed.populateCommand).toBe(
        `npx --no --package=cdk8s-keelson keelson-github-populate --secret '${deployed.secretArn}' "$APP_ID" "$PEM"`,
      );
    });

    test('is read anew each time, and never quoted', async () => {
      await deploy();
      const { pem, id, clientId, key } = github.app;
      for (const value of [pem, JSON.stringify({ privateKey: pem }), JSON.stringify({ appId: id, privateKey: pem.slice(0, 400) })]) {
        await credentials.populate(deployed, value);
        expect(await refusal()).toContain('does not hold an appId and an RSA privateKey');
      }
      await credentials.populate(deployed, JSON.stringify({ appId: clientId, privateKey: new LabApp().pem }));
      expect(await refusal()).toContain(`does not accept the key of app ${clientId}`);
      expect(statuses()).toEqual([401]);
      await credentials.populate(deployed, JSON.stringify({ appId: clientId, privateKey: key.export({ type: 'pkcs8', format: 'pem' }) }));
      expect(await minted()).toEqual(DECLARED);
    });

    test('is read through throttling, and outlives the stack', async () => {
      await deploy();
      aws.inject('secretsmanager:GetSecretValue', 'throttle', 2);
      expect(await minted()).toEqual(DECLARED);
      await deployed.stack.destroy();
      expect(await aws.moto.call('secretsmanager', 'GetSecretValue', { SecretId: deployed.secretArn })).toMatchObject({
        SecretString: github.secretValue,
      });
    });
  });

  describe('GitHub', () => {
    beforeEach(() => deploy());

    test('may be an Enterprise Server, and no other host gets a token', async () => {
      github.prefix = '/api/v3';
      aws.environment.GITHUB_API_URL = `${github.url}/`;
      expect(await ask({ host: 'github.com', repositories: ['elsewhere/else'] })).toEqual({ apiUrl: github.url });
      expect([github.requests, aws.calls]).toEqual([[], []]);
      expect(await minted({ host: github.host })).toEqual(DECLARED);
    });

    test('is api.github.com by default, and is never reached in the clear', async () => {
      expect(deployed.stack.ofType('AWS::Lambda::Function')[0].properties.Environment.Variables.GITHUB_API_URL).toBe(
        'https://api.github.com',
      );
      aws.environment.GITHUB_API_URL = github.url.replace('127.0.0.1', 'localhost');
      expect(await refusal()).toContain('is not an https URL');
    });

    test.each([-3600, -90, 900])('may have a clock that is %d seconds ahead', async (seconds) => {
      github.skewSeconds = seconds;
      expect(await minted()).toEqual(DECLARED);
      expect(statuses()).toEqual([401, 200, 201]);
    });

    test('is tried again after a 5xx, for a bounded time', async () => {
      aws.environment.RETRY_SECONDS = '2';
      github.crash(503, { on: /^GET/ });
      github.crash(502, { on: /^POST/ });
      expect(await minted()).toEqual(DECLARED);
      expect(statuses()).toEqual([503, 200, 502, 201]);
      github.crash(500, { times: Infinity });
      expect(await ask()).toEqual({ error: 'GitHub keeps failing: 500; try again later' });
    });

    test.each(['primary', 'secondary'] as const)('has a %s rate limit, which is waited out if it is short', async (kind) => {
      github.rateLimit(kind, 900);
      expect(await refusal()).toMatch(/rate limit is reached; try again in (899|900) seconds/);
      expect(github.requests.splice(0)).toHaveLength(1);
      github.rateLimit(kind, 2);
      expect(await minted()).toEqual(DECLARED);
      expect(github.requests[1].time - github.requests[0].time).toBeGreaterThanOrEqual(1000);
    });

    test('cannot redirect the JWT', async () => {
      const seen: unknown[] = [];
      const elsewhere = await serve((request) => jsonReply(seen.push(request)));
      github.redirect(elsewhere.url, 307);
      const error = await refusal().finally(() => elsewhere.close());
      expect([error, seen]).toEqual([expect.stringContaining('follows no redirect'), []]);
    });

    test('may be out of reach', async () => {
      const closed = await serve(() => jsonReply({}));
      await closed.close();
      Object.assign(aws.environment, { GITHUB_API_URL: closed.url, RETRY_SECONDS: '0' });
      expect(await refusal()).toContain(`could not reach ${closed.url}: ECONNREFUSED`);
    });

    test('has its refusals explained', async () => {
      const [installation] = github.installations;
      const cases: [object, RegExp][] = [
        [{ owner: 'another' }, /is not installed on myorg/],
        [{ repositories: ['tools'] }, /at least one repository.*installed on each repository/],
        [{ permissions: { contents: 'read' } }, /not granted.*granted each permission/],
        [{ suspended: true }, /403 .*suspended/],
      ];
      for (const [change, problem] of cases) {
        github.installations = [{ ...installation, ...change }];
        expect(await refusal()).toMatch(problem);
      }
      github.inject(jsonReply({ id: 102, account: { login: 'octocat' } }));
      expect(await refusal()).toContain('did not name the installation on myorg');
    });
  });
});
