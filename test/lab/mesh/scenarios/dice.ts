import { createHash } from 'crypto';

/** Seeded choices that no upgrade of a library can change, since the recording depends on them. */
export class Dice {
  private rolls = 0;

  constructor(private readonly seed: string) {}

  below(limit: number): number {
    return createHash('sha256').update(`${this.seed} ${this.rolls++}`).digest().readUInt32BE() % limit;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  /** From one to `most` different choices. */
  some<T>(choices: readonly T[], most: number): T[] {
    return [...new Set(this.several(1, most, () => this.pick(choices)))];
  }

  several<T>(least: number, most: number, make: () => T): T[] {
    return Array.from({ length: least + this.below(most - least + 1) }, make);
  }

  /** What `make` returns, in that percentage of cases. */
  maybe<T>(percent: number, make: () => T): T | undefined {
    return this.below(100) < percent ? make() : undefined;
  }
}
