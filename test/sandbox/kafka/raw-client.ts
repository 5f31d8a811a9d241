import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { crc32c } from '../../../src/sandbox/kafka/records/checksums';
import { encodeRecordBatch } from '../../../src/sandbox/kafka/records/record-batch';
import { Frames } from '../../../src/sandbox/kafka/wire/frames';
import { Reader } from '../../../src/sandbox/kafka/wire/reader';
import { Writer } from '../../../src/sandbox/kafka/wire/writer';
import { eventually } from '../../support/eventually';

export const TOPIC = 'events';

export function frame(
  key: number,
  version: number,
  correlationId: number,
  body: Buffer = Buffer.alloc(0),
): Buffer {
  const request = new Writer().int16(key).int16(version).int32(correlationId).string('raw').raw(body);
  return new Writer().bytes(request.toBuffer()).toBuffer();
}

export function batch(
  value: string | Buffer,
  from?: { producerId: number; sequence: number; epoch?: number },
): Buffer {
  const bytes = encodeRecordBatch(0, { key: null, value: Buffer.from(value), headers: [], timestampMs: 1 });
  if (from)
    new Writer()
      .int64(from.producerId)
      .int16(from.epoch ?? 0)
      .int32(from.sequence)
      .toBuffer()
      .copy(bytes, 43);
  return reseal(bytes);
}

/** Makes a batch's length and CRC fit its bytes again. */
export function reseal(bytes: Buffer): Buffer {
  bytes.writeInt32BE(bytes.length - 12, 8);
  bytes.writeInt32BE(crc32c(bytes.subarray(21)), 17);
  return bytes;
}

export function produce(correlationId: number, records: Buffer, { acks = -1, topic = TOPIC } = {}): Buffer {
  const body = new Writer()
    .string(null)
    .int16(acks)
    .int32(1000)
    .int32(1)
    .string(topic)
    .int32(1)
    .int32(0)
    .bytes(records);
  return frame(0, 3, correlationId, body.toBuffer());
}

/** Sends what a client library would not, and shows exactly what comes back. */
export class RawClient {
  readonly answers: Buffer[] = [];
  readonly closed: Promise<void>;

  private constructor(readonly socket: Socket) {
    const frames = new Frames();
    socket.on('data', (chunk) => {
      frames.push(chunk);
      for (let answer = frames.next(); answer; answer = frames.next()) this.answers.push(answer);
    });
    socket.on('error', () => undefined);
    this.closed = new Promise((resolve) => socket.on('close', () => resolve()));
  }

  static async connect(address: string): Promise<RawClient> {
    const [host, port] = address.split(':');
    const socket = connect({ host, port: Number(port), noDelay: true });
    await once(socket, 'connect');
    return new RawClient(socket);
  }

  send(...frames: Buffer[]): void {
    this.socket.write(Buffer.concat(frames));
  }

  answeredIds(): number[] {
    return this.answers.map((answer) => answer.readInt32BE());
  }

  /** Gives the answer's body. */
  async ask(request: Buffer): Promise<Reader> {
    const index = this.answers.length;
    this.send(request);
    await eventually(() => expect(this.answers.length).toBeGreaterThan(index));
    return new Reader(this.answers[index].subarray(4));
  }

  async produce(
    records: Buffer,
    options?: Parameters<typeof produce>[2],
  ): Promise<{ error: number; offset: number }> {
    const answer = await this.ask(produce(0, records, options));
    answer.skip(4);
    answer.string();
    answer.skip(8);
    return { error: answer.int16(), offset: answer.int64() };
  }
}
