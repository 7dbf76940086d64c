// The options with which `check`, `explain` and `graph` find units.
import { printable } from './formats';
import { Snapshot } from '../manifest/snapshot';
import { InputOptions, readInput } from '../sources/input';
import { survey } from '../sources/units';
import { pickUnit } from '../sources/units/pick';

export const UNIT_OPTIONS = {
  unit: { type: 'string' },
  'no-render': { type: 'boolean' },
} as const;

interface UnitValues {
  readonly unit?: string;
  readonly 'no-render'?: boolean;
}

/** The manifests of the one unit that a command is about. What was not rendered is told on standard error. */
export function readOneUnit(paths: readonly string[], options: InputOptions, values: UnitValues): Snapshot {
  const found = survey(paths, { ...options, render: !values['no-render'], readPlain: () => readInput(paths, options) });
  const { snapshot, notes } = pickUnit(found, values.unit);
  for (const note of notes) console.error(printable(`note: ${note}`));
  return snapshot;
}
