// A comment for a pull request: a line for each risk, and all else folded.
import { editText, inGroup, RENDER_BOTH, Review, tallyOf, TITLES, verdictOf } from './review';
import { Effect, Group, GROUPS } from '../../analysis/diff/effect';
import { counted, firstLines } from '../../common/wording';
import { describe } from '../../manifest/resource';
import { printable } from '../formats';

/** GitHub takes 65,536 characters. A comment has at most seven lists of this many bytes, which leaves room for its headings. */
const LIST_BYTES = 8_500;
const MAX_LINE_LENGTH = 400;
const MAX_DETAILS = 10;

/** Letters or a few digits can make no markup. Seven letters from a to f could name a commit. */
const PLAIN_WORD = /^(?![a-f]{7})([a-z]+('s?)?|\d{1,6})$/i;
/** A command in backticks and a call such as `Peer.service('a', 'b')` are one word each, so that they can be pasted. */
const WORD = /(?:`[^`]*`|[\w.]+\((?:[^()]|\([^()]*\))*\)|\S)+/g;
const PUNCTUATED = /^(\(?)(.*\(.*\)|.+?)(\)?[,;:]?)$/;

export function reviewMarkdown(review: Review): string {
  const { effects, rest, unjudged, notes } = review;
  const routine = [...inGroup(effects, 'routine').map(routineItem), ...rest.map((edit) => item(editText(edit)))];
  const blocks = [
    `### keelson diff: ${verdictOf(review)}`,
    `${tallyOf(review)}.`,
    ...GROUPS.filter((group) => group !== 'routine').flatMap((group) => riskBlocks(group, inGroup(effects, group))),
    ...(unjudged.length > 0 ? [`**Not judged**: ${RENDER_BOTH}`, list(unjudged.map(item))] : []),
    ...(routine.length > 0 ? [folded(`${TITLES.routine}: ${counted(routine.length, 'change')}`, list(routine))] : []),
    ...(notes.length > 0 ? ['**Notes**', list(notes.map(item))] : []),
  ];
  return blocks.join('\n\n');
}

function riskBlocks(group: Group, effects: readonly Effect[]): string[] {
  return effects.length === 0 ? [] : [`**${TITLES[group]}**`, list(effects.map(riskItem))];
}

function riskItem(effect: Effect): string {
  const below = itemsBelow(effect);
  if (below.length === 0) return headline(effect);
  return `${headline(effect)}\n${indented(folded('Details', below.join('\n')))}\n`;
}

function routineItem(effect: Effect): string {
  return [headline(effect), ...itemsBelow(effect).map(indented)].join('\n');
}

function headline({ resource, outcome }: Effect): string {
  return item(`${describe(resource)} ${outcome}`);
}

function itemsBelow({ details = [], remedy, safeCommits = [] }: Effect): string[] {
  const commits = safeCommits.map((commit, index) => `Commit ${index + 1}: ${commit}`);
  return [...firstLines(details, MAX_DETAILS), ...(remedy ? [`Fix: ${remedy}`] : []), ...commits].map(item);
}

/** As many items as fit, and a count of the others. */
function list(items: readonly string[]): string {
  const shown: string[] = [];
  let bytes = 0;
  for (const whole of items) {
    const fitting = [whole, whole.split('\n')[0]].find((text) => bytes + Buffer.byteLength(text) < LIST_BYTES);
    if (fitting === undefined) break;
    shown.push(fitting);
    bytes += Buffer.byteLength(fitting) + 1;
  }
  if (shown.length < items.length) shown.push(`- and ${items.length - shown.length} more, which \`--format json\` lists`);
  return shown.join('\n').trimEnd();
}

function folded(summary: string, content: string): string {
  return `<details><summary>${summary}</summary>\n\n${content}\n\n</details>`;
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

function item(text: string): string {
  const characters = [...printable(text)];
  const line = characters.length > MAX_LINE_LENGTH ? `${characters.slice(0, MAX_LINE_LENGTH).join('')} ...` : characters.join('');
  return `- ${line.trim().replace(/\s+/g, ' ').replace(WORD, inert)}`;
}

/**
 * Any word may be a user's. GitHub finds mentions, references and links after it has undone backslashes and entities, but never in code.
 * So each word that is not plain becomes code, without the backticks that could end that, or the marks that reorder text.
 */
function inert(word: string): string {
  const [, opening, core, closing] = PUNCTUATED.exec(word)!;
  if (PLAIN_WORD.test(core)) return word;
  const code = core.replace(/^`(.+)`$/, '$1').replaceAll('`', "'");
  return `${opening}\`${code.replace(/\p{Cf}/gu, '\uFFFD')}\`${closing}`;
}
