// Values that the fields of many kinds share.
import { isIP } from 'net';
import { all, between, is, notNegative } from './checks';
import { Check } from './inspection';
import { matching } from '../../../common/formats';
import { dnsLabel, dnsSubdomain, labelKey } from '../../../common/names';
import { Format } from '../../../common/problems';
import { parseQuantity } from '../../../manifest/quantity';

export const label = is(dnsLabel);
export const subdomain = is(dnsSubdomain);
export const qualifiedName = is(labelKey);

/** All that the API server asks of the names of RBAC objects and a few others. */
export const pathSegment: Format = matching(/^(?!\.\.?$)[^/%]+$/, 'a legal name: it must not be empty, "." or "..", or hold "/" or "%"');

export const portNumber = between(1, 65535);

/** Where 0 means that there is none. */
export const optionalPortNumber: Check<number> = (port, at) => {
  if (port !== 0) portNumber(port, at);
};

const portNameSyntax = matching(
  /^(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*$/,
  'a legal port name: use lower-case letters and digits, at least one of them a letter, with single "-" between',
  15,
);

export const portName = is((name) => (/^\d+$/.test(name) ? 'is text, and so the name of a port; remove the quotes' : portNameSyntax(name)));

export const portNumberOrName: Check<string | number> = (port, at) => {
  if (typeof port === 'number') portNumber(port, at);
  else portName(port, at);
};

/** Kubernetes long took leading zeros, and an object that has them may keep them. */
function versionOfAddress(address: string): number {
  return isIP(address.replace(/\b0+(?=\d)/g, ''));
}

export const ipAddress = is((address) => (versionOfAddress(address) ? undefined : 'is not an IP address; write one such as 10.0.0.1'));

export function isCidr(block: string): boolean {
  const [, address = '', prefix] = /^(.*)\/(\d+)$/.exec(block) ?? [];
  const version = versionOfAddress(address);
  return version !== 0 && Number(prefix) <= (version === 4 ? 32 : 128);
}

export const cidrBlock = is((block) => (isCidr(block) ? undefined : 'is not a CIDR block; write one such as 10.0.0.0/16'));

const percentage = is(matching(/^\d+%$/, 'a percentage: write a number without quotes, or a text such as "25%"'));

export const countOrPercentage: Check<string | number> = (value, at) => {
  if (typeof value === 'number') notNegative(value, at);
  else if (value === '') at.refuse(`has an empty text at ${at.field}`, 'write a number or a percentage');
  else percentage(value, at);
};

export const countOrShare: Check<string | number> = all(
  countOrPercentage,
  is((value) => (/^\d+%$/.test(value) && parseInt(value, 10) > 100 ? 'is more than all; use at most 100%' : undefined)),
);

// The schema reports a quantity that cannot be read.
export const quantity = is((value) => ((parseQuantity(value) ?? 0) < 0 ? 'is negative; use 0 or more' : undefined));
export const positiveQuantity = is((value) => ((parseQuantity(value) ?? 1) <= 0 ? 'is not positive; use more than 0' : undefined));

export const withoutBacksteps = is((path) => (path.split('/').includes('..') ? 'leads upwards; remove the ".."' : undefined));

export const relativePath: Check<string> = all(
  is((path) => (path.startsWith('/') ? 'is not a relative path; remove the first "/"' : undefined)),
  withoutBacksteps,
);

export const absolutePath = is(matching(/^\//, 'an absolute path: start it with "/"'));
