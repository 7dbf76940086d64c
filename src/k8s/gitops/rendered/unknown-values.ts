// Helm ignores a value that no template reads. A value is called unknown only if the chart has no default for it, does not name it
// anywhere, and renders the same without it.
import * as yaml from 'js-yaml';
import { ChartFiles } from './chart-files';
import { nearMatch } from '../../../common/near-match';
import { Data, deepMerge, isPlainObject } from '../../../common/objects';

/** Helm's own, which any chart may be given. */
const SHARED_KEYS = ['global', 'tags', 'exports'];

/** Each costs a run of Helm, if they cannot be judged together. */
const MAX_PROBES = 12;

interface Suspect {
  readonly path: readonly string[];
  readonly meant?: string;
}

/** How the text of a chart names values. */
interface Mentions {
  /** Keys whose place cannot be told: those that are quoted, in a comment, or read from a variable. */
  readonly anywhere: Set<string>;
  /** As `parent.key`. */
  readonly placed: Set<string>;
  /** Keys at which an expression ends, so that a template may take all that is under them. */
  readonly takenWhole: Set<string>;
}

/** A message for each of these values that the chart does not know. */
export function unknownValues(chart: ChartFiles, values: Data, rendersTheSame: (values: Data) => boolean): string[] {
  const mentions: Mentions = { anywhere: new Set(), placed: new Set(), takenWhole: new Set() };
  noteChart(mentions, chart);
  // A chart may pass a value through `tpl`.
  noteTemplate(mentions, JSON.stringify(values, (_, value) => (typeof value === 'bigint' ? 0 : value)).replaceAll('"', ''));

  const suspects = [...suspectsIn(values, defaultsOf(chart), [], subchartPaths(chart, ''), mentions)];
  if (suspects.length === 0) return [];
  const haveNoEffect = (some: readonly Suspect[]): boolean => rendersTheSame(some.reduce((rest, { path }) => without(rest, path), values));
  if (haveNoEffect(suspects)) return suspects.map(messageOf);

  const likeliestFirst = [...suspects.filter(({ meant }) => meant), ...suspects.filter(({ meant }) => !meant)];
  const probed = likeliestFirst.slice(0, MAX_PROBES);
  return probed.filter((suspect) => haveNoEffect([suspect])).map(messageOf);
}

function messageOf({ path, meant }: Suspect): string {
  const remedy = meant ? `write ${meant}` : "remove it, or look its name up in the chart's values.yaml";
  return `the chart neither declares nor reads values.${path.join('.')}, so it has no effect; ${remedy}`;
}

function* suspectsIn(
  given: Data,
  defaults: Data,
  at: readonly string[],
  roots: ReadonlySet<string>,
  mentions: Mentions,
): Iterable<Suspect> {
  const isRoot = roots.has(at.join('.'));
  const parent = at[at.length - 1];
  for (const [key, value] of Object.entries(given)) {
    const path = [...at, key];
    if (isRoot && SHARED_KEYS.includes(key)) continue;
    if (Object.hasOwn(defaults, key)) {
      if (isPlainObject(value) && isPlainObject(defaults[key])) yield* suspectsIn(value, defaults[key], path, roots, mentions);
      continue;
    }
    if (mentions.anywhere.has(key) || mentions.placed.has(`${parent}.${key}`)) continue;
    if (isRoot && mentions.placed.has(`Values.${key}`)) continue;

    const meant = nearMatch(key, Object.keys(defaults));
    const mayBeFreeForm = !isRoot && (Object.keys(defaults).length === 0 || at.some((step) => mentions.takenWhole.has(step)));
    // The keys of a free-form map may well be alike, as `node1` and `node2` are.
    const isSlip = meant !== undefined && key.length > 3 && key.replace(/\d/g, '') !== meant.replace(/\d/g, '');
    if (!mayBeFreeForm || isSlip) yield { path, meant: meant ?? longerForm(key, value, defaults) };
  }
}

