import * as path from 'path';
import { PACKAGE_ROOT } from '../../aws/core/bundled-function';
import { readText } from '../../common/text-file';

/** Where the scripts of scripts/appliance/ lie on an instance. */
export const SCRIPT_FOLDER = '/usr/local/lib/keelson';

/** One word of a shell command. Tokens end up inside the quotes. */
export function word(text: string | number): string {
  return /^[\w@%+=:,./-]+$/.test(String(text)) ? String(text) : `'${String(text).replace(/'/g, `'\\''`)}'`;
}

export function command(...words: (string | number)[]): string {
  return words.map(word).join(' ');
}

/** A script of scripts/appliance/, without the comments and blank lines that would use up user data. */
export function shippedScript(name: string): string {
  const lines = readText(path.join(PACKAGE_ROOT, 'scripts', 'appliance', name)).split('\n');
  return lines
    .filter((line) => !/^\s*($|#(?!!| shellcheck ))/.test(line))
    .map((line) => `${line}\n`)
    .join('');
}
