// The files in a folder that cannot be read as manifests and are no mistake, and what is unknown because of them.
import * as fs from 'fs';
import * as path from 'path';
import { ENCRYPTED, mayHoldObjects, NO_MANIFEST, NotManifests, TEMPLATE } from './documents';
import { hasTemplateSyntax } from './templates';
import { readPieces, readText, STDIN } from '../common/text-file';
import { listed } from '../common/wording';
import { YamlError } from '../common/yaml-reader';
import { UnreadFile } from '../manifest/snapshot';

export const BROKEN_LINK = 'a link that leads nowhere';
const LFS_POINTER = 'a Git LFS pointer';

/** How the output of git-crypt, Ansible Vault, age, GnuPG, OpenSSL and transcrypt, Strongbox, and SOPS for a binary file starts. */
const CIPHERTEXT =
  /^(\0GITCRYPT|(\xef\xbb\xbf)?\s*(\$ANSIBLE_VAULT;|age-encryption\.org\/|-----BEGIN (AGE ENCRYPTED FILE|PGP MESSAGE)|Salted__|U2FsdGVk|# STRONGBOX|\{\s*"data": *"ENC\[))/;
const ANSIBLE_VALUE = /: +!vault +\|/;
const VALUES_FILE = /(^|[-_.])values([-_.]|$)/i;

/** The kinds that supply nothing but themselves, each with the kind by which the model asks for it. */
const SELF_CONTAINED = new Map([
  ...['ConfigMap', 'Secret', 'Service', 'ServiceAccount', 'PersistentVolumeClaim'].map((kind) => [kind, kind] as const),
  ...['Pod', 'Deployment', 'DaemonSet', 'Job', 'CronJob'].map((kind) => [kind, 'Pod'] as const),
]);

export interface PassedOver {
  readonly file: string;
  readonly reason: string;
}

/** What a file is that could not be read as manifests, or nothing if it is a broken manifest. */
export function reasonToPassOver(file: string, error: Error): string | undefined {
  if (error instanceof NotManifests && error.reason !== NO_MANIFEST) return error.reason;
  // What the system refuses to read may well be a manifest.
  if ('code' in error) return undefined;

  const [head = ''] = readPieces(file);
  if (CIPHERTEXT.test(head)) return ENCRYPTED;
  if (head.startsWith('version https://git-lfs.')) return LFS_POINTER;
  if (error instanceof NotManifests) return NO_MANIFEST;
  // It is too large, or in another encoding.
  if (!(error instanceof YamlError)) return bytesMayHoldObjects(file) ? undefined : NO_MANIFEST;

  const text = readText(file);
  if (isOfChart(file, text)) return NO_MANIFEST;
  if (ANSIBLE_VALUE.test(text)) return ENCRYPTED;
  return hasTemplateSyntax(text) ? TEMPLATE : undefined;
}

function bytesMayHoldObjects(file: string): boolean {
  let text = '';
  for (const piece of readPieces(file)) {
    // A word may span two pieces, and UTF-16 has a zero beside each of its letters.
    text = text.slice(-32) + piece.replaceAll('\0', '');
    if (mayHoldObjects(text)) return true;
  }
  return false;
}

/** The error for a file that was named and could not be read. That of the parser would not tell that it is encrypted. */
export function refusalOf(file: string, error: Error): string {
  const isFile = file !== STDIN && fs.statSync(file, { throwIfNoEntry: false })?.isFile();
  const reason = isFile ? reasonToPassOver(file, error) : undefined;
  if (reason === ENCRYPTED) return `${file} is encrypted; decrypt it, and check that on standard input`;
  if (reason === TEMPLATE && error instanceof YamlError) return `${error.message}; if this is a template, render it first`;
  return error.message;
}

/** A chart's values may have a `kind` and `metadata` of their own. */
function isOfChart(file: string, text: string): boolean {
  const name = path.basename(file);
  if (name === 'Chart.yaml') return true;
  if (!VALUES_FILE.test(name)) return false;
  return !/^(apiVersion| *"apiVersion")/m.test(text) || fs.existsSync(path.join(path.dirname(file), 'Chart.yaml'));
}

export interface Gaps {
  /** The files that can declare only objects of known kinds. */
  readonly unread: readonly UnreadFile[];
  /** Whether any other file may hold manifests. */
  readonly mayBeAnything: boolean;
  readonly notes: readonly string[];
}

/** What the files that were passed over may have supplied. */
export function gapsLeftBy(passedOver: readonly PassedOver[]): Gaps {
  const hiding = passedOver.filter(({ reason }) => [TEMPLATE, ENCRYPTED, BROKEN_LINK, LFS_POINTER].includes(reason));
  const unread: UnreadFile[] = [];
  for (const { file } of hiding) {
    const kinds = kindsIn(file);
    if (kinds) unread.push({ file, kinds });
  }
  const names = listed(hiding.map(({ file, reason }) => `${file} (${reason})`));
  const notes = hiding.length > 0 ? [`passed over ${names}, so what may be declared there is unknown`] : [];
  return { unread, mayBeAnything: unread.length < hiding.length, notes };
}

/** Nothing unless the file shows that all its objects are self-contained. */
function kindsIn(file: string): string[] | undefined {
  let text: string;
  try {
    text = readText(file);
  } catch {
    return undefined;
  }
  const written = [...text.matchAll(/^kind: *["']?(.*?)["']? *$/gm)].map(([, kind]) => kind);
  const kinds = written.flatMap((kind) => SELF_CONTAINED.get(kind) ?? []);
  const includesOthers = /^(\{\{|\{%)-? *(include|template|import)\b/m.test(text);
  if (kinds.length === 0 || kinds.length < written.length || includesOthers) return undefined;
  return kinds;
}
