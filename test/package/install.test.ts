import * as fs from 'fs';
import * as path from 'path';
import { pathToFileURL } from 'url';
import { buildSync, transformSync } from 'esbuild';
import { minVersion } from 'semver';
import { newerNode } from './newer-node';
import { attempt, copyCheckout, differingFiles, MANIFEST, run, tarball, unpack, VENDORED, write } from './project';
import { SUBMODULES } from '../../projenrc/layers';
import { readTree, scratch } from '../helpers';
import { ROOT, samplesIn } from '../samples';

const README = samplesIn('README.md').find(({ language }) => language === 'ts')!.code;
const RANGES = Object.entries<string>(MANIFEST.peerDependencies);
const FLOORS = RANGES.map(([name, range]) => [name, minVersion(range)!.version]);
const SPECIFIERS = Object.keys(MANIFEST.exports)
  .filter((subpath) => MANIFEST.exports[subpath].types)
  .map((subpath) => path.posix.join(MANIFEST.name, subpath));
const FORMATS = [
  { format: 'cjs', extension: 'cjs' },
  { format: 'esm', extension: 'mjs' },
] as const;

/** @param peers each with a version, or with a range of which the newest is taken */
function newProject(source: string, peers: string[][]): string {
  const folder = scratch();
  write(folder, { 'package.json': { name: 'my-platform', private: true } });
  const packages = [source, ...peers.map((peer) => peer.join('@')), `@types/node@${MANIFEST.devDependencies['@types/node']}`];
  run(folder, ['npm', 'install', '--save-exact', '--strict-peer-deps', '--prefer-offline', '--no-audit', '--no-fund', ...packages]);
  return folder;
}

/** Runs an app, and returns what it wrote for a cluster or an account. The rest of a cloud assembly has stack traces. */
function outputOf(cwd: string, command: string[], env?: NodeJS.ProcessEnv) {
  const outdir = scratch();
  run(cwd, command, { ...env, CDK_OUTDIR: outdir, CDK8S_OUTDIR: outdir, CDK_VALIDATION: 'false' });
  return Object.fromEntries(Object.entries(readTree(outdir)).filter(([file]) => /^asset\.|\.template\.json$|\.yaml$/.test(file)));
}

const references = new Map<string, Record<string, string>>();

/** What a program writes when it reads the library's source, as it does in every other test. */
function fromSource(program: string) {
  const command = [path.join(ROOT, 'node_modules', '.bin', 'tsx'), '--tsconfig', 'examples/tsconfig.json', program];
  if (!references.has(program)) references.set(program, outputOf(ROOT, command));
  expect(Object.keys(references.get(program)!).length).toBeGreaterThan(1);
  return references.get(program);
}

/** Copies an example into a project as one file, which still imports every package. */
function addExample(project: string, name: string, { format, extension }: (typeof FORMATS)[number]): string {
  fs.cpSync(path.join(ROOT, 'examples'), path.join(project, 'examples'), { recursive: true });
  fs.rmSync(path.join(project, 'examples', 'tsconfig.json'));
  fs.copyFileSync(path.join(ROOT, 'cdk.json'), path.join(project, 'cdk.json'));
  const folder = path.join(project, 'examples', name);
  const outfile = path.join(folder, `main.${extension}`);
  const define = { __dirname: JSON.stringify(folder) };
  buildSync({ entryPoints: [path.join(folder, 'main.ts')], outfile, format, define, bundle: true, packages: 'external', platform: 'node' });
  return outfile;
}

// Both installs hold the same files, so each is tried at one end of what the package supports.
const projects = { tarball: '', git: '' };
const environments: Record<keyof typeof projects, NodeJS.ProcessEnv> = { tarball: {}, git: {} };
beforeAll(() => {
  const repository = scratch();
  copyCheckout(repository);
  projects.tarball = newProject(tarball(), FLOORS);
  projects.git = newProject(`git+${pathToFileURL(repository)}`, RANGES);
  environments.git = newerNode();
}, 1_800_000);

