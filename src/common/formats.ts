import { Format } from './problems';

/** A string that matches a pattern. `expected` completes "is not". */
export function matching(pattern: RegExp, expected: string, maxLength: number = Infinity): Format {
  return (value) => {
    if (typeof value !== 'string' || !pattern.test(value)) return `is not ${expected}`;
    return value.length > maxLength ? `has ${value.length} characters; use at most ${maxLength}` : undefined;
  };
}

/** A member of an enum, or of a list of words. */
export function oneOf(choices: object): Format {
  const allowed = Object.values(choices);
  return (value) => (allowed.includes(value) ? undefined : `is not one of ${allowed.join(', ')}`);
}

export function integer(min: number, max: number = Number.MAX_SAFE_INTEGER): Format {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return (value) => (Number.isInteger(value) && value >= min && value <= max ? undefined : `is not a whole number ${range}`);
}

export const text: Format = (value) => (typeof value === 'string' ? undefined : 'is not a string');
export const nonBlank: Format = matching(/\S/, 'a string with some text in it');
export const boolean: Format = (value) => (typeof value === 'boolean' ? undefined : 'is not true or false');
export const port: Format = integer(1, 65535);

/** An ARN of one service. `resource` is a pattern for what follows the account. */
export function arn(service: string, resource: string, expected: string): Format {
  return matching(new RegExp(`^arn:aws[a-z-]*:${service}:[a-z0-9-]*:\\d{12}:${resource}$`), expected);
}

export const awsRegion: Format = matching(/^[a-z]{2,4}(-[a-z]+)+-\d+$/, 'an AWS region such as eu-west-1');
export const eksClusterName: Format = matching(/^[0-9A-Za-z][\w-]*$/, 'an EKS cluster name: letters, digits, "-" and "_"', 100);
export const hostedZoneId: Format = matching(/^[A-Z0-9]{8,32}$/, 'a hosted zone id such as Z0123456789ABCDEFGHIJ');

/** Props within props. */
export const struct: Format = (value) => (typeof value === 'object' && !Array.isArray(value) ? undefined : 'is not an object');
