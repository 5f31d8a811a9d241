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

export interface ProducerId {
  producerId: string;
  producerEpoch: number;
}
/** Kafka's idempotence: a partition stores only one batch with the same stamp, whichever broker leads it. */
export interface Stamp extends ProducerId {
  partition: number;
  firstSequence: number;
}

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
interface Broker {
  connectionPool: { socketFactory: ISocketFactory };
  metadata: (this: Broker, topics: string[]) => Promise<unknown>;
  initProducerId: (request: { transactionTimeout: number }) => Promise<ProducerId>;
  produce: (
    this: Broker,
    request: { topicData: [{ partitions: [{ firstSequence: number }] }] },
  ) => Promise<unknown>;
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

/** What one client's owner learns from kafkajs, and tells it, beyond its API. */
export interface ClientHooks {
  onMetadata: (metadata: Metadata) => void;
  /** For the next batch. */
  stamp?: Stamp | undefined;
  /** There from the first metadata request on. */
  askForProducerId?: () => Promise<ProducerId>;
}

const hooksByClient = new WeakMap<ISocketFactory, ClientHooks>();

/** Mends the client that has this socket factory. A host application's own clients are left as they are. */
export function attachHooks(client: ISocketFactory, hooks: ClientHooks): void {
  hooksByClient.set(client, hooks);
}

// SAFE-7: kafkajs throws away a whole answer if one partition in it has an error.
const PARSERS: Record<string, (parse: Parse, hooks: ClientHooks) => Parse> = {
  Metadata: (parse, hooks) => (answer) => {
    const partitions = answer.topicMetadata.flatMap((topic) => topic.partitionMetadata);
    for (const partition of partitions) partition.partitionErrorCode = 0;
    hooks.onMetadata(answer);
    return parse(answer);
  },
  Produce: (parse) => (answer) =>
    parse(answer).catch((error: unknown) => {
      for (const receipt of answer.topics.flatMap((topic) => topic.partitions))
        receipt.error = error as KafkaJSProtocolError;
      return answer;
    }),
};
const connection = (require('kafkajs/src/network/connection') as { prototype: Connection }).prototype;
const send = connection.send;
connection.send = function (call) {
  const [hooks, wrap] = [hooksByClient.get(this.socketFactory), PARSERS[call.request.apiName]];
  if (!hooks || !wrap) return send.call(this, call);
  const parse = wrap(call.response.parse, hooks);
  return send.call(this, { ...call, response: { ...call.response, parse } });
};

// SAFE-7: kafkajs's own idempotence needs its retries, and cannot pass a batch from one client to another.
const broker = (require('kafkajs/src/broker') as { prototype: Broker }).prototype;
const { metadata, produce } = broker;
broker.metadata = function (topics) {
  const hooks = hooksByClient.get(this.connectionPool.socketFactory);
  if (hooks) hooks.askForProducerId = () => this.initProducerId({ transactionTimeout: 0 });
  return metadata.call(this, topics);
};
broker.produce = function (request) {
  const stamp = hooksByClient.get(this.connectionPool.socketFactory)?.stamp;
  if (!stamp) return produce.call(this, request);
  request.topicData[0].partitions[0].firstSequence = stamp.firstSequence;
  return produce.call(this, { ...request, ...stamp });
};
