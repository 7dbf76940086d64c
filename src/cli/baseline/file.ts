// The baseline as it is stored: JSON with a version, and a sorted list of entries.
import * as fs from 'fs';
import { BaselineEntry } from './entry';
import { Data, isPlainObject } from '../../common/objects';
import { show } from '../../common/problems';
import { readText } from '../../common/text-file';
import { parse, YamlError } from '../../common/yaml-reader';

const VERSION_FIELD = 'keelsonBaseline';
const VERSION = 1;

const FIELDS: Readonly<Record<keyof BaselineEntry, (value: unknown) => boolean>> = {
  id: (value) => typeof value === 'string',
  object: (value) => typeof value === 'string',
  status: (value) => value === 'error' || value === 'warning',
  problem: (value) => typeof value === 'string',
  count: (value) => Number.isSafeInteger(value) && Number(value) > 0,
};

export function readBaseline(file: string): BaselineEntry[] {
  const rewrite = `\`keelson check PATH... --write-baseline ${file}\``;
  if (!fs.existsSync(file)) throw new Error(`the baseline ${file} does not exist; correct the path, or record one with ${rewrite}`);
  if (fs.statSync(file).isDirectory()) throw new Error(`the baseline ${file} is a folder; name a file`);

  const broken = (problem: string) => new Error(`the baseline ${problem}; restore it from Git, or record it again with ${rewrite}`);
  const documents = documentsOf(file, broken);
  const [stored] = documents;
  if (documents.length !== 1 || !isPlainObject(stored) || !(VERSION_FIELD in stored)) {
    throw new Error(`${file} is no baseline, as it is not one object with ${VERSION_FIELD}; name the file that --write-baseline wrote`);
  }
  if (!Number.isInteger(stored[VERSION_FIELD])) throw broken(`${file} has no whole number for its version, ${VERSION_FIELD}`);
  if (stored[VERSION_FIELD] !== VERSION) {
    throw new Error(`the baseline ${file} has the version ${show(stored[VERSION_FIELD])}, and only ${VERSION} is known; upgrade Keelson`);
  }
  if (!Array.isArray(stored.findings)) throw broken(`${file} has no list of findings`);

  return stored.findings.map((written: unknown, index: number) => {
    const entry: Data = { count: 1, ...(isPlainObject(written) ? written : {}) };
    const bad = Object.entries(FIELDS).find(([field, isValid]) => !isValid(entry[field]));
    if (bad) throw broken(`${file} has no valid findings[${index}].${bad[0]}`);
    const { id, object, status, problem, count } = entry;
    return { id, object, status, problem, count };
  });
}

/** JSON is YAML, and that reader tells the line of a mistake without quoting the file. */
function documentsOf(file: string, broken: (problem: string) => Error): unknown[] {
  const text = readText(file);
  if (/^(<{7}|>{7}) /m.test(text)) throw broken(`${file} has an unresolved merge conflict`);
  try {
    return parse(text, file).map(({ value }) => value);
  } catch (error) {
    throw error instanceof YamlError ? broken(`${file} is broken at line ${error.line}`) : error;
  }
}

export function writeBaseline(file: string, entries: readonly BaselineEntry[]): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || (stats.size > 0 && !readText(file).includes(VERSION_FIELD)))) {
    throw new Error(`${file} exists and is no baseline, so it is not overwritten; name another file, such as keelson-baseline.json`);
  }

  const findings = entries.map(({ count, ...entry }) => (count === 1 ? entry : { ...entry, count }));
  const target = stats ? fs.realpathSync(file) : file;
  // A write that fails must leave the earlier baseline whole.
  const draft = `${target}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, `${JSON.stringify({ [VERSION_FIELD]: VERSION, findings }, undefined, 2)}\n`);
    fs.renameSync(draft, target);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw new Error(
      `the baseline ${file} could not be written (${(error as NodeJS.ErrnoException).code}); name a file in a writable folder`,
    );
  }
}
