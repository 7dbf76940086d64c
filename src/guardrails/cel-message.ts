import { hasType, membersOf, read, toCel } from './cel';
import { quoted } from './literals';
import { typeHolding } from '../checks/guardrail/condition';
import { Evidence } from '../checks/guardrail/evidence';
import { EXCERPT, MAX_VALUES_SHOWN, MAY_EMBED_SECRET } from '../checks/guardrail/quoting';

// The time that the API server takes to compile an expression grows with the square of its length, so a long one is split.
const SPLIT_LENGTH = 7000;
const MAX_LENGTH = 16_000;
/** Each expression may spend a tenth of the policy's cost budget, and a policy that exhausts it refuses even a good object. */
const MAX_VARIABLES = 7;

interface Variable {
  readonly name: string;
  readonly expression: string;
}

/** A `messageExpression`, and the variables of the policy that it reads. */
export interface CelMessage {
  readonly expression: string;
  readonly variables?: Variable[];
}

/**
 * Adds the offending values to a message. Kubernetes 1.30 cannot flatten or slice a list, so the values are gathered as
 * lines of one string. Nothing if that would take too much CEL.
 */
export function toCelMessage(message: string, evidence: Evidence): CelMessage | undefined {
  const variables: Variable[] = [];
  const lines = `${linesOf(evidence, 0, variables)}.split("\\n").filter(line, line != "")`;
  const pieces = [lines, ...variables.map(({ expression }) => expression)];
  if (variables.length > MAX_VARIABLES || pieces.some((piece) => piece.length > MAX_LENGTH)) return undefined;
  return {
    expression: `${quoted(message)} + ${bind('found0', lines, `size(found0) == 0 ? "" : " (found " + ${firstDistinct(0)} + ")"`)}`,
    variables: variables.length > 0 ? variables : undefined,
  };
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
function linesOf(evidence: Evidence, depth: number, variables: Variable[]): string {
  if (evidence.op === 'several') return linesOfSeveral(evidence.of, depth, variables);
  if (evidence.op === 'when') {
    const check = toCel(evidence.check, depth);
    const then = linesOf(evidence.then, depth, variables);
    return evidence.holds ? onlyIf([check], then) : `(${check} ? "" : ${then})`;
  }

  const { value, guards } = read(evidence.path, depth);
  const element = `e${depth + 1}`;
  if (evidence.op === 'value') {
    const line = lineOf(element, evidence.place, evidence.onlyBoolean);
    return onlyIf(guards, bind(element, value, `${toCel(evidence.unless, depth + 1)} ? "" : ${line}`));
  }
  const lines = `${membersOf(value, evidence.members)}.map(${element}, ${linesOf(evidence.each, depth + 1, variables)}).join()`;
  return onlyIf([...guards, hasType(value, typeHolding(evidence.members))], lines);
}

/** Moves what has grown long into a variable, except inside a quantifier, whose element a variable cannot see. */
function linesOfSeveral(parts: readonly Evidence[], depth: number, variables: Variable[]): string {
  let pending: string[] = [];
  const joined = (): string => `[${pending.join(', ')}].join()`;
  for (const part of parts) {
    pending.push(linesOf(part, depth, variables));
    if (depth > 0 || joined().length <= SPLIT_LENGTH) continue;
    const name = `found${variables.length + 1}`;
    variables.push({ name, expression: joined() });
    pending = [`variables.${name}`];
  }
  return joined();
}

function onlyIf(terms: readonly string[], lines: string): string {
  return terms.length === 0 ? lines : `(${terms.join(' && ')} ? ${lines} : "")`;
}

/** The CEL for `quote`. */
function lineOf(value: string, place: string, onlyBoolean: boolean): string {
  const line = (shown: string): string => `[${quoted(`${place} `)}, ${shown}, "\\n"].join()`;
  if (onlyBoolean) return onlyIf([hasType(value, 'boolean')], line(`string(${value})`));

  const isText = hasType(value, 'string');
  const isQuotable = `(${isText} ? !${value}.matches(${quoted(MAY_EMBED_SECRET)}) : type(${value}) in [dyn(bool), dyn(int), dyn(double)])`;
  const excerpt = bind('start', `${value}.find(${quoted(EXCERPT)})`, `strings.quote(start) + (start == ${value} ? "" : "...")`);
  return onlyIf([isQuotable], line(`${isText} ? ${excerpt} : string(${value})`));
}
