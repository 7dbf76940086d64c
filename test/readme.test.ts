import * as yaml from 'js-yaml';
import { errorOf, readTree, scratch, stderrOf } from './helpers';
import { applyPatch, evaluate, samplesIn } from './samples';
import { diffCommand } from '../src/cli/diff';
import { STAGES } from '../src/manifest/stages';

const blocks = (wanted: string) => samplesIn('README.md').flatMap(({ language, code }) => (language === wanted ? [code] : []));
const [program] = blocks('ts');
const [mistake, change] = blocks('diff');
const [listing, refusal, review] = blocks('text');

/** The README wraps long lines. */
const unwrapped = (text: string) => text.replace(/\s+/g, ' ').trim();

function synth(code: string, outdir = scratch()): string {
  const withOutdir = code.replace('GitOpsApp({', '$& outdir,');
  expect(stderrOf(() => evaluate(withOutdir, { outdir }))).not.toContain('warning');
  return outdir;
}

test('it lists what its program writes', () => {
  const objects = Object.entries(readTree(synth(program))).filter(([file]) => file.split('/').length === 3);
  const lines = STAGES.flatMap((stage) => {
    const kinds = objects.filter(([file]) => file.startsWith(`${stage}/`)).map(([, text]) => (yaml.load(text) as any).kind);
    const counted = [...new Set(kinds)].sort().map((kind) => `${kind} (${kinds.filter((one) => one === kind).length})`.replace(' (1)', ''));
    return kinds.length > 0 ? `${`${stage}/`.padEnd(14)}${counted.join(', ')}\n` : [];
  });
  expect(listing).toBe(lines.join(''));
});

test('it shows the refusal of its mistake, after which nothing is written', () => {
  const outdir = scratch();
  const mistaken = applyPatch(program, mistake);
  const message = errorOf(() => synth(mistaken, outdir));
  expect(unwrapped(refusal)).toBe(message);
  expect(readTree(outdir)).toEqual({});
});

test('it shows all that keelson diff says of its change', () => {
  const outputs = [synth(program), synth(applyPatch(program, change))];
  const log = jest.spyOn(console, 'log').mockReturnValue();
  const code = diffCommand(outputs);
  const printed = log.mock.calls.join('\n');
  log.mockRestore();
  expect(unwrapped(printed)).toBe(unwrapped(review));
  expect(code).toBe(1);
});
