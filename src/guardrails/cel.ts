import { quoted } from './literals';
import { Check, Members, Path, Scalar, Test, typeHolding, typesFor, ValueType } from '../checks/guardrail/condition';

/**
 * A check as a CEL expression that cannot raise an error: each step is guarded by the type of the one before. It reads
 * the object as `dyn`, so that one expression passes the type checks of kinds with different schemas.
 *
 * @param depth how many quantifiers enclose the check
 */
export function toCel(check: Check, depth: number = 0): string {
  if ('of' in check) return `(${check.of.map((part) => toCel(part, depth)).join(check.op === 'all' ? ' && ' : ' || ')})`;

  const { value, guards } = read(check.path, depth);
  const guarded = (...terms: string[]): string => `(${[...guards, ...terms].join(' && ')})`;

  if (check.op === 'present') return `${check.expected ? '' : '!'}${guarded(`${value} != null`)}`;
  if (check.op === 'test') {
    const byType = typesFor(check.test).map(
      (type) => `${hasType(value, type)} && ${check.expected ? '' : '!'}(${question(check.test, value, type)})`,
    );
    return guarded(byType.length === 1 ? byType[0] : `(${byType.join(' || ')})`);
  }
  return guarded(
    hasType(value, typeHolding(check.members)),
    `${membersOf(value, check.members)}.${check.op === 'every' ? 'all' : 'exists'}(e${depth + 1}, ${toCel(check.each, depth + 1)})`,
  );
}

/** The expression for a path's value, and the terms that must be true before it is read. */
export function read(path: Path, depth: number): { value: string; guards: string[] } {
  let value = path.from === 'object' ? 'dyn(object)' : `e${depth}`;
  const guards: string[] = [];
  for (const key of path.keys) {
    if (value !== 'dyn(object)') guards.push(hasType(value, 'map'));
    guards.push(`${quoted(key)} in ${value}`);
    value += `[${quoted(key)}]`;
  }
  return { value, guards };
}

export function membersOf(value: string, members: Members): string {
  const keys = `${value}.filter(k, ${value}[k] != null)`;
  return { elements: value, keys: `dyn(${keys})`, values: `${keys}.map(k, ${value}[k])` }[members];
}

export function hasType(value: string, type: ValueType): string {
  if (type === 'number') return `(type(${value}) == int || type(${value}) == double)`;
  return `type(${value}) == ${type === 'boolean' ? 'bool' : type}`;
}

function question(test: Test, value: string, type: ValueType): string {
  const operand = type === 'number' ? `double(${value})` : value;
  switch (test.is) {
    case 'oneOf':
      return test.values.length === 1
        ? `${operand} == ${literal(test.values[0])}`
        : `${operand} in [${test.values.map(literal).join(', ')}]`;
    case 'prefix':
      return `${value}.startsWith(${quoted(test.text)})`;
    case 'suffix':
      return `${value}.endsWith(${quoted(test.text)})`;
    case 'pattern':
      return `${value}.matches(${quoted(test.text)})`;
    case 'empty':
      return type === 'map' ? `${value}.all(k, ${value}[k] == null)` : `size(${value}) == 0`;
    case 'range':
      return (
        [
          ['>=', test.min],
          ['<=', test.max],
        ] as const
      )
        .flatMap(([sign, end]) => (end === undefined ? [] : `${operand} ${sign} ${literal(end)}`))
        .join(' && ');
  }
}

/** Every number is a double, since a list may not mix the two kinds. */
function literal(value: Scalar): string {
  if (typeof value === 'string') return quoted(value);
  return Number.isInteger(value) ? `${value}.0` : String(value);
}
