import { Size, SizeRoundingBehavior } from 'cdk8s';
import { matching } from '../common/formats';
import { Format, Problems, show } from '../common/problems';

const MAX_DISK_GIBIBYTES = 65_536;

export const kmsKey: Format = matching(
  /^projects\/[\w.:-]+\/locations\/[\w-]+\/keyRings\/[\w-]+\/cryptoKeys\/[\w-]+$/,
  'a key such as projects/P/locations/L/keyRings/R/cryptoKeys/K',
);

/** The newer machine series take no Persistent Disk. */
export function diskFor(machineType: unknown): Format {
  const needsHyperdisk = /^[cnmx]4[ad]?-/.test(String(machineType));
  return (type) =>
    needsHyperdisk && String(type).startsWith('pd-') ? `cannot be attached to ${machineType}; use hyperdisk-balanced` : undefined;
}

export function gibibytesOf(size: Size): number {
  return size.toGibibytes({ rounding: SizeRoundingBehavior.NONE });
}

export function checkDiskSize(problems: Problems, prop: string, size: Size | undefined, min: number): void {
  if (size == null) return;
  if (typeof size.toGibibytes !== 'function') {
    problems.add(`${prop} ${show(size)} is not a Size; write Size.gibibytes(20), for example`);
    return;
  }
  const amount = gibibytesOf(size);
  if (Number.isInteger(amount) && amount >= min && amount <= MAX_DISK_GIBIBYTES) return;
  problems.add(`${prop} ${amount} GiB is not a whole number of gibibytes from ${min} to ${MAX_DISK_GIBIBYTES}`);
}
