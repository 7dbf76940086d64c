import * as fs from 'fs';
import * as path from 'path';
import * as yaml from 'js-yaml';
import { write } from './project';
import { nodeTool, PythonProject } from './python/project';
import { SUBMODULES } from '../../projenrc/layers';
import { sourcesOf } from '../../src/cli/init/project';
import { addInputs, deployedFiles, runApiExamples } from '../examples/api';
import { readTree } from '../helpers';
import { pages, ROOT, samplesIn } from '../samples';

const python = new PythonProject();
beforeAll(() => python.install(), 1_200_000);
afterAll(() => python.remove());
afterEach(() => expect(python.awsRequests).toEqual([]));

/** @param example a folder with a main.ts, or a program */
function typescript(example: string): string {
  const program = example.endsWith('.ts') ? example : `${example}/main.ts`;
  return `${nodeTool('tsx')} --tsconfig examples/tsconfig.json examples/${program}`;
}

describe('the examples', () => {
  test.each([
    ['cluster.py', 'platform'],
    ['shop.py', 'shop'],
    ['worker.py', 'worker'],
    ['cloud.py', 'gcp'],
  ])('cdk8s synth writes the same bytes from %s as from the %s example', async (program, example) => {
    const [ours, theirs] = await Promise.all([
      python.cdk8sSynth(python.examples, program === 'cluster.py' ? undefined : `python ${program}`),
      python.cdk8sSynth(ROOT, typescript(example)),
    ]);
    expect(Object.keys(readTree(theirs.output)).length).toBeGreaterThan(30);
    expect(readTree(ours.output)).toEqual(readTree(theirs.output));
    expect(ours.stderr).not.toMatch(/warning/i);
  });

  /** The rest of a cloud assembly records the library versions and source files of the program. */
  const deployed = (folder: string) =>
    Object.fromEntries(Object.entries(readTree(folder)).filter(([file]) => /^asset\.|\.(template|assets)\.json$/.test(file)));

  test.each([
    ['stacks.py', 'stacks'],
    ['shop_stacks.py', 'shop/stacks-main.ts'],
    ['builder.py', 'builder'],
  ])('cdk synth writes the same templates and assets from %s as from the %s example', async (program, example) => {
    const [ours, theirs] = await Promise.all([
      python.cdkSynth(python.examples, program === 'stacks.py' ? undefined : `python ${program}`),
      python.cdkSynth(ROOT, typescript(example)),
    ]);
    expect(Object.keys(deployed(theirs.output))).toContainEqual(expect.stringMatching(/^asset\.\w+\/index\.js$/));
    expect(deployed(ours.output)).toEqual(deployed(theirs.output));
  });

  test('they use every submodule', () => {
    const imports = Object.values(readTree(path.join(ROOT, 'examples', 'python'))).flatMap(
      (text) => /^from cdk8s_keelson import (.*)/m.exec(text)?.[1].split(', ') ?? [],
    );
    expect([...new Set(imports)].sort()).toEqual([...SUBMODULES].sort());
  });

  test('they pass ruff and mypy, and the other Python files pass ruff', async () => {
    const config = ['--no-cache', '--config', 'pyproject.toml'];
    const [shipped, cases] = [path.join(ROOT, 'projenrc', 'python'), path.join(__dirname, 'python')];
    for (const [program, ...args] of [
      ['ruff', 'check', ...config, '.', shipped],
      ['ruff', 'check', ...config, '--ignore', 'ANN', cases],
      ['ruff', 'format', ...config, '--diff', '.', shipped, cases],
      ['mypy', '.'],
    ]) {
      expect(await python.attempt(program, args)).toEqual(expect.objectContaining({ status: 0 }));
    }
  }, 600_000);
});

