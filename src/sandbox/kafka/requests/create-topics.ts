import type { Exchange, RequestType } from '../exchange';

export const createTopics: RequestType = {
  key: 19,
  versions: [0, 4],
  handle({ version, request, answer, broker }: Exchange) {
    const topics = request.array(() => {
      const [name, partitions] = [request.string(), request.int32()];
      request.skip(2); // replication factor
      const assignments = request.array(() => [request.int32(), request.array(() => request.int32())]);
      request.array(() => [request.string(), request.nullableString()]); // settings
      return { name, partitions: partitions === -1 ? assignments.length || 1 : partitions };
    });
    request.skip(4); // timeout
    const validateOnly = version >= 1 && request.int8() !== 0;

    if (version >= 2) answer.int32(0); // throttle time
    answer.structs(topics, ({ name, partitions }) => {
      answer.string(name).int16(broker.topics.create(name, partitions, validateOnly));
      if (version >= 1) answer.string(null); // error message
    });
  },
};
