import { OverLimit } from '../wire/errors';

const MAX_UNPACKED_BYTES = 16 * 2 ** 20;
const MAX_ITEMS = 200_000;

/** What one produce request may grow to when it is unpacked, over all its batches. */
export class Budget {
  private items = MAX_ITEMS;

  constructor(public bytes = MAX_UNPACKED_BYTES) {}

  spendBytes(count: number): void {
    if (count > this.bytes) this.refuse();
    this.bytes -= count;
  }

  spendItem(): void {
    if (--this.items < 0) throw new OverLimit(`A request with over ${MAX_ITEMS} records and headers`);
  }

  refuse(): never {
    this.bytes = 0;
    throw new OverLimit(`A request that unpacks to over ${MAX_UNPACKED_BYTES / 2 ** 20} MiB`);
  }
}
