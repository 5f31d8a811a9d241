import { EventEmitter } from 'node:events';
import fc from 'fast-check';
import { type BrokerEvents, BrokerState } from '../../../src/sandbox/kafka/broker-state';
import { dispatch } from '../../../src/sandbox/kafka/dispatch';
import { Budget } from '../../../src/sandbox/kafka/records/budget';
import { crc32, crc32c } from '../../../src/sandbox/kafka/records/checksums';
import { decompress } from '../../../src/sandbox/kafka/records/compression';
import { decodeRecords } from '../../../src/sandbox/kafka/records/decode-records';
import { encodeRecordBatch } from '../../../src/sandbox/kafka/records/record-batch';
import { REQUEST_TYPES } from '../../../src/sandbox/kafka/requests';
import { requestName } from '../../../src/sandbox/kafka/requests/names';
import { Malformed, OverLimit } from '../../../src/sandbox/kafka/wire/errors';
import { Frames } from '../../../src/sandbox/kafka/wire/frames';
import { Reader } from '../../../src/sandbox/kafka/wire/reader';
import { Writer } from '../../../src/sandbox/kafka/wire/writer';
import PACKED from './packed.json';
import { batch, frame, reseal, TOPIC } from './raw-client';

fc.configureGlobal({ seed: 9092, numRuns: 200 });

/** `packed.json` holds the start of this text, as packed by Python's bindings of the reference compressors. */
const TEXT = Array.from({ length: 20_000 }, (_, i) => `product ${i % 7} of ${Math.floor(i / 3000)};`).join(
  '',
);

const bytes = fc.uint8Array({ maxLength: 300 }).map((array) => Buffer.from(array));
const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });

function damaged(original: Buffer, changes: [number, number][]): Buffer {
  const copy = Buffer.from(original);
  for (const [at, byte] of changes) copy[at % copy.length] = byte;
  return copy;
}

/** Any other error would end the broker's process. */
function readsOrRefuses(read: () => unknown): boolean {
  try {
    read();
  } catch (error) {
    if (!(error instanceof Malformed || error instanceof OverLimit)) throw error;
  }
  return true;
}

it('computes the standard check values of both CRCs', () => {
  const digits = Buffer.from('123456789');
  expect([crc32c(digits) >>> 0, crc32(digits) >>> 0]).toEqual([0xe3069283, 0xcbf43926]);
});

it('names requests by their keys', () => {
  expect([0, 18, 32, 60, 75].map(requestName)).toEqual([
    'Produce',
    'ApiVersions',
    'DescribeConfigs',
    'DescribeCluster',
    'DescribeTopicPartitions',
  ]);
});

it('reads back the primitives it writes', () => {
  const long = fc.integer({ min: -(2 ** 51), max: 2 ** 51 });
  const text = fc.option(fc.string({ unit: 'grapheme' }));
  fc.assert(
    fc.property(fc.boolean(), long, text, fc.option(bytes), (flexible, number, string, buffer) => {
      const writer = Object.assign(new Writer(), { flexible })
        .int64(number)
        .varint(number)
        .string(string)
        .bytes(buffer);
      const reader = Object.assign(new Reader(writer.toBuffer()), { flexible });
      expect([reader.int64(), reader.varint(), reader.nullableString(), reader.bytes()]).toEqual([
        number,
        number,
        string,
        buffer,
      ]);
    }),
  );
});

it('finds the same frames however the stream is cut', () => {
  fc.assert(
    fc.property(fc.array(bytes), fc.integer({ min: 1, max: 90 }), (bodies, step) => {
      const stream = Buffer.concat(bodies.map((body) => new Writer().bytes(body).toBuffer()));
      const frames = new Frames();
      const found = [];
      for (let at = 0; at < stream.length; at += step) {
        frames.push(stream.subarray(at, at + step));
        for (let next = frames.next(); next; next = frames.next()) found.push(next);
      }
      expect(found).toEqual(bodies);
    }),
  );
});

it('reads back any record', () => {
  const header = fc.record({ key: fc.string({ unit: 'grapheme' }), value: fc.option(bytes) });
  const message = fc.record({
    key: fc.option(bytes),
    value: fc.option(bytes),
    headers: fc.array(header, { maxLength: 3 }),
    timestampMs: fc.maxSafeNat(),
  });
  fc.assert(
    fc.property(message, (sent) => {
      expect(decodeRecords(encodeRecordBatch(0, sent), new Budget())).toEqual([
        { compression: 'none', messages: [sent] },
      ]);
    }),
  );
});

it('reads or refuses a damaged batch whose CRC is right', () => {
  fc.assert(
    fc.property(damage, (changes) =>
      readsOrRefuses(() => decodeRecords(reseal(damaged(batch('value'), changes)), new Budget())),
    ),
    { numRuns: 1000 },
  );
});

it.each(REQUEST_TYPES.map((type) => [requestName(type.key), type] as const))(
  'answers or refuses any %s',
  (_, type) => {
    const broker = new BrokerState(new EventEmitter<BrokerEvents>(), 10, true);
    broker.topics.create(TOPIC);
    // Made of plausible fields, since plain noise fails at the first length.
    const field = fc.oneof(
      fc
        .constantFrom('00', '01', '02', '0000', 'ffff', '00000000', '00000001', 'ffffffff')
        .map((hex) => Buffer.from(hex, 'hex')),
      fc.constantFrom(
        new Writer().string(TOPIC).toBuffer(),
        new Writer().bytes(batch('a')).toBuffer(),
        Buffer.alloc(8),
      ),
    );
    const version = fc.integer({ min: type.versions[0], max: type.versions[1] });
    fc.assert(
      fc.property(version, fc.array(field, { maxLength: 30, size: 'max' }), (version, fields) => {
        const request = frame(type.key, version, 1, Buffer.concat(fields)).subarray(4);
        return readsOrRefuses(() => dispatch(request, broker, { host: 'localhost', port: 1 }).frame());
      }),
    );
  },
);

describe.each(PACKED)('$name', ({ id, compression, length, base64 }) => {
  const packed = Buffer.from(base64, 'base64');

  it('is unpacked exactly', () => {
    const unpacked = decompress(id, packed, new Budget());
    expect([unpacked.compression, unpacked.bytes.toString()]).toEqual([compression, TEXT.slice(0, length)]);
  });

  it('is refused when it outgrows the budget', () => {
    expect(() => decompress(id, packed, new Budget(length - 1))).toThrow(OverLimit);
  });

  it('is unpacked within the budget, or refused, when damaged', () => {
    const withinBudget = (input: Buffer) =>
      expect(decompress(id, input, new Budget(400_000)).bytes.length).toBeLessThanOrEqual(400_000);
    fc.assert(
      fc.property(damage, (changes) => readsOrRefuses(() => withinBudget(damaged(packed, changes)))),
      { numRuns: 40 },
    );
  });
});
