import type { Delivery, Exchange, RequestType } from '../exchange';
import type { Partition } from '../partition';
import { encodeRecordBatch } from '../records/record-batch';
import { ERROR } from '../wire/errors';

const MAX_ANSWER_BYTES = 2 ** 20;

interface Wanted {
  index: number;
  offset: number;
  log: Partition | undefined;
}

/** Producers need this too: unless it is advertised, librdkafka writes the format without headers. */
export const fetch: RequestType = {
  key: 1,
  versions: [4, 11],
  handle(exchange: Exchange): Delivery {
    const { version, request, answer, broker } = exchange;
    request.skip(4); // replica id
    const maxWaitMs = request.int32();
    request.skip(version >= 7 ? 17 : 9); // sizes, isolation level, session
    const topics = request.array(() => {
      const name = request.string();
      return { name, partitions: request.array(() => readWanted(exchange, name)) };
    });
    const hasNews = (): boolean =>
      topics.some(({ partitions }) => partitions.some(({ log, offset }) => offset !== log?.endOffset));

    const finish = (): void => {
      answer.int32(0); // throttle time
      if (version >= 7) answer.int16(ERROR.none).int32(0); // no session, so every fetch is a full one
      answer.structs(topics, ({ name, partitions }) =>
        answer.string(name).structs(partitions, (wanted) => writePartition(exchange, wanted)),
      );
    };
    const hold = (release: () => void): (() => void) => {
      const timer = setTimeout(release, Math.max(maxWaitMs, 0));
      const wake = (): void => {
        if (hasNews()) release();
      };
      broker.waitingFetches.add(wake);
      return () => {
        clearTimeout(timer);
        broker.waitingFetches.delete(wake);
      };
    };
    return hasNews() ? { finish } : { hold, finish };
  },
};

function readWanted({ version, request, broker }: Exchange, topic: string): Wanted {
  const index = request.int32();
  if (version >= 9) request.skip(4); // leader epoch
  const offset = request.int64();
  request.skip(version >= 5 ? 12 : 4); // log start offset, size
  return { index, offset, log: broker.topics.partition(topic, index) };
}

function writePartition({ version, answer }: Exchange, { index, offset, log }: Wanted): void {
  let error: number = ERROR.none;
  if (!log) error = ERROR.unknownTopicOrPartition;
  else if (offset < log.startOffset || offset > log.endOffset) error = ERROR.offsetOutOfRange;

  const batches: Buffer[] = [];
  for (let bytes = answer.toBuffer().length; bytes < MAX_ANSWER_BYTES; offset++) {
    const record = log?.at(offset);
    if (!record) break;
    const batch = encodeRecordBatch(offset, record);
    batches.push(batch);
    bytes += batch.length;
  }

  const endOffset = log?.endOffset ?? -1;
  answer.int32(index).int16(error).int64(endOffset).int64(endOffset); // high watermark, last stable offset
  if (version >= 5) answer.int64(log?.startOffset ?? -1);
  answer.emptyArray(); // aborted transactions
  if (version >= 11) answer.int32(-1); // preferred replica
  answer.bytes(Buffer.concat(batches));
}
