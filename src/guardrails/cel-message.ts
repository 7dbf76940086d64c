import { hasType, membersOf, read, toCel } from './cel';
import { quoted } from './literals';
import { typeHolding } from '../checks/guardrail/condition';
import { Evidence } from '../checks/guardrail/evidence';
import { EXCERPT, MAX_VALUES_SHOWN, MAY_EMBED_SECRET } from '../checks/guardrail/quoting';

/** The time that the API server takes to compile an expression grows with the square of its length. */
const MAX_SEARCH_LENGTH = 16_000;

/**
 * A `messageExpression` that adds the offending values to a message. Kubernetes 1.30 cannot flatten or slice a list, so
 * the values are gathered as lines of one string. Nothing if that would take too much CEL.
 */
export function toCelMessage(message: string, evidence: Evidence): string | undefined {
  const lines = `${linesOf(evidence, 0)}.split("\\n").filter(line, line != "")`;
  if (lines.length > MAX_SEARCH_LENGTH) return undefined;
  return `${quoted(message)} + ${bind('found0', lines, `size(found0) == 0 ? "" : " (found " + ${firstDistinct(0)} + ")"`)}`;
}

/** Kubernetes has no `cel.bind`. */
function bind(name: string, value: string, body: string): string {
  return `[${value}].map(${name}, ${body})[0]`;
}

/** Joins the first lines of the list `found<shown>`, which is not empty. */
function firstDistinct(shown: number): string {
  if (shown === MAX_VALUES_SHOWN) return '"..."';
  const list = `found${shown}`;
  const rest = `found${shown + 1}`;
  const others = `${list}.filter(line, line != ${list}[0])`;
  return `${list}[0] + ${bind(rest, others, `size(${rest}) == 0 ? "" : ", " + ${firstDistinct(shown + 1)}`)}`;
}

/** @param depth how many quantifiers enclose the evidence */
function linesOf(evidence: Evidence, depth: number): string {
  if (evidence.op === 'several') return `[${evidence.of.map((part) => linesOf(part, depth)).join(', ')}].join()`;
  if (evidence.op === 'when') {
    const [check, then] = [toCel(evidence.check, depth), linesOf(evidence.then, depth)];
    return evidence.holds ? onlyIf([check], then) : `(${check} ? "" : ${then})`;
  }

  const { value, guards } = read(evidence.path, depth);
  if (evidence.op === 'value') return onlyIf(guards, bind('v', value, lineOf(evidence.place, evidence.onlyBoolean)));
  const lines = `${membersOf(value, evidence.members)}.map(e${depth + 1}, ${linesOf(evidence.each, depth + 1)}).join()`;
  return onlyIf([...guards, hasType(value, typeHolding(evidence.members))], lines);
}

function onlyIf(terms: readonly string[], lines: string): string {
  return terms.length === 0 ? lines : `(${terms.join(' && ')} ? ${lines} : "")`;
}

/** The CEL for `quote`, of the value `v`. */
function lineOf(place: string, onlyBoolean: boolean): string {
  const line = (shown: string): string => `${quoted(`${place} `)} + ${shown} + "\\n"`;
  if (onlyBoolean) return onlyIf([hasType('v', 'boolean')], line('string(v)'));

  const excerpt = bind('start', `v.find(${quoted(EXCERPT)})`, 'strings.quote(start) + (start == v ? "" : "...")');
  const ofText = onlyIf([hasType('v', 'string'), `!v.matches(${quoted(MAY_EMBED_SECRET)})`], line(excerpt));
  return `${hasType('v', 'boolean')} || ${hasType('v', 'number')} ? ${line('string(v)')} : ${ofText}`;
}
