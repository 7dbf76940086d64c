// What Istio makes of seeded mistakes in its objects. test/live/istio-validator.test.ts writes the verdicts; never edit them.
import { createHash } from 'crypto';
import * as fs from 'fs';
import * as path from 'path';
import * as yaml from 'js-yaml';
import { mutantsOf } from './mutants';
import { Data } from '../../../src/common/objects';

export const VERDICTS_FILE = path.join(__dirname, 'verdicts.json');

export const SEEDS = (yaml.loadAll(fs.readFileSync(path.join(__dirname, 'seeds.yaml'), 'utf8')) as Data[]).map((seed, index): Data => {
  return { ...seed, metadata: { name: `seed-${index}`, namespace: 'default' } };
});

export const MUTANTS = mutantsOf(SEEDS, 6000, 15);

/** It ties the verdicts to the inputs that they were given for. */
export const DIGEST = createHash('sha256').update(JSON.stringify(MUTANTS)).digest('hex');

/** Accepted, or else what refused it first. */
export const VERDICT = { accepted: '.', crd: 'c', validator: 'v' } as const;

export interface Verdicts {
  readonly istio: string;
  readonly digest: string;
  /** One character for each mutant. */
  readonly verdicts: string;
}

export function loadVerdicts(): Verdicts {
  return JSON.parse(fs.readFileSync(VERDICTS_FILE, 'utf8'));
}
