import { Malformed, OverLimit } from './errors';

export const MAX_FRAME_BYTES = 8 * 2 ** 20;
/** Kafka's own default. A larger size is taken for another protocol, such as HTTP or TLS. */
const KAFKA_MAX_FRAME_BYTES = 100 * 2 ** 20;
const SIZE_BYTES = 4;

/** Cuts a stream of bytes into frames: a 32-bit size, then that many bytes. */
export class Frames {
  private buffer: Buffer = Buffer.alloc(0);
  private length = 0;

  push(chunk: Buffer): void {
    const total = this.length + chunk.length;
    if (this.length === 0) {
      this.buffer = chunk;
    } else {
      // Doubling keeps the copying linear, even for a frame that comes a byte at a time.
      if (total > this.buffer.length)
        this.buffer = Buffer.concat([this.buffer.subarray(0, this.length)], 2 * total);
      chunk.copy(this.buffer, this.length);
    }
    this.length = total;
  }

  /** The next whole frame, without its size. A bad size is refused before the frame's bytes arrive. */
  next(): Buffer | undefined {
    if (this.length < SIZE_BYTES) return undefined;
    const size = this.buffer.readInt32BE(0);
    if (size < 0 || size > KAFKA_MAX_FRAME_BYTES) throw new Malformed(`A frame cannot have ${size} bytes.`);
    if (size > MAX_FRAME_BYTES) throw new OverLimit(`A request of over ${MAX_FRAME_BYTES / 2 ** 20} MiB`);
    const end = SIZE_BYTES + size;
    if (this.length < end) return undefined;
    const frame = this.buffer.subarray(SIZE_BYTES, end);
    this.buffer = this.buffer.subarray(end);
    this.length -= end;
    return frame;
  }
}
