// A CronJob's schedule, as robfig/cron reads it, and its time zone.
import { all, chooseFrom, filled, is, since } from './checks';
import { Check } from './inspection';
import { nearMatch } from '../../../common/near-match';
import { Format, show } from '../../../common/problems';

interface Column {
  readonly title: string;
  readonly min: number;
  readonly max: number;
  /** Of the values from `min` on. */
  readonly names?: readonly string[];
}

const COLUMNS: readonly Column[] = [
  { title: 'minute', min: 0, max: 59 },
  { title: 'hour', min: 0, max: 23 },
  { title: 'day of the month', min: 1, max: 31 },
  { title: 'month', min: 1, max: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { title: 'day of the week', min: 0, max: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

const SHORTHANDS = ['@yearly', '@annually', '@monthly', '@weekly', '@daily', '@midnight', '@hourly'];
const EVERY = /^@every [-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/;
const ZONE_PREFIX = /^(CRON_)?TZ=\S* +/;

function numberOf(word: string, { min, names = [] }: Column): number {
  const index = names.indexOf(word.toLowerCase());
  if (index >= 0) return min + index;
  return /^\+?\d+$/.test(word) ? Number(word) : NaN;
}

function isRange(text: string, column: Column): boolean {
  const [range, step = '1', ...moreSteps] = text.split('/');
  if (moreSteps.length > 0 || !/^\+?0*[1-9]\d*$/.test(step)) return false;
  const [first, last = first, ...moreEnds] = range.split('-');
  if (first === '*' || first === '?') return true;
  const [start, end] = [numberOf(first, column), numberOf(last, column)];
  return moreEnds.length === 0 && column.min <= start && start <= end && end <= column.max;
}

const cron: Format = (written: string) => {
  const text = written.replace(ZONE_PREFIX, '');
  if (SHORTHANDS.includes(text) || EVERY.test(text)) return undefined;
  if (text.startsWith('@')) {
    return `is not a schedule; ${chooseFrom(text, SHORTHANDS, `use five fields, or one of ${SHORTHANDS.join(', ')}`)}`;
  }

  const words = text.trim().split(/\s+/);
  if (words.length !== COLUMNS.length) return `does not have five fields; give the ${COLUMNS.map(({ title }) => title).join(', ')}`;
  for (const [index, column] of COLUMNS.entries()) {
    const bad = words[index].split(',').find((range) => range !== '' && !isRange(range, column));
    if (bad) return `has ${show(bad)} for the ${column.title}; use "*", or values and rising ranges from ${column.min} to ${column.max}`;
  }
  return undefined;
};

export const schedule: Check<string> = all(
  is(cron),
  since(
    29,
    is((text) => (ZONE_PREFIX.test(text) ? 'names a time zone; move that to spec.timeZone' : undefined)),
  ),
);

/** Node.js also takes Java's abbreviations, such as PST. Only these are in the IANA database. */
const THREE_LETTER_ZONES = 'CET EET EST GMT HST MET MST PRC ROC ROK UCT UTC WET'.split(' ');

function isZone(name: string): boolean {
  if (/^[a-z]{3}$/i.test(name)) return THREE_LETTER_ZONES.includes(name);
  if (!/^[A-Z]/.test(name)) return false;
  try {
    const { timeZone: known } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    // Node.js ignores case, and the API server does not.
    return known === name || known.toLowerCase() !== name.toLowerCase();
  } catch {
    return false;
  }
}

export const timeZone: Check<string> = filled((name, at) => {
  if (isZone(name)) return;
  const meant = nearMatch(name, ['UTC', 'Etc/UTC', ...Intl.supportedValuesOf('timeZone')]);
  const remedy = meant ? `write ${show(meant)}` : 'use a name from the IANA database, such as Europe/Paris';
  const report = () => at.refuse(`has ${show(name)} at ${at.field}, which is not a time zone`, remedy, name);
  if (!meant && /^[A-Za-z]+(\/[-\w]+)+$/.test(name)) at.doubting('the zone may be newer than this Node.js', report);
  else report();
});
