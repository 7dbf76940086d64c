// A hibernating instance writes its memory to a swap file on its root volume.
import { IConstruct } from 'constructs';
import { warn } from '../aws/core/warn';
import { Data } from '../common/objects';

const MAX_MEMORY_GIB = 150;
/** The root volume of Amazon Linux and of Ubuntu. */
const USUAL_ROOT_GIB = 8;
/** About what such an image fills of it. */
const SYSTEM_GIB = 2;
/** EC2's hibernation agent makes no smaller swap file. */
const MIN_SWAP_GIB = 4;

/** The memory of the size `large`, in the families that can hibernate. The first match counts. */
const LARGE_GIB: [family: RegExp, gibibytes: number][] = [
  [/^c[34]$/, 3.75],
  [/^m3$/, 7.5],
  [/^r3$/, 15],
  [/^(r4|i3)$/, 15.25],
  [/^c[5-9]/, 4],
  [/^(t[2-9]|m[4-9]|im4gn)/, 8],
  [/^is4gen$/, 12],
  [/^(r[5-9]|i[3-9])/, 16],
  [/^x8aedz$/, 64],
  [/^(x2gd|x[89])/, 32],
];
const SHARE_OF_LARGE: Record<string, number> = { nano: 1 / 16, micro: 1 / 8, small: 1 / 4, medium: 1 / 2, large: 1, xlarge: 2 };

/** The memory of an instance type in GiB, if its name tells. */
export function memoryOf(type: string): number | undefined {
  const [, family, multiple, size] = /^(.+)\.(\d*)([a-z]+)$/.exec(type) ?? [];
  const large = LARGE_GIB.find(([pattern]) => pattern.test(family))?.[1];
  if (!large || !(size in SHARE_OF_LARGE)) return undefined;
  return large * SHARE_OF_LARGE[size] * Number(multiple || 1);
}

/**
 * What keeps the instances of a hibernated pool from hibernating, given the final properties of the group and its launch data.
 *
 * The image's own size is out of sight, and a root volume cannot be smaller, so it is for the user to choose a size.
 */
export function hibernationProblems(scope: IConstruct, group: Data, launchData: Data, rootDeviceName: string): string[] {
  const overrides: Data[] = [group.MixedInstancesPolicy?.LaunchTemplate?.Overrides ?? launchData].flat();
  const types = overrides.map(({ InstanceType }) => InstanceType).filter((type) => typeof type === 'string');
  const unable = types.filter((type) => type.includes('.metal') || (memoryOf(type) ?? 0) >= MAX_MEMORY_GIB);
  if (unable.length > 0) {
    return unable.map(
      (type) => `${type} cannot hibernate; choose a virtual type with less than ${MAX_MEMORY_GIB} GiB of memory, or a stopped pool`,
    );
  }

  const mappings: Data[] = [launchData.BlockDeviceMappings ?? []].flat();
  const stated = mappings.find(({ DeviceName }) => DeviceName === rootDeviceName)?.Ebs?.VolumeSize;
  const remedy = `list ${rootDeviceName} in blockDevices`;
  const unknown = types.find((type) => memoryOf(type) === undefined);
  if (unknown && stated === undefined) {
    warn(
      scope,
      'hibernation-root-size',
      `the root volume must hold the memory of ${unknown} beside the system; ${remedy} with such a size, or acknowledge this`,
    );
    return [];
  }

  const memory = Math.max(0, ...types.map((type) => memoryOf(type) ?? 0));
  const largest = types.find((type) => memoryOf(type) === memory);
  const size = Number(stated ?? USUAL_ROOT_GIB);
  // A size that is a token is not a number, and so is never too small.
  const isTight = size < Math.max(memory, MIN_SWAP_GIB) + SYSTEM_GIB;
  if (!largest || !isTight) return [];
  const has = stated === undefined ? `has the image's size, which is usually ${size} GiB` : `has ${size} GiB`;
  const message =
    `to hibernate, the root volume must hold the ${memory} GiB of memory of ${largest} beside the system, but it ${has}; ` +
    `${remedy} with ${Math.ceil(memory) + USUAL_ROOT_GIB} GiB`;
  if (stated !== undefined && size <= memory) return [message];
  warn(scope, 'hibernation-root-size', `${message}, or acknowledge this`);
  return [];
}