test('the examples of the API reference write the same files in both languages', async () => {
  const cwd = python.newFolder();
  addInputs(cwd);
  const programs = SUBMODULES.map((name) => path.join(python.examples, 'api', `${name}.py`));
  const env = { CDK_OUTDIR: 'cdk.out', CDK_VALIDATION: 'false' };
  await python.run('python', [path.join(__dirname, 'python', 'api_examples.py'), ...programs], { cwd, env });
  for (const name of SUBMODULES) {
    expect(deployedFiles(readTree(path.join(cwd, name)))).toEqual(deployedFiles(readTree(runApiExamples(name).folder)));
  }
}, 600_000);

describe('the manual', () => {
  const samples = pages()
    .flatMap(samplesIn)
    .filter(({ language }) => language === 'python');

  async function runSample(code: string) {
    const cwd = python.newFolder();
    write(cwd, { 'main.py': code });
    return { cwd, ...(await python.run('python', ['main.py'], { cwd, env: { CDK_OUTDIR: 'cdk.out' } })) };
  }

  test.each(samples)('$page:$line runs without a warning', async ({ code }) => {
    expect((await runSample(code)).stderr).not.toMatch(/warning/i);
  });

  test('its samples pass mypy', async () => {
    const folder = python.newFolder();
    write(folder, Object.fromEntries(samples.map(({ code }, index) => [`sample_${index}.py`, code])));
    expect(await python.attempt('mypy', [folder])).toMatchObject({ status: 0 });
  }, 600_000);

  test("its first sample writes what the README's does, and the wheel's keelson command judges that", async () => {
    const { cwd } = await runSample(samplesIn('docs/guides/python.md').find(({ language }) => language === 'python')!.code);
    const readme = python.newFolder();
    write(readme, { 'main.ts': samplesIn('README.md').find(({ language }) => language === 'ts')!.code });
    await python.run(nodeTool('tsx'), ['--tsconfig', path.join(ROOT, 'examples', 'tsconfig.json'), 'main.ts'], {
      cwd: readme,
      env: { NODE_PATH: path.join(ROOT, 'node_modules') },
    });
    const files = readTree(path.join(cwd, 'cdk8s.out'));
    expect(files).toEqual(readTree(path.join(readme, 'cdk8s.out')));

    const check = () => python.attempt('keelson', ['check', 'cdk8s.out'], { cwd });
    expect(await check()).toMatchObject({ status: 0 });
    const service = 'apps/production/service_api.yaml';
    write(path.join(cwd, 'cdk8s.out'), { [service]: files[service].replace(/\bport: \d+/, 'port: 1') });
    expect(await check()).toMatchObject({ status: 1, stdout: expect.stringContaining('VirtualService') });
  });
});

describe("a project from the wheel's own keelson init", () => {
  let cwd: string;
  beforeAll(async () => {
    cwd = path.join(python.newFolder(), 'my platform');
    await python.run('keelson', ['init', cwd, '--language=python', '--delivery=argo-cd']);
  });

  test('has that very wheel, installs, synthesizes and passes its tests', async () => {
    const [wheel] = fs.readdirSync(path.join(cwd, 'vendor'));
    expect(fs.readFileSync(path.join(cwd, 'vendor', wheel)).equals(fs.readFileSync(path.join(ROOT, 'dist', 'python', wheel)))).toBe(true);
    await python.run('pip', ['install', '--no-index', '-r', 'requirements.txt'], { cwd });
    // Its tests run both programs, and mypy.
    expect((await python.run('pytest', [], { cwd })).stdout).toContain('5 passed');
  }, 900_000);

  test('writes the same manifests as the TypeScript project', async () => {
    const twin = python.newFolder();
    const sources = sourcesOf({ language: 'typescript', delivery: 'argo-cd' }, 'unused');
    write(twin, Object.fromEntries([...sources].filter(([file]) => file.endsWith('.ts'))));
    await python.run(nodeTool('tsx'), ['--tsconfig', path.join(ROOT, 'examples', 'tsconfig.json'), 'cluster.ts'], {
      cwd: twin,
      env: { NODE_PATH: path.join(ROOT, 'node_modules') },
    });
    expect(readTree(path.join(cwd, 'cdk8s.out'))).toEqual(readTree(path.join(twin, 'cdk8s.out')));
  });

  test('passes ruff', async () => {
    const config = ['--no-cache', '--config', path.join(python.examples, 'pyproject.toml')];
    await python.run('ruff', ['check', ...config, '.'], { cwd });
    await python.run('ruff', ['format', ...config, '--diff', '.'], { cwd });
  });
});