describe.each([
  ['tarball', 'the lowest peers'],
  ['git', 'the newest peers and a newer Node.js'],
] as const)('installed from %s, with %s', (source, _versions) => {
  const installed = (...parts: string[]) => path.join(projects[source], 'node_modules', ...parts);
  const node = (...args: string[]) => run(projects[source], ['node', ...args], environments[source]);

  test('there is one copy of each peer, at the version that was asked for', () => {
    const copies = JSON.parse(run(projects[source], ['npm', 'query', FLOORS.map(([name]) => `#${name}`).join(',')]));
    const expected = source === 'tarball' ? FLOORS : RANGES.map(([name]) => [name, expect.any(String)]);
    expect(copies.map(({ name, version }: any) => [name, version]).sort()).toEqual(expected);
  });

  describe.each(FORMATS)('as $format', (kind) => {
    test("the README's example runs, and keelson check judges its output", () => {
      const project = projects[source];
      const outdir = path.join(project, 'cdk8s.out');
      const program = `readme.${kind.extension}`;
      fs.rmSync(outdir, { recursive: true, force: true });
      write(project, { [program]: transformSync(README, { loader: 'ts', format: kind.format }).code });
      node(program);
      const files = readTree(outdir);
      const [service] = Object.keys(files).filter((file) => path.basename(file).startsWith('service_'));
      expect(Object.values(files).join('')).toContain('kind: VirtualService');

      const check = () => attempt(project, [installed('.bin', 'keelson'), 'check', 'cdk8s.out'], environments[source]);
      expect(check()).toMatchObject({ status: 0 });
      write(outdir, { [service]: files[service].replace(/\bport: \d+/, 'port: 1') });
      expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining('VirtualService') });
    });

    test('the stacks are those that the source gives, with their handlers', () => {
      const output = outputOf(projects[source], ['node', addExample(projects[source], 'stacks', kind)], environments[source]);
      expect(output).toEqual(fromSource('examples/stacks/main.ts'));
    });
  });

  test.each(['platform', 'shop', 'worker', 'gcp', 'builds', 'builder'])('writes the %s example as the source does', (name) => {
    const output = outputOf(projects[source], ['node', addExample(projects[source], name, FORMATS[0])], environments[source]);
    expect(output).toEqual(fromSource(`examples/${name}/main.ts`));
  });

  test('every entry point gives ESM the very names and values that it gives CommonJS', () => {
    const script = `
      import assert from 'node:assert';
      import { createRequire } from 'node:module';
      for (const specifier of ${JSON.stringify(SPECIFIERS)}) {
        const [imported, required] = [await import(specifier), createRequire(process.cwd() + '/')(specifier)];
        for (const name of Object.keys(required)) assert.strictEqual(imported[name], required[name], specifier + ' lacks ' + name);
        if (Object.keys(required).length > 0) console.log(specifier);
      }`;
    expect(node('--input-type=module', '--eval', script).trim().split('\n')).toEqual(SPECIFIERS);
  });

  test.each(Object.keys(MANIFEST.bin))('%s starts', (bin) => {
    expect(run(projects[source], [installed('.bin', bin), '--help'], environments[source])).toMatch(/^usage: /i);
  });
});

const packageIn = (project: string) => path.join(project, 'node_modules', MANIFEST.name);

test('Git gives the same files as the tarball, unless the one in dist/ is stale', () => {
  expect(differingFiles(packageIn(projects.tarball), packageIn(projects.git))).toEqual([]);
});

test('keelson init from the Git install gives its project a copy of that install', () => {
  const folder = scratch();
  run(projects.git, [path.join(projects.git, 'node_modules', '.bin', 'keelson'), 'init', folder], environments.git);
  expect(differingFiles(unpack(path.join(folder, VENDORED)), packageIn(projects.git))).toEqual(['package.json']);
});

