import { Field } from './field';
import { literalNumber, literalScalar, nonEmptyText } from './literals';
import { aCondition, aField, checkArguments } from './operands';
import { Members, Stated, Test } from '../checks/guardrail/condition';
import { patternProblem } from '../checks/guardrail/portable-pattern';
import { Format } from '../common/problems';

const portablePattern: Format = (value) => nonEmptyText(value) ?? patternProblem(value);

/**
 * Something that must be true of an object.
 *
 * A field that is missing, null or of the wrong type fails a condition and its negation alike. Only `absent`, `ifPresent`
 * and a negated `present` are met by a missing field.
 */
export class Condition {
  /** The field exists and is not null. It may be empty. */
  public static present(field: Field): Condition {
    checkArguments('Condition.present', { field: [field, aField] });
    return new Condition({ op: 'present', field: field._paths });
  }

  /** The field is missing or null. */
  public static absent(field: Field): Condition {
    checkArguments('Condition.absent', { field: [field, aField] });
    return Condition.negate(Condition.present(field));
  }

  /** The field is absent, or else the condition holds. With `every`, it allows for a list that is left out. */
  public static ifPresent(field: Field, condition: Condition): Condition {
    checkArguments('Condition.ifPresent', { field: [field, aField], condition: [condition, aCondition] });
    return Condition.anyOf([Condition.absent(field), condition]);
  }

  /** The field is a string, a list or a map with nothing in it. */
  public static empty(field: Field): Condition {
    checkArguments('Condition.empty', { field: [field, aField] });
    return Condition.test(field, { is: 'empty' });
  }

  /** The field is a string, a list or a map with something in it. */
  public static notEmpty(field: Field): Condition {
    checkArguments('Condition.notEmpty', { field: [field, aField] });
    return Condition.negate(Condition.empty(field));
  }

  /** The field is this string, number or boolean. */
  public static equalTo(field: Field, value: any): Condition {
    checkArguments('Condition.equalTo', { field: [field, aField], value: [value, literalScalar] });
    return Condition.test(field, { is: 'oneOf', values: [value] });
  }

  /** The field is one of these values, which are all strings, all numbers or all booleans. */
  public static oneOf(field: Field, values: any[]): Condition {
    const likeTheFirst: Format = (value) =>
      literalScalar(value) ??
      (typeof value === typeof values[0] ? undefined : 'differs in type from the first value; use anyOf for several types');
    checkArguments('Condition.oneOf', { field: [field, aField], values: [values, [likeTheFirst]] });
    return Condition.test(field, { is: 'oneOf', values: [...values] });
  }

  /** The field is a string that starts with this text. */
  public static startsWith(field: Field, prefix: string): Condition {
    checkArguments('Condition.startsWith', { field: [field, aField], prefix: [prefix, nonEmptyText] });
    return Condition.test(field, { is: 'prefix', text: prefix });
  }

  /** The field is a string that ends with this text. */
  public static endsWith(field: Field, suffix: string): Condition {
    checkArguments('Condition.endsWith', { field: [field, aField], suffix: [suffix, nonEmptyText] });
    return Condition.test(field, { is: 'suffix', text: suffix });
  }

  /** The field is a string in which this regular expression occurs. Use `^` and `$` to match all of it. The syntax is RE2's, without Unicode classes and named groups. */
  public static matches(field: Field, pattern: string): Condition {
    checkArguments('Condition.matches', { field: [field, aField], pattern: [pattern, portablePattern] });
    return Condition.test(field, { is: 'pattern', text: pattern });
  }

  /** The field is a number no less than this. */
  public static atLeast(field: Field, minimum: number): Condition {
    checkArguments('Condition.atLeast', { field: [field, aField], minimum: [minimum, literalNumber] });
    return Condition.test(field, { is: 'range', min: minimum });
  }

  /** The field is a number no greater than this. */
  public static atMost(field: Field, maximum: number): Condition {
    checkArguments('Condition.atMost', { field: [field, aField], maximum: [maximum, literalNumber] });
    return Condition.test(field, { is: 'range', max: maximum });
  }

  /** The field is a number in this range, both ends included. */
  public static between(field: Field, minimum: number, maximum: number): Condition {
    const upperEnd: Format = (value) =>
      literalNumber(value) ?? (value < minimum ? `is less than the minimum ${minimum}; swap them` : undefined);
    checkArguments('Condition.between', { field: [field, aField], minimum: [minimum, literalNumber], maximum: [maximum, upperEnd] });
    return Condition.test(field, { is: 'range', min: minimum, max: maximum });
  }

  /** All of these conditions hold. */
  public static allOf(conditions: Condition[]): Condition {
    checkArguments('Condition.allOf', { conditions: [conditions, [aCondition]] });
    return new Condition({ op: 'all', of: conditions.map((condition) => condition._stated) });
  }

  /** At least one of these conditions holds. */
  public static anyOf(conditions: Condition[]): Condition {
    checkArguments('Condition.anyOf', { conditions: [conditions, [aCondition]] });
    return new Condition({ op: 'any', of: conditions.map((condition) => condition._stated) });
  }

  /** The condition is known to be false. If its field is missing or has the wrong type, the negation fails too. */
  public static negate(condition: Condition): Condition {
    checkArguments('Condition.negate', { condition: [condition, aCondition] });
    return new Condition({ op: 'not', of: condition._stated });
  }

  /** The field is a list, perhaps empty, whose every element meets the condition as `Field.element()`. */
  public static every(field: Field, condition: Condition): Condition {
    return Condition.quantify('every', 'every', 'elements', field, condition);
  }

  /** The field is a list of which at least one element meets the condition as `Field.element()`. */
  public static some(field: Field, condition: Condition): Condition {
    return Condition.quantify('some', 'some', 'elements', field, condition);
  }

  /** The field is a map, perhaps empty, whose every key meets the condition as `Field.element()`. */
  public static everyKey(field: Field, condition: Condition): Condition {
    return Condition.quantify('everyKey', 'every', 'keys', field, condition);
  }

  /** The field is a map of which at least one key meets the condition as `Field.element()`. */
  public static someKey(field: Field, condition: Condition): Condition {
    return Condition.quantify('someKey', 'some', 'keys', field, condition);
  }

  /** The field is a map, perhaps empty, whose every value meets the condition as `Field.element()`. */
  public static everyValue(field: Field, condition: Condition): Condition {
    return Condition.quantify('everyValue', 'every', 'values', field, condition);
  }

  /** The field is a map of which at least one value meets the condition as `Field.element()`. */
  public static someValue(field: Field, condition: Condition): Condition {
    return Condition.quantify('someValue', 'some', 'values', field, condition);
  }

  private static test(field: Field, test: Test): Condition {
    return new Condition({ op: 'test', field: field._paths, test });
  }

  private static quantify(factory: string, op: 'every' | 'some', members: Members, field: Field, condition: Condition): Condition {
    checkArguments(`Condition.${factory}`, { field: [field, aField], condition: [condition, aCondition] });
    return new Condition({ op, field: field._paths, members, each: condition._stated });
  }

  /** @internal */
  public readonly _stated: Stated;

  private constructor(stated: Stated) {
    this._stated = stated;
  }
}
