// Writes the table of structs, and the list of entry points that tests hold to it, from a current .jsii.
import * as fs from 'fs';
import * as path from 'path';
import { entryPoints, isOfFramework, structs } from './assembly';
import type { Nesting } from '../src/common/structs';

const HEADER = '// Written from the jsii assembly by `npm run structs`. Do not edit.';
const BRACKETS = { list: '[]', map: '{}' };

function cell([member, nesting]: [string, Nesting | undefined]): string {
  if (!nesting) return member;
  return `${member}:${nesting.struct}${nesting.collection ? BRACKETS[nesting.collection] : ''}`;
}

function table(name: string, rows: [string, Map<string, Nesting | undefined>][]): string {
  const lines = rows.map(([struct, members]) => `  '${struct}': '${[...members].map(cell).join(' ')}',`);
  return [`export const ${name}: Record<string, string> = {`, ...lines.sort(), '};'].join('\n');
}

function write(file: string, ...lines: string[]): void {
  fs.writeFileSync(path.join(__dirname, '..', file), `${[HEADER, ...lines].join('\n')}\n`);
}

const all = [...structs()];
const own = all.filter(([name]) => !isOfFramework(name));
const borrowed = all.filter(([name]) => isOfFramework(name));
write(
  'src/common/structs.generated.ts',
  '// A member that holds a struct names it after a colon, with [] for a list of them and {} for a map.',
  table('STRUCTS', own),
  table('FRAMEWORK_STRUCTS', borrowed),
);
write(
  'test/entry-points.generated.ts',
  'export const ENTRY_POINTS = [',
  ...entryPoints().map((entry) => `  ${JSON.stringify(entry)},`),
  '];',
);