describe('either install', () => {
  test("the manual's set-up for cdk8s synth runs the README's example, and shows a misspelt prop", () => {
    const project = path.join(projects.tarball, 'configured');
    const shown = (file: string) =>
      samplesIn('docs/reference/repository.md').find(({ code }) => code.split('\n')[0].endsWith(` ${file}`))!.code;
    write(project, { 'package.json': {}, 'cdk8s.yaml': shown('cdk8s.yaml'), 'tsconfig.json': shown('tsconfig.json') });
    fs.mkdirSync(path.join(project, 'node_modules', '.bin'), { recursive: true });
    for (const tool of ['cdk8s', 'tsc', 'tsx']) {
      fs.symlinkSync(path.join(ROOT, 'node_modules', '.bin', tool), path.join(project, 'node_modules', '.bin', tool));
    }
    const synth = (program: string) => {
      write(project, { 'main.ts': `${program}console.log(process.cwd());` });
      return attempt(project, ['npx', 'cdk8s', 'synth'], { CDK8S_CHECK_UPGRADE: 'false', npm_config_offline: 'true' });
    };
    expect(synth(README)).toMatchObject({ status: 0, stderr: expect.stringContaining('objects for Flux') });
    expect(synth(README.replace('{ mesh }', '{ mesh, denyDefault: true }'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("'denyDefault' does not exist"),
    });
  });

  test.each([...SUBMODULES, 'plugin'])('loads only its own framework for the subpath %s', (subpath) => {
    const script = `require('${MANIFEST.name}/${subpath}'); console.log(Object.keys(require.cache).join('\\n'))`;
    const loaded = run(projects.tarball, ['node', '--eval', script]);
    const expected = subpath === 'plugin' ? [] : [['aws', 'appliance'].includes(subpath) ? 'aws-cdk-lib' : 'cdk8s'];
    expect(['aws-cdk-lib', 'cdk8s'].filter((name) => loaded.includes(`/node_modules/${name}/`))).toEqual(expected);
  });

  test.each([
    { source: 'tarball', module: 'commonjs', moduleResolution: 'node10', extensions: ['ts'] },
    { source: 'tarball', module: 'node16', moduleResolution: 'node16', extensions: ['cts', 'mts'] },
    { source: 'tarball', module: 'esnext', moduleResolution: 'bundler', extensions: ['ts'] },
    { source: 'git', module: 'node16', moduleResolution: 'node16', extensions: ['cts'] },
  ] as const)('from $source, has types under $moduleResolution', ({ source, extensions, ...modules }) => {
    const imports = [
      ...SPECIFIERS.map((specifier, index) => `export * as entry${index} from '${specifier}';`),
      `import { Delivery } from '${MANIFEST.name}/k8s';`,
      '// @ts-expect-error The types are real, not any.',
      'Delivery.flux({ path: 1 });',
    ].join('\n');
    const sources = Object.fromEntries(
      extensions.flatMap((to) => Object.entries({ [`readme.${to}`]: README, [`imports.${to}`]: imports })),
    );
    const compilerOptions = { ...modules, strict: true, noEmit: true, target: 'es2022', types: ['node'], ignoreDeprecations: '6.0' };
    write(projects[source], { ...sources, 'tsconfig.json': { compilerOptions, files: Object.keys(sources) } });

    // As with skipLibCheck off, but without the minute that checking the peers' declarations takes.
    const script = `
      const ts = require(${JSON.stringify(require.resolve('typescript'))});
      const config = ts.parseJsonConfigFileContent(require('./tsconfig.json'), ts.sys, process.cwd());
      const host = { ...ts.createCompilerHost(config.options), jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors };
      const program = ts.createProgram(config.fileNames, config.options, host);
      const files = program.getSourceFiles().filter(({ fileName }) => !/node_modules.(?!${MANIFEST.name})/.test(fileName));
      const errors = [...config.errors, ...files.flatMap((file) => ts.getPreEmitDiagnostics(program, file))];
      process.stdout.write(ts.formatDiagnostics(errors, host));`;
    expect(run(projects[source], ['node', '--eval', script])).toBe('');
  });
});
