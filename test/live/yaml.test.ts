import * as fs from 'fs';
import * as path from 'path';
import fc from 'fast-check';
import { mangledText } from '../../src/checks/rules/objects/mangled-text';
import { toYaml } from '../../src/common/yaml';
import { parse } from '../../src/common/yaml-reader';
import { CLUSTER, CRDS, describeLive, kustomizeBuild, ref, useCluster, useScratch } from '../lab';
import { snapshotOf } from '../snapshot';

const NOTORIOUS = [
  '',
  ' ',
  '~',
  'null',
  'Null',
  'y',
  'N',
  'yes',
  'No',
  'on',
  'OFF',
  'true',
  '=',
  '<<',
  '---',
  '...',
  '- a',
  'a: b',
  'a #b',
  '#',
  '*a',
  '&a',
  '!a',
  '%a',
  '@a',
  '012',
  '089',
  '0o17',
  '0X1F',
  '0b1',
  '1_000',
  '1_e3',
  '1e3',
  '1E+3',
  '.5',
  '1.',
  '+1',
  '.inf',
  '-.Inf',
  '.NaN',
  '1:30',
  '190:20:30.15',
  '123456789012',
  '1.30',
  '2024-01-01',
  '2024-1-1',
  '2024-01-01T10:00:00Z',
  '2024-1-1 1:2:3',
  '1.2.3',
  '10.0.0.0/8',
  '${HOME}',
  '$(NAME)',
  '{{ .Values }}',
  '"',
  "'",
  '\\',
  'a\n',
  'a\n\n',
  '\na',
  ' a\nb',
  'a \nb',
  'a\n---\nb',
  'a\r\nb',
  '\ta\nb',
  'a\u0085b',
  'a\u2028b',
  '\ufeffa',
  '\u00a0',
  '\u001b[0m',
  '😀',
  'word '.repeat(60),
];
const sample = (unit: fc.StringConstraints['unit'], maxLength: number) =>
  fc.sample(fc.string({ unit, maxLength }), { seed: 1, numRuns: 3000 });
const FAMILIES: [string, string[]][] = [
  ['notorious strings', NOTORIOUS],
  ['strings that resemble numbers and dates', sample(fc.constantFrom(...'0019_.+-:eExXobTZ ', '2024-', '1-1', 'inf'), 6)],
  ['punctuation and white space', sample(fc.constantFrom(...'a -?:,[]{}#&*!|>\'"%@`\\\n\n\t\r', '---'), 8)],
  ['any characters', sample('binary', 6)],
];

/** kustomize loses these characters, and the key `<<`, however they are written. */
const BEYOND_KUSTOMIZE = /[\u007f-\u009f\ufffe\uffff]/;

function changed(written: string[], read: unknown[]) {
  return written.flatMap((text, index) => (text === read[index] ? [] : [{ written: text, read: read[index] }]));
}

describeLive('YAML, as Go programs read it', [...CLUSTER, 'kubectl', 'kustomize', CRDS.helmRelease], () => {
  const cluster = useCluster({ crds: [CRDS.helmRelease] });
  const scratch = useScratch();

  /** Helm values have no schema, so nothing would refuse a string that had turned into a number. */
  function roundTrip(values: object, viaKustomize: boolean) {
    let text = toYaml({
      ...ref('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'strings', 'default'),
      spec: { interval: '1m', chartRef: { kind: 'OCIRepository', name: 'strings' }, values },
    });
    if (viaKustomize) {
      const folder = scratch();
      fs.writeFileSync(path.join(folder, 'release.yaml'), text);
      fs.writeFileSync(path.join(folder, 'kustomization.yaml'), toYaml({ resources: ['release.yaml'] }));
      text = kustomizeBuild(folder);
    }
    return JSON.parse(cluster.kubectl(['create', '--dry-run=server', '--filename=-', '--output=json'], text)).spec.values;
  }

  describe.each([
    ['kubectl', false],
    ['kustomize and kubectl', true],
  ])('through %s', (_, viaKustomize) => {
    const carried = (strings: string[]) => strings.filter((text) => !viaKustomize || !BEYOND_KUSTOMIZE.test(text));

    test.each(FAMILIES)('%s come back as the same values', (_family, family) => {
      const strings = carried(family);
      const { list } = roundTrip({ list: strings }, viaKustomize);
      expect(changed(strings, list)).toEqual([]);
    });

    test.each(FAMILIES)('%s come back as the same keys', (_family, family) => {
      const strings = carried(family).filter((key) => !viaKustomize || key !== '<<');
      const { list } = roundTrip({ list: strings.map((key) => ({ [key]: 1 })) }, viaKustomize);
      expect(
        changed(
          strings,
          list.map((map: object) => Object.keys(map)[0]),
        ),
      ).toEqual([]);
    });
  });

  test('kustomize still has the faults for which some strings are left out above', () => {
    expect(roundTrip({ text: 'a\u0085b', '<<': { a: 1 } }, true)).toEqual({ text: 'a b' });
    expect(() => roundTrip({ text: 'a\u007fb' }, true)).toThrow('control characters are not allowed');
  });
});

describeLive('mangled-text, against kustomize', ['kustomize'], () => {
  const scratch = useScratch();
  const spaces = sample(fc.constantFrom(...'a#\t\n\n\n \r\u2028\u00a0\ufeff\u001b😀'), 4).slice(0, 300);
  const strings = [...new Set([...NOTORIOUS, '\ud83d', 'a\ude00', ...spaces, ...spaces.map((text) => `\t${text}`)])];
  const numbered = (texts: string[]) => Object.fromEntries(texts.map((text, index) => [`k${index}`, text]));

  test.each([
    ['an annotation', (texts: string[]) => ({ metadata: { name: 'a', annotations: numbered(texts) } })],
    ["a pod template's annotation", (texts: string[]) => ({ spec: { template: { metadata: { annotations: numbered(texts) } } } })],
  ])('it refuses just the strings that do not survive as %s', (_, place) => {
    const manifestOf = (texts: string[]) => ({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'a' }, ...place(texts) });
    const isRefused = (text: string) => {
      return [...mangledText.check(snapshotOf([manifestOf([text])], {}, () => 'apps'))].length > 0;
    };
    const built = (texts: string[]) => {
      const folder = scratch();
      fs.writeFileSync(path.join(folder, 'a.yaml'), toYaml(manifestOf(texts)));
      fs.writeFileSync(path.join(folder, 'kustomization.yaml'), toYaml({ resources: ['a.yaml'] }));
      return kustomizeBuild(folder);
    };

    // Go takes U+2028 for a line break, so only Go can read it back.
    const accepted = strings.filter((text) => !isRefused(text));
    expect(built(accepted)).toContain(`k${accepted.length - 1}:`);
    const readable = accepted.filter((text) => !text.includes('\u2028'));
    expect(parse(built(readable), 'built')[0].value).toEqual(manifestOf(readable));

    // U+0085 is changed without an error, as a test above shows.
    const refused = strings.filter((text) => isRefused(text) && !text.includes('\u0085'));
    expect(refused.length).toBeGreaterThan(1);
    for (const text of refused) expect(() => built([text])).toThrow(/tab character|invalid Unicode/);
  });
});