test('an uncaught refusal is a list of problems, in both halves, and any other exception keeps its traceback', async () => {
  const program = path.join(__dirname, 'python', 'refusals.py');
  const { status, stdout, stderr } = await python.attempt('python', [program], { cwd: path.dirname(program) });
  const { constructor, synth, stacks, own, traced } = JSON.parse(stdout);
  const ending = String.raw`stopped refusals\.py:\d+\. Set KEELSON_TRACE=1 for a stack trace\.\n$`;
  expect(constructor).toMatch(new RegExp(String.raw`^error: \[Delivery.flux\] path .*\nerror: .* name .*\n\n2 problems ${ending}`));
  expect(synth).toMatch(new RegExp(String.raw`^error: \[platform/.*\n\n1 problem ${ending}`));
  expect(stacks).toMatch(new RegExp(String.raw`^error: \[Roles/.*\n\n1 problem ${ending}`));
  expect([own, traced]).toEqual([expect.stringContaining('Traceback'), expect.stringContaining('Traceback')]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: constructor });
});

test.each(['keelson-github-mint', 'keelson-github-populate'])('the wheel installs %s', async (command) => {
  expect((await python.run(command, ['--help'])).stdout).toMatch(/^usage: /i);
});

test("the wheel's keelson command takes the user's NODE_OPTIONS, and leaves no file behind", async () => {
  const [cwd, temporary] = [python.newFolder(), python.newFolder()];
  write(cwd, { 'heap.js': "console.log(Math.round(require('v8').getHeapStatistics().heap_size_limit / 2 ** 30));" });
  const heapUnder = async (options: string) => {
    const env = { NODE_OPTIONS: `--require ./heap.js ${options}`, TMPDIR: temporary };
    return (await python.run('keelson', ['--help'], { cwd, env })).stdout.split('\n')[0];
  };
  expect([await heapUnder(''), await heapUnder('--max-old-space-size=8192')]).toEqual(['4', '8']);
  expect(fs.readdirSync(temporary)).toEqual([]);
});

test("the wheel's keelson command says so if Node.js is missing", async () => {
  const outcome = await python.attempt('keelson', ['--help'], { env: { JSII_NODE: 'no-such-node' } });
  expect(outcome).toEqual({ status: 2, stdout: '', stderr: 'keelson needs Node.js 20 or later; put node on PATH\n' });
});

