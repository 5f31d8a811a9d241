import type { Exchange, RequestType } from '../exchange';
import type { Partition } from '../partition';
import { ERROR } from '../wire/errors';

const LATEST = -1;
const EARLIEST = -2;
const NOT_FOUND = { timestampMs: -1, offset: -1 };

export const listOffsets: RequestType = {
  key: 2,
  versions: [1, 5],
  handle({ version, request, answer, broker }: Exchange) {
    request.skip(version >= 2 ? 5 : 4); // replica id, isolation level
    const topics = request.array(() => ({
      name: request.string(),
      partitions: request.array(() => {
        const index = request.int32();
        if (version >= 4) request.skip(4); // leader epoch
        return { index, fromMs: request.int64() };
      }),
    }));

    if (version >= 2) answer.int32(0); // throttle time
    answer.structs(topics, ({ name, partitions }) => {
      answer.string(name).structs(partitions, ({ index, fromMs }) => {
        const log = broker.topics.partition(name, index);
        const { timestampMs, offset } = log ? find(log, fromMs) : NOT_FOUND;
        answer.int32(index).int16(log ? ERROR.none : ERROR.unknownTopicOrPartition);
        answer.int64(timestampMs).int64(offset);
        if (version >= 4) answer.int32(-1); // leader epoch
      });
    });
  },
};

function find(log: Partition, fromMs: number): { timestampMs: number; offset: number } {
  if (fromMs === LATEST) return { timestampMs: -1, offset: log.endOffset };
  if (fromMs === EARLIEST) return { timestampMs: -1, offset: log.startOffset };
  for (let offset = log.startOffset; offset < log.endOffset; offset++) {
    const timestampMs = log.at(offset)?.timestampMs ?? -1;
    if (timestampMs >= fromMs) return { timestampMs, offset };
  }
  return NOT_FOUND;
}
