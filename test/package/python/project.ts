import { execFile } from 'child_process';
import { once } from 'events';
import * as fs from 'fs';
import * as http from 'http';
import { AddressInfo } from 'net';
import * as os from 'os';
import * as path from 'path';
import { ROOT } from '../../samples';
import { MANIFEST } from '../project';

export interface Outcome {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

interface RunOptions {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
}

const PEERS = Object.keys(MANIFEST.peerDependencies);

function execute(program: string, args: string[], options: RunOptions): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { ...options, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
      const status = error ? error.code : 0;
      if (typeof status === 'number') resolve({ status, stdout, stderr });
      else reject(error);
    });
  });
}

function succeeded(outcome: Outcome): Outcome {
  if (outcome.status !== 0) throw new Error(`exit status ${outcome.status}:\n${outcome.stdout}${outcome.stderr}`);
  return outcome;
}

function findWheel(): string {
  const folder = path.join(ROOT, 'dist', 'python');
  const wheels = fs.existsSync(folder) ? fs.readdirSync(folder).filter((file) => file.endsWith('.whl')) : [];
  if (wheels.length !== 1) {
    throw new Error(`dist/python has ${wheels.length} wheels, not one; run "npm run package-all"`);
  }
  return path.join(folder, wheels[0]);
}

/** A new virtual environment with the wheel in it, and a copy of the examples, both outside the checkout. */
export class PythonProject {
  /** What was asked of the stand-in for AWS. */
  readonly awsRequests: string[] = [];

  private home!: string;
  private aws?: http.Server;

  /** The copy of examples/python. */
  get examples(): string {
    return path.join(this.home, 'examples', 'python');
  }

  async install(): Promise<void> {
    const wheel = findWheel();
    this.home = fs.mkdtempSync(path.join(os.tmpdir(), 'keelson-python-'));
    fs.cpSync(path.join(ROOT, 'examples'), path.join(this.home, 'examples'), {
      recursive: true,
      filter: (source) => !/^(\.\w+_cache|\.venv|__pycache__|cdk(8s)?\.out)$/.test(path.basename(source)),
    });

    // Output can be compared only if both languages have the same versions of the frameworks.
    const versionOf = (name: string) => JSON.parse(fs.readFileSync(path.join(ROOT, 'node_modules', name, 'package.json'), 'utf8')).version;
    const constraints = path.join(this.home, 'constraints.txt');
    fs.writeFileSync(constraints, PEERS.map((name) => `${name}==${versionOf(name)}\n`).join(''));

    const venv = path.join(this.home, 'venv');
    const tools = path.join(this.examples, 'requirements-dev.txt');
    // These two keep the developer's environment, which says where packages come from.
    succeeded(await execute('python3', ['-m', 'venv', venv], {}));
    succeeded(await execute(path.join(venv, 'bin', 'pip'), ['install', '--no-compile', '-c', constraints, '-r', tools, wheel], {}));

    this.aws = http.createServer((request, response) => {
      this.awsRequests.push(`${request.method} ${request.url}`);
      response.writeHead(403).end();
    });
    await once(this.aws.listen(0, '127.0.0.1'), 'listening');
  }

  remove(): void {
    this.aws?.close().closeAllConnections();
    if (this.home) fs.rmSync(this.home, { recursive: true, force: true });
  }

  newFolder(): string {
    return fs.mkdtempSync(path.join(this.home, 'work-'));
  }

  /** Runs a program with the virtual environment active, and nothing of the developer's own: no credential, profile or proxy. */
  attempt(program: string, args: string[], { cwd = this.examples, env }: RunOptions = {}): Promise<Outcome> {
    return execute(program, args, {
      cwd,
      env: {
        PATH: [path.join(this.home, 'venv', 'bin'), path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter),
        HOME: this.home,
        TMPDIR: this.home,
        AWS_ENDPOINT_URL: `http://127.0.0.1:${(this.aws!.address() as AddressInfo).port}`,
        AWS_EC2_METADATA_DISABLED: 'true',
        CDK_DISABLE_CLI_TELEMETRY: 'true',
        CDK_DISABLE_VERSION_CHECK: 'true',
        JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION: '20',
        JSII_SILENCE_WARNING_DEPRECATED_NODE_VERSION: '1',
        npm_config_offline: 'true',
        ...env,
      },
    });
  }

  /** Like `attempt`, but a failure rejects with all that the program printed. */
  async run(program: string, args: string[], options?: RunOptions): Promise<Outcome> {
    return succeeded(await this.attempt(program, args, options));
  }

  /** Runs `cdk8s synth`, and returns the folder that it wrote. */
  async cdk8sSynth(cwd: string, app?: string): Promise<Outcome & { output: string }> {
    const output = path.join(this.newFolder(), 'cdk8s.out');
    const args = ['synth', '--output', output, ...(app ? ['--app', app] : [])];
    return { ...(await this.run(nodeTool('cdk8s'), args, { cwd, env: { CDK8S_CHECK_UPGRADE: 'false' } })), output };
  }

  /** Runs `cdk synth`, and returns the folder that it wrote. */
  async cdkSynth(cwd: string, app?: string): Promise<Outcome & { output: string }> {
    const output = path.join(this.newFolder(), 'cdk.out');
    const offline = ['--no-lookups', '--no-notices'];
    // The version report names the language, and stack traces name the source files.
    const args = ['synth', '--quiet', ...offline, '--no-version-reporting', '--output', output, ...(app ? ['--app', app] : [])];
    // The cfn-lint suite validates the templates, which takes longer than to write them.
    return { ...(await this.run(nodeTool('cdk'), args, { cwd, env: { CDK_DISABLE_STACK_TRACE: '1', CDK_VALIDATION: 'false' } })), output };
  }
}

export function nodeTool(name: string): string {
  return path.join(ROOT, 'node_modules', '.bin', name);
}
