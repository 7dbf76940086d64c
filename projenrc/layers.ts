import { awscdk } from 'projen';

/** The folders of src/ that are jsii submodules and package subpaths. */
export const SUBMODULES: string[] = ['k8s', 'guardrails', 'ack', 'gcp', 'aws', 'appliance'];

const CDK8S = ['cdk8s', 'cdk8s-plus-28', '#imports'];
const AWS_CDK = ['aws-cdk-lib'];
const FRAMEWORKS = [...CDK8S, ...AWS_CDK, 'constructs'];

const BELOW_CHECKS = ['common', 'manifest', 'model'];
const BELOW_K8S = [...BELOW_CHECKS, 'checks', 'sources'];

/** What each folder of src/ may import. This keeps aws-cdk-lib out of a cdk8s program, and the reverse. */
const LAYERS: Record<string, { folders: string[]; frameworks: string[] }> = {
  common: { folders: [], frameworks: [] },
  manifest: { folders: ['common'], frameworks: [] },
  sources: { folders: ['common', 'manifest'], frameworks: [] },
  model: { folders: ['common', 'manifest'], frameworks: [] },
  checks: { folders: BELOW_CHECKS, frameworks: [] },
  analysis: { folders: [...BELOW_CHECKS, 'checks'], frameworks: [] },
  cli: { folders: [...BELOW_K8S, 'analysis'], frameworks: [] },
  k8s: { folders: BELOW_K8S, frameworks: [...CDK8S, 'constructs'] },
  guardrails: { folders: [...BELOW_K8S, 'k8s'], frameworks: [...CDK8S, 'constructs'] },
  ack: { folders: [...BELOW_K8S, 'k8s', 'guardrails'], frameworks: [...CDK8S, 'constructs'] },
  gcp: { folders: [...BELOW_K8S, 'k8s', 'guardrails'], frameworks: [...CDK8S, 'constructs'] },
  refusals: { folders: ['common'], frameworks: [] },
  aws: { folders: ['common'], frameworks: [...AWS_CDK, 'constructs'] },
  appliance: { folders: ['common', 'aws'], frameworks: [...AWS_CDK, 'constructs'] },
};

/** The folders of src/k8s. Each may import only those before it, so that none imports one that imports it. */
const K8S_FOLDERS = [
  'core',
  'gitops',
  'helm',
  'mesh-contract',
  'namespace',
  'mesh',
  'waypoint',
  'entrypoint',
  'workload',
  'secrets',
  'team',
];

/** Lets one folder of `parent` import only itself and the allowed ones. */
function zone(parent: string, name: string, allowed: string[]): object {
  return { target: `${parent}/${name}`, from: parent, except: [name, ...allowed].map((folder) => `./${folder}`) };
}

export function enforceLayers(project: awscdk.AwsCdkConstructLibrary): void {
  const eslint = project.eslint!;
  const layerZones = Object.entries(LAYERS).map(([name, { folders }]) => zone('./src', name, folders));
  const k8sZones = K8S_FOLDERS.map((name, index) => zone('./src/k8s', name, K8S_FOLDERS.slice(0, index)));
  eslint.addRules({
    'import/no-restricted-paths': [
      'error',
      {
        zones: [...layerZones, ...k8sZones],
      },
    ],
    // Without the group, the order would depend on whether lib/ has been built.
    'import/order': [
      'warn',
      {
        groups: ['builtin', 'external'],
        pathGroups: [{ pattern: '{cdk8s-keelson,#imports}/*', group: 'external' }],
        alphabetize: { order: 'asc', caseInsensitive: true },
      },
    ],
    // The compiler reports these, and knows the package's own subpaths.
    'import/no-unresolved': 'off',
  });
  for (const [name, { frameworks }] of Object.entries(LAYERS)) {
    const forbidden = FRAMEWORKS.filter((framework) => !frameworks.includes(framework));
    eslint.addOverride({
      files: [`src/${name}/**`],
      rules: { 'no-restricted-imports': ['error', { patterns: [{ regex: `^(${forbidden.join('|')})(/|$)` }] }] },
    });
  }
  eslint.addOverride({
    files: ['src/**/handler/**'],
    rules: { 'no-restricted-imports': ['error', { patterns: [{ regex: `^(${FRAMEWORKS.join('|')})(/|$)` }] }] },
  });
  eslint.addOverride({
    files: ['test/**', 'examples/**', 'templates/**', 'src/**/handler/**'],
    rules: { 'import/no-extraneous-dependencies': 'off' },
  });
}
