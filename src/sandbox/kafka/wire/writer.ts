import { Malformed } from './errors';

/** Writes Kafka's primitive types into a buffer that grows. */
export class Writer {
  /** See `Reader.flexible`. */
  flexible = false;
  private buffer = Buffer.allocUnsafe(128);
  private length = 0;

  int8(value: number): this {
    return this.integer(value, 1);
  }

  int16(value: number): this {
    return this.integer(value, 2);
  }

  int32(value: number): this {
    return this.integer(value, 4);
  }

  int64(value: number): this {
    return this.int32(Math.floor(value / 2 ** 32) | 0).int32(value | 0);
  }

  unsignedVarint(value: number): this {
    for (; value >= 128; value = Math.floor(value / 128)) this.int8((value % 128) - 128);
    return this.int8(value);
  }

  varint(value: number): this {
    return this.unsignedVarint(value < 0 ? -2 * value - 1 : 2 * value);
  }

  raw(bytes: Buffer): this {
    this.makeRoom(bytes.length);
    this.length += bytes.copy(this.buffer, this.length);
    return this;
  }

  bytes(bytes: Buffer | null): this {
    this.size(bytes?.length ?? -1, 4);
    return bytes ? this.raw(bytes) : this;
  }

  string(text: string | null): this {
    if (text === null) return this.size(-1, 2);
    const bytes = Buffer.from(text);
    // Only an echo of a client's invalid UTF-8 can grow this long.
    if (bytes.length > 0x7fff) throw new Malformed('A string is longer than 32767 bytes.');
    return this.size(bytes.length, 2).raw(bytes);
  }

  int32s(values: readonly number[]): this {
    this.size(values.length, 4);
    for (const value of values) this.int32(value);
    return this;
  }

  structs<T>(items: readonly T[], writeItem: (item: T) => void): this {
    this.size(items.length, 4);
    for (const item of items) {
      writeItem(item);
      this.noTags();
    }
    return this;
  }

  emptyArray(): this {
    return this.size(0, 4);
  }

  noTags(): this {
    return this.flexible ? this.int8(0) : this;
  }

  toBuffer(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  private size(size: number, width: number): this {
    return this.flexible ? this.unsignedVarint(size + 1) : this.integer(size, width);
  }

  private integer(value: number, width: number): this {
    this.makeRoom(width);
    this.length = this.buffer.writeIntBE(value, this.length, width);
    return this;
  }

  private makeRoom(bytes: number): void {
    if (this.length + bytes <= this.buffer.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.length + bytes));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
  }
}
