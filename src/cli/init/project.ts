// The files of a new project. Those in templates/ are a working project for Flux, and each other choice is a few edits to them.
import * as fs from 'fs';
import * as path from 'path';
import { PACKAGE_ROOT, packageJsonIn } from './own-package';

export const LANGUAGES = ['typescript', 'python'] as const;
export const DELIVERIES = ['flux', 'argo-cd'] as const;

export type Language = (typeof LANGUAGES)[number];

export interface Choices {
  readonly language: Language;
  readonly delivery: (typeof DELIVERIES)[number];
}

interface Edit {
  readonly file: string;
  readonly from: string;
  readonly to: string;
}

const TEMPLATES = path.join(PACKAGE_ROOT, 'templates');
const WORKFLOW = '.github/workflows/platform.yaml';
/** Nobody can own this host. If it is left in, Argo CD fails, where a name on GitHub would have it apply a stranger's manifests. */
const SAMPLE_REPOSITORY = 'https://git.example.com/platform.git';

const PYTHON_WORKFLOW: Edit[] = [
  {
    file: WORKFLOW,
    from: '      - name: Synthesize\n',
    to: "      - uses: actions/setup-python@v6\n        with:\n          python-version: '3.12'\n      - name: Synthesize\n",
  },
  { file: WORKFLOW, from: 'npm ci', to: 'pip install -r requirements.txt' },
  { file: WORKFLOW, from: 'npm run synth', to: 'python cluster.py' },
  { file: WORKFLOW, from: 'npm test', to: 'pytest' },
  { file: WORKFLOW, from: 'npx --no -- keelson', to: 'keelson' },
];

const ARGO_CD_PROGRAM: Record<Language, Edit> = {
  typescript: {
    file: 'cluster.ts',
    from: 'delivery: k8s.Delivery.flux({ path }),',
    to: `// Replace repoUrl with the address of this repository.\n    delivery: k8s.Delivery.argoCd({ repoUrl: '${SAMPLE_REPOSITORY}', path }),`,
  },
  python: {
    file: 'cluster.py',
    from: 'delivery=k8s.Delivery.flux(path=path),',
    to: `# Replace repo_url with the address of this repository.\n        delivery=k8s.Delivery.argo_cd(repo_url="${SAMPLE_REPOSITORY}", path=path),`,
  },
};

/**
 * The text of each file, by its path in the project.
 * @param vendored the path in the project of Keelson's own package
 */
export function sourcesOf({ language, delivery }: Choices, vendored: string): Map<string, string> {
  const sources = templatesOf(language);
  if (language === 'python') {
    sources.set('requirements.txt', `./${vendored}\nmypy\npytest\n`);
    applyEdits(sources, PYTHON_WORKFLOW);
  } else {
    sources.set('package.json', packageJsonWith(vendored));
  }
  if (delivery === 'argo-cd') applyEdits(sources, argoCdEdits(ARGO_CD_PROGRAM[language]));
  return sources;
}

/** The project starts from the versions that Keelson itself is built with. */
function packageJsonWith(tarball: string): string {
  const own = packageJsonIn(PACKAGE_ROOT);
  const tools = ['@types/node', 'aws-cdk', 'tsx', 'typescript'];
  const manifest = {
    name: 'platform',
    private: true,
    scripts: {
      synth: 'tsc && tsx cluster.ts && tsx stacks.ts',
      pretest: 'npm run synth',
      test: 'tsx --test *.test.ts',
    },
    dependencies: { ...own.peerDependencies, [own.name]: `file:${tarball}` },
    devDependencies: Object.fromEntries(tools.map((tool) => [tool, own.devDependencies[tool].replace(/^\^?/, '^')])),
  };
  return `${JSON.stringify(manifest, undefined, 2)}\n`;
}

function argoCdEdits(program: Edit): Edit[] {
  return [
    program,
    {
      file: 'README.md',
      from: 'Put your own values in',
      to: `Put this repository's address in \`${program.file}\`, and your own values in`,
    },
    {
      file: 'README.md',
      from: 'Start Flux: `flux bootstrap github --owner=OWNER --repository=REPOSITORY --path=clusters/staging`',
      to: 'Install Argo CD, and give it access to this repository if that is private. Then run `git pull` and `kubectl apply --server-side --filename=clusters/staging/platform/application.yaml`',
    },
  ];
}

function templatesOf(language: Language): Map<string, string> {
  const sources = new Map([[WORKFLOW, templateAt('workflow.yaml')]]);
  const entries = fs.readdirSync(path.join(TEMPLATES, language), { withFileTypes: true });
  for (const { name } of entries.filter((entry) => entry.isFile())) {
    // npm leaves a .gitignore out of a package.
    sources.set(name === 'gitignore' ? '.gitignore' : name, templateAt(language, name));
  }
  return sources;
}

/** Git may have checked it out with Windows line ends, which the edits would not match. */
function templateAt(...steps: string[]): string {
  return fs.readFileSync(path.join(TEMPLATES, ...steps), 'utf8').replaceAll('\r\n', '\n');
}

function applyEdits(sources: Map<string, string>, edits: readonly Edit[]): void {
  for (const { file, from, to } of edits) {
    const text = sources.get(file);
    if (!text?.includes(from)) throw new Error(`the template of ${file} lacks ${JSON.stringify(from)}; install Keelson again`);
    sources.set(file, text.replaceAll(from, to));
  }
}
