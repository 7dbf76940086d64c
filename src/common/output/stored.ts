import * as path from 'path';
import { unescape } from 'querystring';
import { Disk } from './disk';
import { Identity, identityOf, rootObjectFiles, rootObjects } from './identity';
import { isGenerated, isObjectFile, manifestIn } from './output';
import { LEDGER_FILE, readLedger } from '../ledger';
import { Data } from '../objects';

/** The output that a folder holds now. */
export interface Stored {
  readonly folder: string;
  readonly app: Identity;
  readonly rootObjects: readonly Data[];
  /** What the ledger lists, and what Keelson plainly wrote although the ledger does not list it. */
  readonly files: readonly string[];
  /** The folders within its stages that have ledgers of their own. */
  readonly nested: readonly string[];
}

export function readStored(folder: string, stages: readonly string[]): Stored {
  const disk = new Disk(folder);
  const ledger = readLedger(folder);
  const staged = stages.flatMap((stage) => disk.filesBelow(stage));
  const nested = staged.filter((file) => path.posix.basename(file) === LEDGER_FILE).map((file) => path.posix.dirname(file));

  const files = new Set(ledger?.files);
  const fixedNames = [
    ...rootObjectFiles(stages),
    'apply.sh',
    'kustomization.yaml',
    ...stages.map((stage) => `${stage}/kustomization.yaml`),
  ];
  for (const file of [...fixedNames, ...staged.filter(isObjectFile)]) {
    if (files.has(file) || nested.some((other) => file.startsWith(`${other}/`))) continue;
    const text = disk.read(file) ?? '';
    if (isGenerated(text) && (!isObjectFile(file) || isNamedAfterItsObject(file, text))) files.add(file);
  }

  const roots = rootObjects((file) => (files.has(file) ? disk.read(file) : undefined), stages);
  const app = identityOf(roots);
  return {
    folder,
    app: { ...app, path: ledger?.path ?? app.path },
    rootObjects: roots,
    files: [...files],
    nested: nested.map((other) => disk.locate(other)),
  };
}

/** A user's copy of a generated file has the header too, but under another name. A very long name ends in a hash. */
function isNamedAfterItsObject(file: string, text: string): boolean {
  const name = manifestIn(text)?.metadata?.name;
  return unescape(file).endsWith(`_${name}.yaml`) || /[^/]{187}-[\da-f]{12}\.yaml$/.test(file);
}
