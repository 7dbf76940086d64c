import { execFileSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import * as yaml from 'js-yaml';
import * as ts from 'typescript';
import { scratch, stderrOf } from './helpers';
import { evaluate, pages, ROOT, Sample, samplesIn } from './samples';

const samples = pages().flatMap(samplesIn);
const inLanguage = (...languages: string[]) => samples.filter(({ language }) => languages.includes(language));

test('the TypeScript samples compile', () => {
  const config = path.join(ROOT, 'examples', 'tsconfig.json');
  const { options } = ts.parseJsonConfigFileContent(ts.readConfigFile(config, ts.sys.readFile).config, ts.sys, path.dirname(config));
  const sources = new Map(
    inLanguage('ts').map(({ page, line, code }) => [path.join(ROOT, 'examples', `${page.replaceAll('/', '_')}_${line}.ts`), code]),
  );
  const host = ts.createCompilerHost(options);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
  host.readFile = (file) => sources.get(file) ?? ts.sys.readFile(file);
  const program = ts.createProgram([...sources.keys()], options, host);
  const errors = [...sources.keys()].flatMap((file) => ts.getPreEmitDiagnostics(program, program.getSourceFile(file)));
  expect(ts.formatDiagnostics(errors, host)).toBe('');
});

/** Runs a sample in an empty folder, beside the files that its page shows. */
function run({ page, code }: Sample, folder = scratch()) {
  for (const { file, code: content } of samplesIn(page).filter((sample) => sample.file)) {
    fs.mkdirSync(path.dirname(path.join(folder, file!)), { recursive: true });
    fs.writeFileSync(path.join(folder, file!), content);
  }
  const env = jest.replaceProperty(process, 'env', { ...process.env, CDK_OUTDIR: path.join(folder, 'cdk.out') });
  // Given CDK_OUTDIR, a CDK app synthesizes when the process ends. Here that is when the sample ends.
  const once = jest.spyOn(process, 'once').mockReturnThis();
  process.chdir(folder);
  try {
    return stderrOf(() => {
      evaluate(code);
      for (const [event, listener] of once.mock.calls) if (event === 'beforeExit') listener();
    });
  } finally {
    once.mockRestore();
    env.restore();
    process.chdir(ROOT);
  }
}

test.each(samples.filter(({ example }) => example))('$page:$line is a copy of $example', ({ example, code }) => {
  expect(code).toBe(fs.readFileSync(path.join(ROOT, 'examples', example!), 'utf8'));
});

test.each(inLanguage('ts').filter(({ example }) => !example))('$page:$line runs without a warning', (sample) => {
  expect(run(sample)).not.toMatch(/warning/i);
});

test('the guide shows the warnings that its program gives without its calls', () => {
  const [sample, listing] = ['ts', 'text'].map((wanted) =>
    samplesIn('docs/guides/bring-your-application.md').find(({ language }) => language === wanted)!,
  );
  const warnings = run({ ...sample, code: sample.code.replace(/^.*\.allowTo\(.*\n/gm, '') }).match(/^warning: .*/gm);
  expect(listing.code.replace(/\n +/g, ' ').trim().split('\n')).toEqual(warnings);
});

test('the index leads to every page of the manual, and API.md to the generated ones', () => {
  const [index, api] = ['docs/README.md', 'API.md'].map((page) => fs.readFileSync(path.join(ROOT, page), 'utf8'));
  const isListed = (page: string) => index.includes(`(${path.posix.relative('docs', page)})`) || api.includes(`(${page})`);
  expect(pages().filter((page) => !page.endsWith('README.md') && !isListed(page))).toEqual([]);
});

test.each(inLanguage('sh', 'yaml', 'json'))('$page:$line parses', ({ language, code }) => {
  expect(() => (language === 'sh' ? execFileSync('bash', ['-n'], { input: code }) : yaml.loadAll(code))).not.toThrow();
});

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(file: string): string[] {
  const headings = fs.readFileSync(file, 'utf8').match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replace(/ /g, '-'),
  );
}

test.each(pages())('the links in %s lead somewhere', (page) => {
  const links = Array.from(fs.readFileSync(path.join(ROOT, page), 'utf8').matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g));
  const broken = links.filter(([, target, anchor]) => {
    const file = target ? path.join(ROOT, path.dirname(page), target) : path.join(ROOT, page);
    return !fs.existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
