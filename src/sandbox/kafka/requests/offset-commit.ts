import type { Exchange, RequestType } from '../exchange';
import { ERROR } from '../wire/errors';

export function commitKey(group: string, topic: string, partition: number): string {
  return `${topic}/${partition}/${group}`;
}

export const offsetCommit: RequestType = {
  key: 8,
  versions: [1, 7],
  handle({ version, request, answer, broker }: Exchange) {
    const group = request.string();
    request.skip(4); // generation
    request.string(); // member
    if (version >= 7) request.nullableString(); // instance id
    if (version >= 2 && version <= 4) request.skip(8); // retention time
    const topics = request.array(() => ({
      name: request.string(),
      partitions: request.array(() => {
        const commit = { index: request.int32(), offset: request.int64() };
        if (version === 1) request.skip(8); // time
        if (version >= 6) request.skip(4); // leader epoch
        request.nullableString(); // metadata
        return commit;
      }),
    }));

    if (version >= 3) answer.int32(0); // throttle time
    answer.structs(topics, ({ name, partitions }) => {
      answer.string(name).structs(partitions, ({ index, offset }) => {
        const known = broker.topics.partition(name, index) !== undefined;
        if (known) broker.committedOffsets.set(commitKey(group, name, index), offset);
        answer.int32(index).int16(known ? ERROR.none : ERROR.unknownTopicOrPartition);
      });
    });
  },
};
