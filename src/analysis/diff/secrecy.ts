// Detectors name fields and never quote their values. But a finding may quote what it finds fault with, so all text is also searched.
import { Change } from './change';
import { groupBy, isPlainObject } from '../../common/objects';
import { isKind, Resource } from '../../manifest/resource';
import { workloadOf } from '../../model/workloads';

const HIDDEN = '***';
/** Hiding a shorter value would garble the words that happen to hold it, and so give it away. */
const SHORTEST_SECRET = 6;
/** A message cuts a long value short, and shows a value of several lines escaped. So each piece of this length is hidden too. */
const PIECE = /[^\s"\\]{16}/g;

/** A key such as `existingSecret` most often gives a name. */
const SECRET_WORD =
  'pass(?:word|wd|phrase)?|pwd|token|(?:\\b|_|client|cookie|jwt|api|app)secret|(?:api|access|private|license|secret)[_-]?key';
const SECRET_KEY = new RegExp(`(${SECRET_WORD})$`, 'i');
/** As in a command line, a query or a file: `--password=x`, `token: x`. */
const ASSIGNED_SECRET = new RegExp(`(?:${SECRET_WORD})["']?[ \\t]*[=:][ \\t]*["']?([^\\s"'&;]+)`, 'gi');
/** Up to the last `@`, since a password may hold any character. */
const URL_LOGIN = /(?<=:\/\/)(?:[^\s/:@]{0,256}:\S{1,2000}|[^\s/@]{1,2000})(?=@(?!sha\d))/g;
/** The same without a scheme, as in a Git remote or an image. */
const BARE_LOGIN = /(?<=^|\s)[^\s/:@]{1,256}:(?!\S{0,256}\/\/)\S{1,2000}(?=@(?!sha\d))/g;

export function withoutLogins(text: string): string {
  return text.replace(URL_LOGIN, HIDDEN).replace(BARE_LOGIN, HIDDEN);
}

/** Returns a function that hides, in a text, the secrets of both versions. */
export function concealerFor({ before, after, added, changed }: Change): (text: string) => string {
  const resources = [...before.resources, ...added, ...changed.map((pair) => pair.after)];
  // A name is in the open anyway, and a Secret often holds one, as its user or its database.
  const names = new Set([...before.resources, ...after.resources].flatMap(namesIn));
  const found = resources.flatMap(secretsOf).filter((secret) => secret.length >= SHORTEST_SECRET && !names.has(secret));
  const forms = found.flatMap((secret) => [
    secret,
    secret.toLowerCase(),
    JSON.stringify(secret).slice(1, -1),
    ...(secret.match(PIECE) ?? []),
  ]);
  const byStart = groupBy(new Set(forms), (form) => form.slice(0, SHORTEST_SECRET));
  return (text) => withoutSecrets(withoutLogins(text), byStart);
}

/** Those of images too: to print `***:17` for the image `postgres` would tell what the password is. */
function namesIn(resource: Resource): (string | undefined)[] {
  const { containers = [], initContainers = [] } = workloadOf(resource)?.pod ?? {};
  const images = [...containers, ...initContainers].map(({ image = '' }) => withoutLogins(image).split('/').at(-1)!.split(/[:@]/)[0]);
  return [resource.name, resource.namespace, ...images];
}

/** @param byStart the secrets by their first characters, so that the time does not grow with their number */
function withoutSecrets(text: string, byStart: ReadonlyMap<string, readonly string[]>): string {
  let concealed = '';
  let hiddenUntil = 0;
  for (let index = 0; index < text.length; index++) {
    const candidates = byStart.get(text.slice(index, index + SHORTEST_SECRET)) ?? [];
    const ends = candidates.filter((secret) => text.startsWith(secret, index)).map((secret) => index + secret.length);
    if (index >= hiddenUntil) concealed += ends.length > 0 ? HIDDEN : text[index];
    hiddenUntil = Math.max(hiddenUntil, ...ends);
  }
  return concealed;
}

function secretsOf(resource: Resource): string[] {
  const secrets: string[] = [];
  collect(resource.manifest, '', secrets);
  if (!isKind(resource, 'Secret')) return secrets;

  const { data = {}, stringData = {} } = resource.spec;
  const decoded = Object.values(data).map((value) => Buffer.from(value, 'base64').toString());
  return [...secrets, ...Object.values(data), ...decoded, ...Object.values(stringData)].map((value) => value.trim());
}

/** Variables and Helm parameters are lists of names and values, and a flag may be followed by its value. */
function collect(value: unknown, key: string, secrets: string[]): void {
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) collect(item, isFlag(value[index - 1]) ? value[index - 1] : '', secrets);
  } else if (isPlainObject(value)) {
    for (const [name, member] of Object.entries(value)) collect(member, name === 'value' ? String(value.name) : name, secrets);
  } else if (typeof value === 'string' || typeof value === 'number') {
    if (SECRET_KEY.test(key)) secrets.push(String(value));
    if (typeof value === 'string' && /[=:]/.test(value)) secrets.push(...secretsWithin(value));
  }
}

function isFlag(word: unknown): boolean {
  return typeof word === 'string' && word.startsWith('--');
}

function secretsWithin(text: string): string[] {
  const logins = text.includes('@') ? [URL_LOGIN, BARE_LOGIN].flatMap((login) => text.match(login) ?? []) : [];
  const passwords = logins.map((login) => login.slice(login.indexOf(':') + 1));
  // A password with a slash or an `@` in it is misread as a host, so its parts can be quoted alone.
  const parts = passwords.flatMap((password) => password.split(/[/@?#,]/));
  return [...passwords, ...parts, ...Array.from(text.matchAll(ASSIGNED_SECRET), ([, secret]) => secret)];
}
