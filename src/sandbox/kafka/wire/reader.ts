import { Malformed, OverLimit } from './errors';

const MAX_ARRAY_ITEMS = 10_000;

/** Reads Kafka's primitive types. Every read is checked against the end of the buffer. */
export class Reader {
  /** Newer ("flexible") versions write lengths as varints and end each structure with tagged fields. */
  flexible = false;
  position = 0;
  private items = 0;

  constructor(private readonly buffer: Buffer) {}

  get remaining(): number {
    return this.buffer.length - this.position;
  }

  int8(): number {
    return this.buffer.readInt8(this.skip(1));
  }

  int16(): number {
    return this.buffer.readInt16BE(this.skip(2));
  }

  int32(): number {
    return this.buffer.readInt32BE(this.skip(4));
  }

  /** Exact up to 2^53, which covers offsets, times and the ids this broker hands out. */
  int64(): number {
    return this.int32() * 2 ** 32 + (this.int32() >>> 0);
  }

  unsignedVarint(): number {
    let value = 0;
    for (let scale = 1; scale <= 2 ** 63; scale *= 128) {
      const byte = this.int8();
      value += (byte & 0x7f) * scale;
      if (byte >= 0) return value;
    }
    throw new Malformed('A varint is longer than 10 bytes.');
  }

  varint(): number {
    const zigzag = this.unsignedVarint();
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }

  /** A view, not a copy. */
  raw(length: number): Buffer {
    return this.buffer.subarray(this.skip(length), this.position);
  }

  nullableRaw(length: number): Buffer | null {
    return length === -1 ? null : this.raw(length);
  }

  bytes(): Buffer | null {
    return this.nullableRaw(this.flexible ? this.unsignedVarint() - 1 : this.int32());
  }

  nullableString(): string | null {
    return this.nullableRaw(this.flexible ? this.unsignedVarint() - 1 : this.int16())?.toString() ?? null;
  }

  string(): string {
    const text = this.nullableString();
    if (text === null) throw new Malformed('A required string is null.');
    return text;
  }

  nullableArray<T>(readItem: () => T): T[] | null {
    const length = this.flexible ? this.unsignedVarint() - 1 : this.int32();
    if (length === -1) return null;
    if (length < 0 || length > this.remaining)
      throw new Malformed(`An array cannot have ${length} items here.`);
    this.items += length;
    if (this.items > MAX_ARRAY_ITEMS)
      throw new OverLimit(`A request with over ${MAX_ARRAY_ITEMS} array items`);
    return Array.from({ length }, readItem);
  }

  array<T>(readItem: () => T): T[] {
    return this.nullableArray(readItem) ?? [];
  }

  /** An array whose items are structures, each with tagged fields of its own. */
  structs<T>(readItem: () => T): T[] {
    return this.array(() => {
      const item = readItem();
      this.skipTags();
      return item;
    });
  }

  skipTags(): void {
    if (!this.flexible) return;
    for (let count = this.unsignedVarint(); count > 0; count--) {
      this.unsignedVarint();
      this.skip(this.unsignedVarint());
    }
  }

  /** Moves on by `length` bytes and gives the position before the move. */
  skip(length: number): number {
    if (length < 0 || length > this.remaining)
      throw new Malformed(`Expected ${length} bytes, found ${this.remaining}.`);
    this.position += length;
    return this.position - length;
  }
}
