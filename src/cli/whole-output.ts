import * as fs from 'fs';
import * as path from 'path';
import { LEDGER_FILE, readLedger } from '../common/ledger';
import { endsIn, identityOf } from '../common/output/identity';
import { isObjectFile, manifestIn, Output } from '../common/output/output';
import { readStored } from '../common/output/stored';
import { workFoldersIn } from '../common/output/work-folder';
import { readVerbatim } from '../common/text-file';
import { STAGES } from '../manifest/stages';

const KUSTOMIZATIONS = ['kustomization.yaml', ...STAGES.map((stage) => `${stage}/kustomization.yaml`)];

/** Reads what synth wrote. It throws unless that is whole, since a GitOps tool would prune whatever is missing from the cluster. */
export function readWholeOutput(folder: string): Output {
  const ledger = readLedger(folder);
  if (!ledger) throw new Error(`${folder} has no ${LEDGER_FILE}, so it is not the whole output of a GitOpsApp; run synth first`);
  const damaged = (file: string, problem: string) => new Error(`${path.join(folder, file)} ${problem}; run synth again`);
  if (workFoldersIn(folder).length > 0) throw damaged('.', 'is being written, or its synth was killed');

  const files = new Map<string, string>();
  for (const file of ledger.files) {
    if (!fs.existsSync(path.join(folder, file))) throw damaged(file, 'is missing');
    const text = readVerbatim(path.join(folder, file));
    if (file.endsWith('.yaml') && !isComplete(text)) throw damaged(file, 'is empty or damaged');
    files.set(file, text);
  }

  // The ledger, the folder and the kustomizations each say which files there are, and must agree.
  const stored = readStored(folder, STAGES);
  const applied = new Set(KUSTOMIZATIONS.flatMap((file) => filesListedBy(file, files.get(file))));
  const unlisted = [...KUSTOMIZATIONS, ...applied, ...stored.files].find((file) => !files.has(file));
  if (unlisted) throw damaged(LEDGER_FILE, `does not list ${unlisted}`);
  const unapplied = ledger.files.find((file) => isObjectFile(file) && !applied.has(file));
  if (unapplied) throw damaged(unapplied, "is not in its stage's kustomization.yaml");

  // A patch may put folders in front of the stages' paths, or take some away.
  const staged = identityOf(stored.rootObjects).path ?? ledger.path;
  if (!endsIn(staged, ledger.path) && !endsIn(ledger.path, staged)) {
    throw damaged(LEDGER_FILE, `has the path ${ledger.path}, but the stages are read from ${staged}`);
  }
  return { path: ledger.path, files };
}

function isComplete(text: string): boolean {
  const { kind, metadata, resources } = manifestIn(text) ?? {};
  return kind !== undefined && (metadata?.name !== undefined || Array.isArray(resources));
}

function filesListedBy(kustomization: string, text: string = ''): string[] {
  const resources: unknown[] = manifestIn(text)?.resources ?? [];
  return resources
    .map((resource) => path.posix.join(path.posix.dirname(kustomization), String(resource)))
    .filter((file) => file.endsWith('.yaml'));
}
