import * as fs from 'fs';
import { createRepository, serveGit } from './git-server';
import { failure, SCRIPTS, Shell } from './shell';
import { GitHubAccess } from '../../../src/aws';
import { describeLive, useScratch } from '../../lab';
import { AWS, Aws, forward, jsonReply, serve } from '../../lab/aws';
import { Deployed, useCredentials, useGitHub } from '../../lab/github';
import { findProgram } from '../../lab/programs';
import { samplesIn } from '../../samples';

const PROPS = { repos: ['myorg/private-libs', 'myorg/tools'], permissions: { contents: GitHubAccess.WRITE, issues: GitHubAccess.READ } };
const DECLARED = { owner: 'myorg', repositories: ['private-libs', 'tools'], permissions: { contents: 'write', issues: 'read' } };
const NARROWED = { owner: 'myorg', repositories: ['tools'], permissions: { contents: 'read' } };
const SILENCE = { status: 0, stdout: '', stderr: '' };

const sampleWith = (text: string) => samplesIn('docs/guides/private-dependencies.md').find(({ code }) => code.includes(text))!.code;

describeLive('mint.sh', [...AWS, ...SCRIPTS], () => {
  // The account is not reset between tests, so that they share the deployments and the CLI's answers about them.
  const aws = new Aws();
  beforeAll(() => aws.start());
  afterAll(() => aws.stop());
  const github = useGitHub();
  const credentials = useCredentials(aws, github);
  const scratch = useScratch();
  const replies = scratch();
  let direct: Deployed;
  let shell: Shell;

  async function deploy(props: Parameters<typeof credentials.deploy>[0], value?: string) {
    const deployed = await credentials.deploy(props);
    await credentials.populate(deployed, value);
    return deployed;
  }

  function actAs({ builderRole, secretArn, brokerArn }: Deployed) {
    Object.assign(shell.env, credentials.environmentOf(builderRole), {
      KEELSON_GITHUB_SECRET: secretArn,
      KEELSON_GITHUB_BROKER: brokerArn,
    });
  }

  const mint = (args: string[] = [], input?: string) => shell.run('keelson-github-mint', args, input);
  const askAbout = (host: string, protocol = 'http') => mint(['get'], `protocol=${protocol}\nhost=${host}\n\n`);
  const statuses = () => github.requests.map(({ status }) => status);

  /** What the printed token can do. */
  async function minted(...args: string[]) {
    const result = await mint(args);
    expect(result).toMatchObject({ status: 0, stdout: `${github.tokens.at(-1)?.token}\n` });
    return github.scopeOf(result.stdout.trim());
  }

  /** Mints, revokes and answers git, traced, with all variables exported and with a curlrc that logs. */
  async function expectNoLeak() {
    Object.assign(
      shell.env,
      Object.fromEntries(['key', 'jwt', 'token', 'answer', 'response', 'credential', 'bearer'].map((name) => [name, 'exported'])),
    );
    fs.writeFileSync(`${shell.home}/.curlrc`, 'verbose\n');
    const usedTmp = shell.watchTmp();
    const traced = (args: string[], input?: string) => shell.run('bash', ['-xa', shell.path('mint', 'mint.sh'), ...args], input);
    const first = await traced([]);
    const results = [first, await traced(['revoke'], first.stdout), await traced(['get'], `protocol=http\nhost=${github.host}\n`)];
    expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
    expect(github.tokens.map(({ revoked }) => revoked)).toEqual([true, false]);
    const visible = results.map(({ stderr }) => stderr).join('') + shell.recorded() + shell.written();
    expect(visible).toContain('/installation/token');
    expect(github.secrets.filter((secret) => visible.includes(secret))).toEqual([]);
    expect(usedTmp()).toBe(false);
  }

  beforeAll(async () => {
    direct = await deploy(PROPS);
  });

  beforeEach(() => {
    shell = new Shell(scratch());
    shell.replayAwsReads(replies);
    actAs(direct);
  });

  describe('with the secret', () => {
    test('mints the declared scope from what populate.sh stored, and a new scope after a deploy', async () => {
      const deployed = await credentials.deploy(PROPS);
      const args = ['--secret', deployed.secretArn];
      shell.wrap('aws');
      Object.assign(shell.env, credentials.environmentOf(deployed.adminRole));
      expect(await mint(args)).toEqual(failure('is empty; run populate.sh'));
      const pkcs8 = github.app.key.export({ type: 'pkcs8', format: 'pem' });
      expect(await shell.run('keelson-github-populate', [...args, github.app.clientId, '-'], pkcs8)).toMatchObject({ status: 0 });

      await credentials.deploy({ repos: ['myorg/tools'] }, deployed.stack);
      Object.assign(shell.env, credentials.environmentOf(deployed.builderRole), {
        AWS_REGION: 'eu-west-1',
        AWS_DEFAULT_REGION: 'eu-west-1',
      });
      expect(await minted(...args)).toEqual(NARROWED);
      expect(aws.refused()).toEqual([]);
    });

    test('keeps secrets out of arguments, environments, files and traces', () => {
      shell.replayAwsReads(scratch());
      return expectNoLeak();
    });

    test('follows a long list through its parameters', async () => {
      const repositories = Array.from({ length: 500 }, (_, index) => `repo-${1000 + index}`);
      github.installations[0].repositories.push(...repositories);
      const deployed = await deploy({ repos: repositories.map((name) => `myorg/${name}`) });
      expect(deployed.stack.ofType('AWS::SSM::Parameter').length).toBeGreaterThan(1);
      actAs(deployed);
      expect(await minted()).toEqual({ ...NARROWED, repositories });
    });

    test("mints for all of a user's repositories, or some, but not another owner's", async () => {
      actAs(await deploy({ repos: ['octocat/*'] }));
      expect(await minted()).toEqual({ ...NARROWED, owner: 'octocat', repositories: ['dotfiles', 'tools'] });
      expect(await minted('--repo', 'tools')).toEqual({ ...NARROWED, owner: 'octocat' });
      expect(await mint(['--repo', 'myorg/tools'])).toEqual(failure('outside the declared scope'));
    });

    test('narrows', async () => {
      expect(await minted('--repo', 'MyOrg/Tools', '--repo=tools', '--permission', 'contents=read')).toEqual(NARROWED);
    });

    test.each([
      ['--repo', 'payroll'],
      ['--repo', 'tool'],
      ['--repo', 'octocat/tools'],
      ['--permission', 'issues=write'],
      ['--permission', 'secrets=read'],
    ])('does not widen to %s %s', async (option, value) => {
      expect(await mint([option, value])).toEqual(failure(`${value}; declare more`));
      expect(github.requests).toEqual([]);
    });

    test.each([
      ['no repositories', { repositories: undefined }],
      ['no permissions', { permissions: {} }],
      ['both a list and everything', { allRepositories: true }],
    ])('refuses a scope with %s', async (_, change) => {
      const Name = direct.stack.ofType('AWS::SSM::Parameter')[0].id;
      const put = (Value: string) => aws.moto.call('ssm', 'PutParameter', { Name, Type: 'String', Value, Overwrite: true });
      const { Parameter } = await aws.moto.call('ssm', 'GetParameter', { Name });
      shell.replayAwsReads(replies, 'secretsmanager');
      await put(JSON.stringify({ ...DECLARED, ...change }));
      expect(await mint().finally(() => put(Parameter.Value))).toEqual(failure('the declared scope must have'));
      expect(github.requests).toEqual([]);
    });

    test('does not print a value that is not a credential', async () => {
      actAs(await deploy(PROPS, github.app.pem));
      const result = await mint();
      expect(result).toEqual(failure('does not hold an app id and a private key'));
      expect(github.secrets.filter((secret) => result.stderr.includes(secret))).toEqual([]);
    });

    test('names the policy that is missing', async () => {
      shell.wrap('aws');
      Object.assign(shell.env, credentials.environmentOf('nobody'));
      expect(await mint()).toEqual(failure('read policy'));
    });
  });

  describe('with GitHub', () => {
    test('works with an Enterprise Server', async () => {
      github.prefix = '/api/v3';
      shell.env.GITHUB_API_URL = `${github.url}/`;
      expect(await minted()).toEqual(DECLARED);
    });

    test.each([-3600, 3600])('copes with a clock that is %d seconds behind', async (seconds) => {
      github.skewSeconds = seconds;
      expect(await minted()).toEqual(DECLARED);
      expect(statuses()).toEqual([401, 200, 201]);
    });

    test('backs off after crashes, and waits as long as a rate limit asks', async () => {
      github.crash(502, { times: 3, on: /^GET/ });
      github.rateLimit('secondary', 7, { on: /^POST/ });
      github.rateLimit('primary', 30, { on: /^POST/ });
      github.inject(jsonReply({ message: 'You have exceeded a secondary rate limit' }, 403), { on: /^POST/ });
      expect(await minted('--timeout', '600')).toEqual(DECLARED);
      expect(shell.runsOf('sleep')).toEqual(['1', '2', '4', '7', expect.stringMatching(/^(2\d|3[01])$/), '60']);
    });

    test('fails at once when a rate limit outlasts the timeout', async () => {
      github.rateLimit('primary', 1800);
      expect(await mint()).toEqual(failure('would pass the limit of 90s'));
      expect(shell.runsOf('sleep')).toEqual([]);
    });

    test('gives up on a server that never answers', async () => {
      const server = await serve(() => new Promise(() => {}));
      shell.env.GITHUB_API_URL = server.url;
      expect(await mint(['--timeout', '1']).finally(() => server.close())).toEqual(
        failure('did not answer (curl exited with 28), and waiting'),
      );
    });

    test.each<[string, () => unknown]>([
      ['is not installed for myorg', () => github.installations.shift()],
      ['the installation is not suspended', () => Object.assign(github.installations[0], { suspended: true })],
      ['must have every declared repository', () => github.installations[0].repositories.shift()],
      ['the app id and the key belong together', () => github.inject(jsonReply({ message: 'Integration not found' }, 401))],
      ['answered 301', () => github.redirect(`${github.url}/elsewhere`)],
      ['did not answer as GitHub does', () => github.inject({ status: 200, body: '<h1>Sign in</h1>' })],
      ['no usable token', () => github.inject(jsonReply({ token: 'two\nlines' }, 201), { on: /^POST/ })],
      [
        'not a usable API URL',
        () => {
          shell.env.GITHUB_API_URL = github.url.replace('http', 'ftp');
        },
      ],
    ])('says "%s" without retrying', async (message, arrange) => {
      arrange();
      expect(await mint()).toEqual(failure(message));
      expect(shell.runsOf('sleep')).toEqual([]);
    });

    test('treats a token as opaque', async () => {
      const token = `"$(x)\\n%s'*=${'x'.repeat(2000)}`;
      github.inject(jsonReply({ token }, 201), { on: /^POST/ });
      github.inject({ status: 204 }, { on: /^DELETE/ });
      expect(await mint()).toEqual({ ...SILENCE, stdout: `${token}\n` });
      expect(await mint(['revoke'], token)).toEqual(SILENCE);
      expect(github.requests.at(-1)!.credential).toBe(token);
    });

    test('revokes without AWS, waits for a new token to be known, and reports a dead one', async () => {
      const { stdout: token } = await mint();
      fs.rmSync(shell.path('bin', 'aws'));
      github.inject(jsonReply({ message: 'Bad credentials' }, 401));
      expect(await mint(['revoke'], token)).toMatchObject({ status: 0, stdout: '' });
      expect(github.tokens[0].revoked).toBe(true);
      expect(await mint(['revoke'], token)).toEqual(failure('is revoked already'));
    });

    test("the cookbook's build gets a token, which is revoked even if the build fails", async () => {
      shell.wrap('docker', 'printf %s "$GITHUB_TOKEN"; exit 9');
      const result = await shell.run('bash', ['-c', sampleWith('docker build')]);
      expect([result.status, github.tokens]).toEqual([9, [expect.objectContaining({ token: result.stdout, revoked: true })]]);
    });
  });

  describe('as a credential helper', () => {
    test('lets git clone when set up as in the cookbook, and no earlier helper saves the token', async () => {
      const root = scratch();
      createRepository(`${root}/myorg/tools`, { README: 'private' });
      // Like an Enterprise Server, it has git and the API on one host.
      const server = await serve((request) =>
        request.url.startsWith('/api/v3/')
          ? forward(github.url, { ...request, url: request.url.slice('/api/v3'.length) })
          : serveGit(root, (token) => !!github.scopeOf(token), request),
      );
      Object.assign(shell.env, { GITHUB_API_URL: `${server.url}/api/v3`, GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0' });
      shell.wrap('git', `PATH='${shell.path('bin')}' exec '${findProgram('git')}' "$@"`);
      const setUp = sampleWith('--replace-all').replaceAll('https://github.com', server.url);
      const script = `git config --global credential.helper store\n${setUp}git clone --quiet ${server.url}/myorg/tools.git`;
      expect(await shell.run('bash', ['-ec', script]).finally(() => server.close())).toEqual(SILENCE);
      expect(fs.readFileSync(`${shell.home}/tools/README`, 'utf8')).toBe('private');
      expect(shell.written()).not.toContain(github.tokens[0].token);
    });

    test.each([
      ['https://api.github.com', 'https', 'GitHub.com:443', true],
      ['https://api.github.com', 'http', 'github.com', false],
      ['https://api.github.com', 'https', 'github.com.example', false],
      ['https://api.github.com', 'https', 'github.com:8443', false],
      ['https://api.lab.ghe.com', 'https', 'lab.ghe.com', true],
      ['https://api.example/api/v3', 'https', 'api.example', true],
      ['https://git.example/api/v3', 'https', 'github.com', false],
    ])('for %s, answers about %s://%s: %s', async (api, protocol, host, answers) => {
      // This curl opens no connection.
      const body = JSON.stringify({ id: 1, token: 't', expires_at: '2030-01-01T00:00:00Z' });
      shell.wrap('curl', `cat >/dev/null; [[ $* == *POST* ]] && s=201 || s=200; printf 'HTTP/2 %s\\r\\n\\r\\n${body}' $s`);
      shell.env.GITHUB_API_URL = api;
      // The declared host is refused only because of the variable, which deserves a word.
      const stderr = !answers && protocol === 'https' && host === 'github.com' ? expect.stringContaining('because GITHUB_API_URL') : '';
      expect(await askAbout(host, protocol)).toEqual({
        ...SILENCE,
        stderr,
        stdout: answers ? 'username=x-access-token\npassword=t\npassword_expiry_utc=1893456000\n' : '',
      });
      expect(shell.runsOf('aws').join().includes('get-secret-value')).toBe(answers);
    });

    test.each(['store', 'erase'])('ignores %s', async (action) => {
      expect(await mint([action], `protocol=http\nhost=${github.host}\npassword=t\n`)).toEqual(SILENCE);
      expect(shell.recorded()).toBe('');
    });
  });

  describe('with the broker', () => {
    let brokered: Deployed;
    beforeAll(async () => {
      brokered = await deploy({ ...PROPS, broker: true });
    });
    beforeEach(() => actAs(brokered));

    test('keeps secrets out of arguments, environments, files and traces', expectNoLeak);

    test('narrows, with only the right to invoke and without curl or openssl', async () => {
      for (const tool of ['curl', 'openssl']) fs.rmSync(shell.path('bin', tool));
      shell.env.KEELSON_GITHUB_BROKER = undefined;
      expect(await minted('--broker', brokered.brokerArn!, '--repo', 'myorg/tools', '--permission', 'contents=read')).toEqual(NARROWED);
      expect([...new Set(aws.calls.filter(({ role }) => role === brokered.builderRole).map(({ action }) => action))]).toEqual([
        'lambda:InvokeFunction',
      ]);
    });

    test("passes on the broker's refusal", async () => {
      expect(await mint(['--repo', 'payroll'])).toEqual(failure('payroll'));
      expect(github.requests).toEqual([]);
    });

    test('says nothing about another host', async () => {
      expect(await askAbout('git.example', 'https')).toEqual(SILENCE);
      expect(github.requests).toEqual([]);
    });

    test('learns from the broker where to revoke, without minting again', async () => {
      shell.env.GITHUB_API_URL = undefined;
      expect(await minted()).toEqual(DECLARED);
      expect(await mint(['revoke'], github.tokens[0].token)).toEqual(SILENCE);
      expect(github.tokens.map(({ revoked }) => revoked)).toEqual([true]);
    });

    test('reports a broker that times out, and a role that may not invoke it', async () => {
      aws.timeoutSeconds = 0.001;
      expect(
        await mint().finally(() => {
          aws.timeoutSeconds = undefined;
        }),
      ).toEqual(failure('the broker failed: Task timed out'));
      Object.assign(shell.env, credentials.environmentOf(direct.builderRole));
      expect(await mint()).toEqual(failure('grantMint'));
    });
  });

  describe('on wrong usage', () => {
    test.each([
      ['--repo needs a value', ['--repo', '']],
      ['is not a repository', ['--repo', 'a,b']],
      ['is not NAME=read', ['--permission', 'contents']],
      ['is given twice', ['--permission=contents=read', '--permission=contents=write']],
      ['is not a number of seconds', ['--timeout', '1m']],
      ['cannot be combined', ['--secret', 'a', '--broker', 'b']],
      ['unknown option --repos', ['--repos=a']],
      ['unknown argument; a secret', ['revoke', 'ghs_token']],
      ['needs the token on standard input', ['revoke']],
      ['drop --repo', ['revoke', '--repo', 'tools']],
    ])('says "%s"', async (message, args) => {
      expect(await mint(args)).toEqual(failure(message, 2));
      expect(shell.recorded()).toBe('');
    });

    test('asks for a secret', async () => {
      shell.env.KEELSON_GITHUB_SECRET = '';
      expect(await mint()).toEqual(failure('give --secret or --broker', 2));
    });

    test.each(['aws', 'curl', 'jq', 'openssl', 'sleep'])('names a missing %s, and still has --help', async (tool) => {
      fs.rmSync(shell.path('bin', tool));
      expect(await mint()).toEqual(failure(`${tool} is not installed`));
      expect(await mint(['--help'])).toEqual({ ...SILENCE, stdout: expect.stringContaining('Usage: mint.sh') });
    });

    test("refuses to run while the CLI's history is on", async () => {
      shell.env.AWS_CONFIG_FILE = shell.path('config');
      fs.writeFileSync(shell.path('config'), '[default]\ncli_history = enabled\n');
      expect(await mint()).toEqual(failure('cli_history disabled'));
    });
  });
});
