import { readFileSync } from 'fs';
import { awscdk, javascript, JsonFile, YamlFile } from 'projen';
import { enforceLayers, SUBMODULES } from './projenrc/layers';
import { defineTasks } from './projenrc/tasks';

// Versions are pinned to a set that builds on Node 20: newer projen, jsii-rosetta and fast-check need Node 22.
const project = new awscdk.AwsCdkConstructLibrary({
  name: 'cdk8s-keelson',
  description: 'Hardened platform constructs for EKS: cdk8s writes the GitOps repository, the AWS CDK deploys the rest',
  author: 'The Keelson authors',
  authorOrganization: true,
  // jsii requires both addresses. The project has no public home, so they are reserved example names.
  authorAddress: 'https://example.com/keelson',
  repositoryUrl: 'https://example.com/keelson/cdk8s-keelson.git',
  keywords: ['cdk8s', 'eks', 'istio', 'flux', 'gitops'],
  defaultReleaseBranch: 'main',
  packageManager: javascript.NodePackageManager.NPM,
  minNodeVersion: '20.0.0',

  projenrcTs: true,
  projenVersion: '0.104.9',
  jsiiVersion: '6.0.25',
  typescriptVersion: '6.0.3',
  // Peer floors are versions that both npm and PyPI serve.
  cdkVersion: '2.275.0',
  constructsVersion: '10.5.1',
  peerDeps: ['cdk8s@^2.70.106', 'cdk8s-plus-28@^2.5.6'],
  bundledDeps: ['ipaddr.js@^2.5.0', 'js-yaml@^5.6.1', 're2js@^2.10.0', 'semver@^7.8.6'],
  devDeps: [
    '@types/node@^20',
    '@types/semver@^7',
    // The handlers are bundled, so their libraries are not run-time dependencies.
    ...['dynamodb', 'ec2', 'eks', 'rds', 'secrets-manager', 'ssm', 'sts'].map((service) => `@aws-sdk/client-${service}@3.1178.0`),
    '@smithy/signature-v4@^5',
    '@types/aws-lambda@^8',
    'ajv@^8',
    'aws-cdk@2.1149.0',
    'cdk-nag@^3',
    'cdk8s-cli@2.207.60',
    'commonmark@^0.31',
    'esbuild@^0.28',
    'fast-check@^4',
    'tsx@^4',
  ],
  publishToPypi: { distName: 'cdk8s-keelson', module: 'cdk8s_keelson' },
  bin: { keelson: 'lib/cli/main.js', 'keelson-github-mint': 'scripts/mint.sh', 'keelson-github-populate': 'scripts/populate.sh' },

  github: false,
  release: false,
  depsUpgrade: false,
  sampleCode: false,
  docgen: false,
  npmignoreEnabled: false,
  lambdaAutoDiscover: false,
  edgeLambdaAutoDiscover: false,
  lambdaExtensionAutoDiscover: false,
  integrationTestAutoDiscover: false,
  jest: false,
  prettier: true,
  prettierOptions: { settings: { printWidth: 140, singleQuote: true }, ignoreFile: false },
  eslintOptions: {
    dirs: ['src'],
    fileExtensions: ['.ts', '.mjs'],
    devdirs: ['test', 'examples', 'projenrc', 'templates'],
    commandOptions: { fix: false, extraArgs: ['--max-warnings=0'] },
  },
  // The package has no sources for a map to lead to.
  tsconfig: { compilerOptions: { types: ['node'], inlineSourceMap: false, inlineSources: false } },
  gitignore: ['/cdk8s.out/', '/cdk.out/', '/examples.out/', '/ci.out/', '__pycache__/'],
});

project.addDevDeps(
  'jsii-rosetta@6.0.17',
  'jsii-pacmak@1.143.0',
  'jsii-diff@1.143.0',
  '@jsii/spec@1.143.0',
  'eslint-plugin-import@^2.32.0',
  'eslint-import-resolver-typescript@^4.4.6',
  'prettier@3.10.3',
  'eslint-plugin-prettier@^5',
  'eslint-config-prettier@^10',
  'jest@^30',
  'jest-environment-node@^30',
  '@types/jest@^30',
);
project.deps.removeDependency('ts-node');
project.npmrc.addConfig('omit-lockfile-registry-resolved', 'true');
project.gitattributes.addAttributes('/imports/**', 'linguist-generated');
project.gitattributes.addAttributes('*.generated.ts', 'linguist-generated');
project.gitattributes.addAttributes('/API.md', 'linguist-generated');
project.gitattributes.addAttributes('/docs/reference/api/**', 'linguist-generated');
// jsii-pacmak would otherwise write an .npmignore; `files` decides what is packed.
project.gitignore.exclude('/.npmignore');

