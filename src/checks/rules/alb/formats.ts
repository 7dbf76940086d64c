// What the controller accepts as the value of an annotation.
import { cidr } from '../../../common/cidr';
import { nearMatch } from '../../../common/near-match';
import { show } from '../../../common/problems';
import { flagOf, integerOf, itemsOf, mapOf } from '../../../model/fronts/alb-annotations';
import { Doubt } from '../../../model/verdict';

export interface Flaw {
  /** It follows the annotation's name. */
  readonly problem: string;
  readonly remedy: string;
  readonly doubt?: Doubt;
}

export type ValueFormat = (value: string) => Flaw | undefined;

export function accepting(isLegal: (value: string) => boolean, remedy: string): ValueFormat {
  return (value) => (isLegal(value) ? undefined : { problem: show(value), remedy });
}

/** The remedy for a word that is none of the choices. */
export function choose(word: string | undefined, choices: readonly string[]): string {
  const meant = nearMatch(word ?? '', choices);
  return meant ? `did you mean ${meant}?` : `use one of ${choices.join(', ')}`;
}

export function oneOf(...choices: string[]): ValueFormat {
  return (value) => (choices.includes(value) ? undefined : { problem: show(value), remedy: choose(value, choices) });
}

export function between(min: number, max: number): ValueFormat {
  const isInRange = (value: string) => {
    const number = integerOf(value);
    return number !== undefined && number >= min && number <= max;
  };
  return accepting(isInRange, `write a whole number from ${min} to ${max}`);
}

const isInteger = (value: string) => integerOf(value) !== undefined;

export const integer = accepting(isInteger, 'write a whole number, with no unit');
export const flag = accepting((value) => flagOf(value) !== undefined, 'write true or false');
export const someItems = accepting((value) => itemsOf(value).length > 0, 'give it a value, or leave it out');
export const portOrTrafficPort = accepting((value) => value === 'traffic-port' || isInteger(value), 'write a number or traffic-port');
export const loadBalancerName = accepting((value) => value.length <= 32, 'use at most 32 characters');
export const pairs = accepting(
  (value) => mapOf(value) !== undefined,
  'write key=value with commas between them, and a comma within a value as "\\,"',
);
export const groupName = accepting(
  (value) => /^[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?$/.test(value),
  'use at most 63 lower-case letters, digits, "-" and ".", with a letter or digit at each end',
);

function pairsWhere(isLegal: (key: string, value: string) => boolean, remedy: string): ValueFormat {
  return (text) => {
    const map = mapOf(text);
    const isAccepted = map !== undefined && [...map].every(([key, value]) => isLegal(key, value));
    return isAccepted ? undefined : { problem: show(text), remedy };
  };
}

export const capacity = pairsWhere((key, value) => key === 'CapacityUnits' && isInteger(value), 'write it as CapacityUnits=100');
export const portMapping = pairsWhere((key, value) => isInteger(key) && isInteger(value), 'write it as 80=8080,443=8443');

const ROUTING_POLICY = 'dns_record.client_routing_policy';
const routingPolicy = oneOf('availability_zone_affinity', 'partial_availability_zone_affinity', 'any_availability_zone');

export const nlbAttributes: ValueFormat = (value) => {
  const policy = mapOf(value)?.get(ROUTING_POLICY);
  return policy === undefined ? pairs(value) : routingPolicy(policy);
};

/** Unlike Keelson's own props, a block may have host bits set, and zeros before its length. */
function isBlock(block: string): boolean {
  const problem = cidr(block.replace(/\/0+(?=\d)/, '/'));
  return problem === undefined || problem.startsWith('has host bits');
}

export const ranges: ValueFormat = (value) => {
  const wrong = itemsOf(value).find((block) => !isBlock(block));
  if (wrong === undefined) return undefined;
  return { problem: `with ${show(wrong)}`, remedy: 'write CIDR blocks such as 10.0.0.1/32, with commas between them' };
};
