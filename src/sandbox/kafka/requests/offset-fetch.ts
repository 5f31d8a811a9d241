import type { Exchange, RequestType } from '../exchange';
import { ERROR } from '../wire/errors';
import { commitKey } from './offset-commit';

export const offsetFetch: RequestType = {
  key: 9,
  versions: [1, 5],
  handle({ version, request, answer, broker: { topics, committedOffsets } }: Exchange) {
    const group = request.string();
    const committed = (topic: string, index: number): number =>
      committedOffsets.get(commitKey(group, topic, index)) ?? -1;
    const allCommitted = (): { name: string; partitions: number[] }[] =>
      topics
        .names()
        .map((name) => ({
          name,
          partitions: [...(topics.partitions(name) ?? []).keys()].filter(
            (index) => committed(name, index) >= 0,
          ),
        }))
        .filter(({ partitions }) => partitions.length > 0);
    const asked = request.nullableArray(() => ({
      name: request.string(),
      partitions: request.array(() => request.int32()),
    }));

    if (version >= 3) answer.int32(0); // throttle time
    answer.structs(asked ?? allCommitted(), ({ name, partitions }) => {
      answer.string(name).structs(partitions, (index) => {
        answer.int32(index).int64(committed(name, index));
        if (version >= 5) answer.int32(-1); // leader epoch
        answer.string('').int16(ERROR.none);
      });
    });
    if (version >= 2) answer.int16(ERROR.none);
  },
};
