import { quoted } from './literals';
import { Check, Path, Scalar, Test, typeHolding, typesFor, ValueType } from '../checks/guardrail/condition';
import { Evidence } from '../checks/guardrail/evidence';
import { EXCERPT, MAX_VALUES_SHOWN, MAY_EMBED_SECRET } from '../checks/guardrail/quoting';

const IS: Record<ValueType, string> = {
  string: 'is_string',
  number: 'is_number',
  boolean: 'is_boolean',
  list: 'is_array',
  map: 'is_object',
};
const MEMBERS = { elements: 'member := value[_]', keys: 'value[member] != null', values: 'member := value[_]; member != null' };

/**
 * A module for Gatekeeper that compiles as Rego v0 and v1. Each check is a function that is true or undefined, and the
 * violation is that the outermost is not true, so a missing field cannot pass by leaving a rule undefined.
 */
export function toRego(packageName: string, check: Check, message: string, evidence: Evidence | undefined): string {
  const rules: string[] = [];
  const names = new Map<Check, string>();
  const define = (part: Check): string => {
    if (names.has(part)) return names.get(part)!;
    const name = `check_${names.size + 1}`;
    names.set(part, name);
    for (const body of bodiesOf(part, define)) rules.push(block(`${name}(element) if`, body));
    return name;
  };
  const outermost = define(check);
  const quoting = evidence ? quotingRules(evidence, define) : [];
  const msg = evidence ? `concat("", [${quoted(message)}, found_suffix])` : quoted(message);
  return [
    `package ${packageName}\n`,
    ['contains', 'if', 'in'].map((keyword) => `import future.keywords.${keyword}\n`).join(''),
    block('violation contains {"msg": msg} if', ['not deleting', `not ${outermost}(null)`, `msg := ${msg}`]),
    // Gatekeeper can be set to review deletions, which the other engines never judge.
    block('deleting if', ['input.review.operation == "DELETE"']),
    ...rules,
    ...quoting,
  ].join('\n');
}

/** The Rego for `quote`. `found_suffix` has a default, since a message that was undefined would cancel the violation. */
const QUOTING = `default found_suffix := ""

found_suffix := concat("", [" (found ", concat(", ", array.concat(first, more)), ")"]) if {
  texts := sort(found_1(null))
  count(texts) > 0
  first := array.slice(texts, 0, ${MAX_VALUES_SHOWN})
  more := ["..." | count(texts) > ${MAX_VALUES_SHOWN}]
}

shown(value) := json.marshal(value) if {
  type_name(value) in ["boolean", "number"]
}

shown(value) := concat("", ["\\"", escaped, "\\"", cut]) if {
  is_string(value)
  not regex.match(${quoted(MAY_EMBED_SECRET)}, value)
  start := regex.find_n(${quoted(EXCERPT)}, value, 1)[0]
  escaped := replace(replace(start, "\\\\", "\\\\\\\\"), "\\"", "\\\\\\"")
  cut := concat("", ["..." | start != value])
}
`;

/** Each piece of evidence is a function that gives a set of texts, of which `found_1` is the outermost. */
function quotingRules(outermost: Evidence, defineCheck: (part: Check) => string): string[] {
  const rules = [QUOTING];
  let count = 0;
  const define = (evidence: Evidence): string => {
    const name = `found_${++count}`;
    const lines = linesOf(evidence);
    rules.push(`${name}(element) := {text | ${lines.join('; ')}}\n`);
    return name;
  };
  const linesOf = (evidence: Evidence): string[] => {
    switch (evidence.op) {
      case 'value': {
        const guards = evidence.onlyBoolean ? ['is_boolean(value)'] : [];
        return [
          read(evidence.path),
          `not ${defineCheck(evidence.unless)}(value)`,
          ...guards,
          `text := concat(" ", [${quoted(evidence.place)}, shown(value)])`,
        ];
      }
      case 'several':
        return [`parts := [${evidence.of.map((part) => `${define(part)}(element)`).join(', ')}]`, 'text := parts[_][_]'];
      case 'when':
        return [`${evidence.holds ? '' : 'not '}${defineCheck(evidence.check)}(element)`, ...linesOf(evidence.then)];
      case 'members': {
        const isHolder = `${IS[typeHolding(evidence.members)]}(value)`;
        return [read(evidence.path), isHolder, MEMBERS[evidence.members], `text := ${define(evidence.each)}(member)[_]`];
      }
    }
  };
  define(outermost);
  return rules;
}

function read({ from, keys }: Path): string {
  return `value := ${from === 'object' ? 'input.review.object' : 'element'}${keys.map((key) => `[${quoted(key)}]`).join('')}`;
}

function block(head: string, lines: readonly string[]): string {
  return `${head} {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
}

/** A function is true if all lines of any of its bodies are. */
function bodiesOf(check: Check, define: (part: Check) => string): string[][] {
  if ('of' in check) {
    const calls = check.of.map((part) => `${define(part)}(element)`);
    return check.op === 'all' ? [calls] : calls.map((call) => [call]);
  }
  const reading = read(check.path);
  if (check.op === 'present') {
    return [check.expected ? [reading, 'value != null'] : [`not ${define({ ...check, expected: true })}(element)`]];
  }
  if (check.op === 'test') {
    return typesFor(check.test).flatMap((type) => {
      const [typed, terms] = [[reading, `${IS[type]}(value)`], question(check.test, type)];
      return check.expected ? [[...typed, ...terms]] : terms.map((term) => [...typed, `not ${term}`]);
    });
  }
  const [call, members] = [`${define(check.each)}(member)`, MEMBERS[check.members]];
  const verdict = check.op === 'every' ? `count([1 | ${members}; not ${call}]) == 0` : `count([1 | ${members}; ${call}]) > 0`;
  return [[reading, `${IS[typeHolding(check.members)]}(value)`, verdict]];
}

/** Terms that must all be true. */
function question(test: Test, type: ValueType): string[] {
  switch (test.is) {
    case 'oneOf':
      return [`value in [${test.values.map(literal).join(', ')}]`];
    case 'prefix':
      return [`startswith(value, ${quoted(test.text)})`];
    case 'suffix':
      return [`endswith(value, ${quoted(test.text)})`];
    case 'pattern':
      return [`regex.match(${quoted(test.text)}, value)`];
    case 'empty':
      return [`count(${type === 'map' ? '[1 | value[_] != null]' : 'value'}) == 0`];
    case 'range':
      return (
        [
          ['>=', test.min],
          ['<=', test.max],
        ] as const
      ).flatMap(([sign, end]) => (end === undefined ? [] : `value ${sign} ${end}`));
  }
}

function literal(value: Scalar): string {
  return typeof value === 'string' ? quoted(value) : String(value);
}
