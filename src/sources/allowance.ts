import { Located } from './documents';
import { MEMORY_LIMITS, MORE_MEMORY } from '../common/memory-limits';

/** Counts what is kept in memory of the files that are read together. */
export class Allowance {
  private readonly used = { characters: 0, values: 0, objects: 0 };

  /** Throws if this file is one too many. */
  public spend(file: string, characters: number, objects: readonly Pick<Located, 'manifest'>[]): void {
    this.used.characters += characters;
    this.used.objects += objects.length;
    for (const { manifest } of objects) this.used.values += countValues(manifest);

    for (const measure of ['characters', 'values', 'objects'] as const) {
      if (this.used[measure] <= MEMORY_LIMITS[measure]) continue;
      throw new TooMuchInput(
        `with ${file}, the manifests have more than ${MEMORY_LIMITS[measure]} ${measure}; name fewer, leave some out with --exclude, ${MORE_MEMORY}`,
      );
    }
  }
}

/** No further file is read after this. */
export class TooMuchInput extends Error {}

function countValues(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  let count = 1;
  for (const inner of Object.values(value)) count += countValues(inner);
  return count;
}