describe('across the jsii boundary', () => {
  let cases: Record<string, { result?: any; error?: string }>;
  beforeAll(async () => {
    const program = path.join(__dirname, 'python', 'cases.py');
    cases = JSON.parse((await python.run('python', [program], { env: { CDK_VALIDATION: 'false' } })).stdout);
  });

  function resultOf(name: string) {
    expect(cases[name].error).toBeUndefined();
    return cases[name].result;
  }
  const objectIn = (name: string, kind: string) => (yaml.loadAll(resultOf(name)) as any[]).find((object) => object.kind === kind);

  test('no name is mangled in snake case', () => {
    expect(resultOf('odd_names')).toEqual({ all: expect.arrayContaining(['default_mtls', 'mint_script_path']), odd: [] });
  });

  test.each([
    [
      'several_problems',
      /^RuntimeError: 2 problems:\n {2}\[platform\/agent\] releaseName "Agent" .*\n {2}\[platform\/agent\] retries -1 .*$/,
    ],
    ['object_in_values', /values\.limits is an object whose fields jsii does not pass on; convert it[^]*values\.args\[1\]/],
    ['route_with_unknown_key', /^TypeError: routes\[0\]\.retries has the unknown key 'timeot'; use the arguments of k8s\.\w+$/],
    ['object_in_policy', /policyStatements\[0\] .* holds an object whose fields jsii does not pass on/],
    ['guardrail_broken', /\[platform\/settings\/Resource\] ConfigMap default\/settings breaks a guardrail .*; name the team \(owned\)$/],
    ['gateway_with_attribute', /give it serviceAccountName \(in Python, each as a @property\)$/],
    ['failing_modules', /metadataHopLimit 0 [^]*modules\[0\]: no release for this processor\n[^]*modules\[4\]\.files\[0\]\.path "a"/],
  ])('the error of %s is readable', (name, message) => {
    expect(cases[name].error).toMatch(message);
    expect(cases[name].error).not.toMatch(/^\s+at /m);
  });

  test('Helm values keep their keys and types', () => {
    const { values, timeout } = objectIn('helm_values', 'HelmRelease').spec;
    expect(timeout).toBe('7m');
    expect(values).toEqual({
      removed: null,
      snake_case: { ratio: 0.5, whole: 2, on: true, empty: {}, list: ['é', 1] },
      image: { tag: '1.2' },
    });
  });

  test.each(['route_in_snake_case', 'route_in_camel_case'])('a dict in a list of structs does what the class does: %s', (name) => {
    expect(JSON.stringify(objectIn(name, 'VirtualService').spec.http[0])).toMatch(/x_a.*\/admin.*"perTryTimeout":"3s"/);
    expect(resultOf(name)).toBe(resultOf('route_as_class'));
  });

  test("a team's app starts from its platform's file, and both are written as environments", () => {
    expect(objectIn('team_in_environments', 'Gateway').spec.servers[0].hosts).toEqual(['production/shop.example.com']);
  });

  test('a resolver written in Python is called', () => {
    expect(objectIn('resolver', 'HelmRelease').spec.values).toEqual({ tier: 'gold' });
  });

  test('a guardrail written in Python reaches both engines in the cluster', () => {
    expect(JSON.stringify(objectIn('guardrail', 'ValidatingAdmissionPolicy').spec)).toMatch(/shop.*media/);
    expect(objectIn('guardrail', 'ConstraintTemplate').spec.targets[0].rego).toMatch(/shop.*media/);
  });

  test('a mesh and a gateway written in Python give the labels and the principal', () => {
    expect(objectIn('own_mesh', 'Namespace').metadata.labels['istio.io/rev']).toBe('blue');
    expect(objectIn('own_mesh', 'AuthorizationPolicy').spec.rules[0].from[0].source.principals).toEqual(['example.org/ns/edge/sa/porter']);
  });

  test('a mesh is still ambient after it has been to Python and back', () => {
    const objects = yaml.loadAll(resultOf('ambient_mesh')) as any[];
    const named = (kind: string, name: string) => objects.find((object) => object?.kind === kind && object.metadata.name === name);
    expect(named('Namespace', 'production').metadata.labels['istio.io/dataplane-mode']).toBe('ambient');
    expect(named('Namespace', 'billing').metadata.labels['istio-injection']).toBe('enabled');
    expect(named('HelmRelease', 'ztunnel').spec.values.logLevel).toBe('debug');
  });

  test('an appliance module written in Python gets its context, and its plan is deployed', () => {
    const template = JSON.stringify(resultOf('own_module'));
    for (const part of ['ARM_64 [] 1', 'echo \\\\xc3\\\\xa9', 'sqs:SendMessage', '10.0.0.0/8']) expect(template).toContain(part);
  });

  test('a wake target written in Python may serve two routes', () => {
    expect(JSON.stringify(resultOf('own_target_in_wrapped_module'))).toContain('ec2:StartInstances');
  });

  test('the script paths lead to runnable copies of the scripts', () => {
    const shipped = ['populate.sh', 'mint.sh'].map((name) => fs.readFileSync(path.join(ROOT, 'scripts', name), 'utf8'));
    expect(resultOf('script_paths')).toEqual(shipped.map((text) => ({ text, runs: true })));
  });
});
