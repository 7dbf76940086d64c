// Which offending values a denial may quote, and how. Denials end up in CI logs, events and audit logs.
import { occursIn } from '../../common/re2';

/** Among the keys that lead to a value, these stand for the entry of a map whose key the rule does not name, and for that key. */
export const ANY_VALUE = Symbol('any value');
export const ANY_KEY = Symbol('any key');
export type Step = string | typeof ANY_VALUE | typeof ANY_KEY;

export const MAX_VALUES_SHOWN = 4;

/** What is shown of a text: up to 100 characters, none of which could break a line or a header. RE2 and JavaScript read it alike. */
export const EXCERPT = '^[^\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]{0,100}';

/** A text that may embed a password: settings, JSON, YAML, an Authorization header, or a login before an "@" that starts no image digest. */
export const MAY_EMBED_SECRET = '[={]|: |Bearer |Basic |://[^@]*@|:[^@]*@([^s]|s[^h]|sh[^a]|sha[^25])';

const SECRET_ANYWHERE = /passw|passphrase|passcode|pwd|secret|token|credential|apikey|privatekey|accesskey|connectionstring|webhookurl/i;
const SECRET_WORD = /\b(pass|pin|psk|auth|authorization|creds|dsn|env|vars|variables|substitute|args|arguments|command|headers?)\b/;
/** Harmless on the way to a value, as in `nodeConfig.machineType`. */
const SECRET_LAST_WORD = /\b(values?|keys?|data|config|configuration|script|snippet|content|body|patch|options|parameters)$/;
/** Maps and lists that describe an object, and whose entries are public wherever it is listed. */
const DESCRIPTIVE = ['labels', 'matchLabels', 'matchExpressions', 'nodeSelector', 'tolerations', 'tags', 'tagSet', 'limits', 'requests'];
/** The name of a variable or of a Secret is no secret. */
const NAME_OF_SECRET = /(^|\.)((env|imagePullSecrets|\w+Ref)\.name|secretName)$/;

/** Nothing is quoted from such a kind. Even a Secret's annotations can hold its data. */
export function isSecretKind(kind: string): boolean {
  return /Secret|Credential|Password|Token/.test(kind);
}

/** Whether a string or number that these keys lead to could be a password. A boolean never is. */
export function mayBeSecret(steps: readonly Step[]): boolean {
  if (steps.at(-1) === ANY_KEY) return false;
  const keys = steps.filter((step) => typeof step === 'string');
  if (steps.at(-1) !== ANY_VALUE && NAME_OF_SECRET.test(keys.join('.'))) return false;
  if (keys.some((key) => SECRET_ANYWHERE.test(key))) return true;

  const parent = steps.at(-2);
  if (typeof parent === 'string' && DESCRIPTIVE.includes(parent)) return mayHoldSecrets(steps.slice(0, -2));
  return mayHoldSecrets(steps) || SECRET_LAST_WORD.test(wordsOf(keys.at(-1) ?? ''));
}

/** A key that the rule does not name could be `password`. */
function mayHoldSecrets(steps: readonly Step[]): boolean {
  return steps.some((step) => typeof step !== 'string' || SECRET_WORD.test(wordsOf(step)));
}

function wordsOf(key: string): string {
  return key
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/_/g, ' ')
    .toLowerCase();
}

const excerpt = new RegExp(EXCERPT, 'u');

/** A value as a denial shows it, or nothing if it must not. Lists and maps are never shown. CEL and Rego have their own copy of this. */
export function quote(value: unknown, steps: readonly Step[]): string | undefined {
  if (typeof value === 'boolean') return String(value);
  if (mayBeSecret(steps)) return undefined;
  if (typeof value === 'number') return String(value);
  if (typeof value !== 'string' || occursIn(MAY_EMBED_SECRET, value)) return undefined;
  const [start] = excerpt.exec(value)!;
  return JSON.stringify(start) + (start === value ? '' : '...');
}

/** How a message names the place that some keys lead to from another. */
export function placeBelow(place: string, keys: readonly string[]): string {
  const steps = keys.map((key) => (/^\w+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`));
  return `${place}${steps.join('')}`.replace(/^\./, '');
}
