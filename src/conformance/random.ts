import { createHash, randomInt } from 'node:crypto';

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const DRAW_BYTES = 6;
const DRAWS_PER_BLOCK = 256;

/** Too large to be found by trying seeds against the settings that a candidate is given. */
export function freshSeed(): number {
  return randomInt(2 ** 40, 2 ** 48 - 1);
}

/** Draws that depend only on the seed and a label, and from which neither can be worked out. */
export class Random {
  private draws = 0;
  private block = Buffer.alloc(0);

  constructor(
    private readonly seed: number,
    private readonly label: string,
  ) {}

  /** Both ends are included. */
  integer(least: number, most: number): number {
    const index = this.draws++ % DRAWS_PER_BLOCK;
    if (index === 0) {
      const hash = createHash('shake256', { outputLength: DRAWS_PER_BLOCK * DRAW_BYTES });
      this.block = hash.update(`${this.seed}/${this.label}/${this.draws}`).digest();
    }
    return least + (this.block.readUIntBE(index * DRAW_BYTES, DRAW_BYTES) % (most - least + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.integer(0, choices.length - 1)] as T;
  }

  word(length: number): string {
    return Array.from({ length }, () => LETTERS.charAt(this.integer(0, LETTERS.length - 1))).join('');
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, rank: this.integer(0, 2 ** 40) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }
}