const SUBPATHS = [...SUBMODULES, 'refusals'];
const subpath = (dir: string) => ({ types: `./${dir}/index.d.ts`, default: `./${dir}/index.js` });
project.addFields({
  // The handlers are shipped as bundles. The manual stays in the repository, with the examples and sources that it links to.
  files: ['lib', '!lib/**/handler/**/*.js', '!lib/imports/*.d.ts', '!lib/.*.stamp', '.jsii', 'scripts', 'templates'],
  exports: {
    '.': subpath('lib'),
    ...Object.fromEntries(SUBPATHS.map((name) => [`./${name}`, subpath(`lib/${name}`)])),
    './plugin': { types: './lib/cli/plugin.d.ts', default: './lib/cli/plugin.js' },
    './package.json': './package.json',
    './.jsii': './.jsii',
  },
  // For consumers whose TypeScript does not read `exports`.
  typesVersions: {
    '*': { ...Object.fromEntries(SUBPATHS.map((name) => [name, [`lib/${name}/index.d.ts`]])), plugin: ['lib/cli/plugin.d.ts'] },
  },
  // jsii cannot compile a file outside src/, so the CRD bindings are compiled apart and reached by this alias.
  imports: { '#imports/*': './lib/imports/*.js' },
});

// Tests and examples read the library's source, so that neither waits for a compile or sees a stale one.
const fromSource = { 'cdk8s-keelson/*': ['../src/*/index.ts'], '#imports/*': ['../imports/*.ts'] };
project.tsconfigDev.file.addOverride('compilerOptions.paths', fromSource);
project.tsconfigDev.file.addOverride('compilerOptions.types', ['node', 'jest']);
new JsonFile(project, 'examples/tsconfig.json', {
  obj: {
    extends: '../tsconfig.json',
    compilerOptions: { noEmit: true, rootDir: '..', paths: fromSource },
    include: ['**/*.ts', '../src/**/*.ts'],
  },
});
// With no paths, the package's own name leads to lib/.
new JsonFile(project, 'examples/tsconfig.built.json', {
  obj: { extends: '../tsconfig.json', compilerOptions: { noEmit: true, rootDir: '.' }, include: ['**/*.ts'] },
});
// The linter reads all code as one program. With one for each folder, it would load aws-cdk-lib's declarations each time.
new JsonFile(project, 'tsconfig.eslint.json', {
  obj: {
    extends: './test/tsconfig.json',
    compilerOptions: { allowJs: true },
    include: ['.projenrc.ts', 'projenrc/*.mjs', ...['src', 'test', 'examples', 'projenrc', 'templates'].map((dir) => `${dir}/**/*.ts`)],
  },
});
project.eslint!.file.addDeletionOverride('parserOptions.projectService');
project.eslint!.file.addOverride('parserOptions.project', './tsconfig.eslint.json');
// No rule reads doc comments, and they are most of aws-cdk-lib's declarations.
project.eslint!.file.addOverride('parserOptions.jsDocParsingMode', 'none');
new JsonFile(project, 'imports/tsconfig.json', {
  obj: {
    extends: '../tsconfig.json',
    compilerOptions: { rootDir: '.', outDir: '../lib/imports', removeComments: true },
    include: ['*.ts'],
  },
});

const jestProject = {
  // The id names the folder of transformed files, which the three projects share.
  id: 'keelson',
  transform: { '\\.ts$': '<rootDir>/test/jest/transform.cjs' },
  testEnvironment: '<rootDir>/test/jest/environment.cjs',
  moduleNameMapper: { '^cdk8s-keelson/(.*)$': '<rootDir>/src/$1', '^#imports/(.*)$': '<rootDir>/imports/$1' },
  modulePathIgnorePatterns: ['<rootDir>/dist/'],
};
const setupFiles = ['<rootDir>/test/jest/setup.ts'];
project.addFields({
  jest: {
    projects: [
      {
        ...jestProject,
        displayName: 'unit',
        testMatch: ['<rootDir>/test/**/*.test.ts'],
        testPathIgnorePatterns: ['/test/(live|package)/'],
        setupFiles,
      },
      { ...jestProject, displayName: 'package', testMatch: ['<rootDir>/test/package/**/*.test.ts'] },
      {
        ...jestProject,
        displayName: 'live',
        testMatch: ['<rootDir>/test/live/**/*.test.ts'],
        globalSetup: '<rootDir>/test/lab/global-setup.ts',
        setupFiles,
      },
    ],
    testTimeout: 120_000,
    // jest would leave one core idle, which on two cores is half of them.
    maxWorkers: '100%',
    // A worker grows with every file, and a large process is slow to start others.
    workerIdleMemoryLimit: '1GB',
    workerGracefulExitTimeout: 10_000,
  },
});

new YamlFile(project, 'cdk8s.yaml', {
  obj: { language: 'typescript', app: 'tsx --tsconfig examples/tsconfig.json examples/platform/main.ts', output: 'cdk8s.out' },
});
const cdkJson = (file: string, app: string) =>
  new JsonFile(project, file, {
    marker: false,
    obj: {
      app,
      notices: false,
      context: {
        'cli-telemetry': false,
        ...JSON.parse(readFileSync(require.resolve('aws-cdk-lib/recommended-feature-flags.json'), 'utf8')),
      },
    },
  });
// The examples read the library's source, so its handlers must be bundled first. An installed package has them.
cdkJson('cdk.json', 'npx tsx projenrc/bundle.ts && npx tsx --tsconfig examples/tsconfig.json examples/stacks/main.ts');
cdkJson('examples/python/cdk.json', 'python stacks.py');
cdkJson('templates/typescript/cdk.json', 'npx tsx stacks.ts');
cdkJson('templates/python/cdk.json', 'python stacks.py');

enforceLayers(project);
defineTasks(project);
project.synth();
