/* eslint-disable @typescript-eslint/no-require-imports -- internal files, which have no types */
// The only file that knows the insides of kafkajs, whose version is pinned. They are mended at run time,
// because a patch applied at install would miss users' installs.
import type { ISocketFactory, KafkaJSProtocolError, PartitionMetadata, RecordMetadata } from 'kafkajs';

export interface Metadata {
  brokers: { nodeId: number; host: string; port: number }[];
  topicMetadata: { partitionMetadata: PartitionMetadata[] }[];
}
/** What `send` gives for a partition. `baseOffset` is "-1" if the broker did not append the records. */
export type Receipt = RecordMetadata & { error?: KafkaJSProtocolError };

type Answer = Metadata & { topics: { partitions: Receipt[] }[] };
type Parse = (answer: Answer) => Promise<Answer>;
interface Call {
  request: { apiName: string };
  response: { parse: Parse };
}
interface Connection {
  socketFactory: ISocketFactory;
  send: (this: Connection, call: Call) => Promise<unknown>;
}
interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

// SAFE-5: kafkajs looks at its pending requests every millisecond even when there are none: 4% of a core.
const queue = (require('kafkajs/src/network/requestQueue') as { prototype: RequestQueue }).prototype;
const schedule = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) schedule.call(this);
};

const parsersByClient = new WeakMap<ISocketFactory, Record<string, (parse: Parse) => Parse>>();
const connection = (require('kafkajs/src/network/connection') as { prototype: Connection }).prototype;
const send = connection.send;
connection.send = function (call) {
  const wrap = parsersByClient.get(this.socketFactory)?.[call.request.apiName];
  if (!wrap) return send.call(this, call);
  return send.call(this, { ...call, response: { ...call.response, parse: wrap(call.response.parse) } });
};

/**
 * SAFE-7: kafkajs throws away a whole answer if one partition in it has an error. This keeps the answers
 * of the client that has this socket factory. A host application's own clients are left as they are.
 */
export function keepAnswers(client: ISocketFactory, onMetadata: (metadata: Metadata) => void): void {
  parsersByClient.set(client, {
    Metadata: (parse) => (answer) => {
      const partitions = answer.topicMetadata.flatMap((topic) => topic.partitionMetadata);
      for (const partition of partitions) partition.partitionErrorCode = 0;
      onMetadata(answer);
      return parse(answer);
    },
    Produce: (parse) => (answer) =>
      parse(answer).catch((error: KafkaJSProtocolError) => {
        for (const receipt of answer.topics.flatMap((topic) => topic.partitions)) receipt.error = error;
        return answer;
      }),
  });
}