/** Such as `replicaCount` for `replicas`, if only one key that takes such a value starts that way. */
function longerForm(key: string, value: unknown, defaults: Data): string | undefined {
  const stem = key.replace(/s$/, '');
  const alike = Object.keys(defaults).filter(
    (other) => stem.length > 3 && other.startsWith(stem) && typeof defaults[other] === typeof value,
  );
  return alike.length === 1 ? alike[0] : undefined;
}

function without(values: Data, [key, ...rest]: readonly string[]): Data {
  const { [key]: inner, ...others } = values;
  return rest.length === 0 ? others : { ...others, [key]: without(inner, rest) };
}

/** Helm has read the file already, and takes some YAML that this parser does not. */
function dataIn({ files }: ChartFiles, file: string): Data {
  try {
    const data = yaml.load(files.get(file)?.toString() ?? '', { json: true });
    return isPlainObject(data) ? data : {};
  } catch {
    return {};
  }
}

function dependenciesOf(chart: ChartFiles): Data[] {
  return ['Chart.yaml', 'requirements.yaml'].flatMap((file) => dataIn(chart, file).dependencies ?? []);
}

/** Each under the key that holds its values: its name, or each of its aliases. */
function subchartsOf(chart: ChartFiles): [key: string, subchart: ChartFiles][] {
  return chart.subcharts.flatMap((subchart) => {
    const { name } = dataIn(subchart, 'Chart.yaml');
    const uses = dependenciesOf(chart).filter((dependency) => dependency.name === name);
    const keys: string[] = uses.length > 0 ? uses.map(({ alias }) => alias ?? name) : [name];
    return keys.map((key): [string, ChartFiles] => [key, subchart]);
  });
}

function defaultsOf(chart: ChartFiles): Data {
  const ofSubcharts = subchartsOf(chart).map(([key, subchart]) => ({ [key]: defaultsOf(subchart) }));
  return deepMerge(...ofSubcharts, dataIn(chart, 'values.yaml'));
}

/** The dotted paths at which the values of a chart begin. */
function subchartPaths(chart: ChartFiles, at: string): Set<string> {
  const below = subchartsOf(chart).flatMap(([key, subchart]) => [...subchartPaths(subchart, at ? `${at}.${key}` : key)]);
  return new Set([at, ...below]);
}

function noteChart(mentions: Mentions, chart: ChartFiles): void {
  for (const [file, content] of chart.files) {
    if (file.endsWith('.md')) continue;
    const text = content.toString();
    noteTemplate(mentions, text);
    if (file === 'values.schema.json') noteAll(mentions.anywhere, text, /"([^"\n]+)"\s*:/g);
    if (file === 'values.yaml') noteAll(mentions.anywhere, text, /^[ \t]*#[# \t]*([\w-]+):/gm);
  }
  for (const { condition } of dependenciesOf(chart)) {
    for (const path of String(condition ?? '').split(',')) noteChain(mentions, ['Values', ...path.trim().split('.')]);
  }
  for (const subchart of chart.subcharts) noteChart(mentions, subchart);
}

function noteTemplate(mentions: Mentions, text: string): void {
  for (const opened of text.split('{{').slice(1)) {
    const [action] = opened.split('}}');
    for (const [chain] of action.matchAll(/(\.\w+)+/g)) noteChain(mentions, chain.split('.').slice(1));
    // As in `index .Values "a-b"`, or a path that a helper takes apart. A template's own name is no value.
    for (const [, quoted] of action.replace(/\b(include|template|define)\s+"[^"]*"/g, '').matchAll(/["`]([\w./-]+)["`]/g)) {
      for (const key of [quoted, ...quoted.split('.')]) {
        mentions.anywhere.add(key);
        mentions.takenWhole.add(key);
      }
    }
  }
}

function noteChain(mentions: Mentions, keys: readonly string[]): void {
  const isFromRoot = keys.includes('Values');
  keys.forEach((key, index) => {
    if (isFromRoot) mentions.placed.add(`${keys[index - 1]}.${key}`);
    else mentions.anywhere.add(key);
  });
  mentions.takenWhole.add(keys[keys.length - 1]);
}

function noteAll(keys: Set<string>, text: string, pattern: RegExp): void {
  for (const [, key] of text.matchAll(pattern)) keys.add(key);
}
