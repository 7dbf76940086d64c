import * as path from 'path';
import { Survey, Unit } from './unit';
import { show } from '../../common/problems';
import { FileOrigin } from '../../manifest/origin';
import { Resource } from '../../manifest/resource';

/** The unit that `--unit` names, or else the only one. */
export function pickUnit({ units }: Survey, wanted: string | undefined): Unit {
  if (wanted === undefined && units.length === 1) return units[0];
  const found = wanted === undefined ? undefined : units.find(({ name }) => path.resolve(name) === path.resolve(wanted));
  if (found) return found;

  const problem = wanted === undefined ? `these are ${units.length} units that are deployed apart` : `there is no unit ${show(wanted)}`;
  throw new Error([`${problem}; pick one with`, ...units.map(({ name }) => `  --unit ${JSON.stringify(name)}`)].join('\n'));
}

/** Leaves out the other units, and the patches and templates that only they use. */
export function narrowed(all: Survey, wanted: string): Survey {
  const unit = pickUnit(all, wanted);
  if (all.isPlain) return all;
  const fileOf = ({ origin }: Resource) => (origin as FileOrigin).file;
  return {
    ...all,
    units: [unit],
    files: new Set(unit.snapshot.resources.map(fileOf)).size,
    copies: unit.copies,
    passedOver: all.passedOver.filter(({ file }) => unit.files.has(file)),
    partialSecrets: all.partialSecrets.filter((secret) => unit.files.has(fileOf(secret))),
    notes: unit.notes,
  };
}
