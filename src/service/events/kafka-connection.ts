import { randomInt } from 'node:crypto';
import { isIPv6, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientKafka } from '@nestjs/microservices';
import type { ISocketFactory, ISocketFactoryArgs, KafkaJSError } from 'kafkajs';
import { lastValueFrom } from 'rxjs';
import type { Failure } from '../errors/failure';
import type { Config } from '../platform/config/config';
import { clientOptions, createClient, escapeColons } from './kafka-client';
import { asFailure, notAcknowledged } from './kafka-failures';
import {
  attachHooks,
  type ClientHooks,
  type Metadata,
  type ProducerId,
  type Receipt,
  type Stamp,
} from './kafkajs-mends';

/** The topic's partitions, by the `host:port` of the broker that leads them. */
export type Leaders = Map<string, number[]>;

/**
 * SAFE-7: records that are surely not stored may go again, to any partition. Those that only their leader has,
 * and those in doubt, may go again only under their stamp. Any other trouble is thrown.
 */
export type Delivery = 'acknowledged' | 'not-stored' | { state: 'leader-only' | 'in-doubt'; stamp: Stamp };

/** Refusals that another partition, or a later try, may not meet. */
const PASSING_REFUSALS = [
  'NOT_LEADER_FOR_PARTITION',
  'LEADER_NOT_AVAILABLE',
  'UNKNOWN_TOPIC_OR_PARTITION',
  'NOT_ENOUGH_REPLICAS',
  'OUT_OF_ORDER_SEQUENCE_NUMBER',
  'UNKNOWN_PRODUCER_ID',
];
/** Where Kafka's sequence numbers start again. */
const SEQUENCES = 2 ** 31;
const NO_ID_PAUSE_MS = 20;

/**
 * One socket to one broker, used for one request at a time until its first trouble. It owns the socket,
 * because kafkajs's own `disconnect` waits for answers that a silent broker never sends.
 */
export class KafkaConnection {
  /** Those that the broker led when this connection opened. */
  partitions: number[] = [];
  /** With those that have no leader. */
  partitionsInTopic = 0;
  private readonly client: ClientKafka;
  /** Why it closed. */
  private failure: Failure | undefined;
  private socket: Socket | undefined;
  private leaders: Leaders = new Map();
  private partition = 0;
  private readonly hooks: ClientHooks = { onMetadata: (metadata) => this.learn(metadata) };
  /** `null` if the broker gives none. Its batches then have no stamp. */
  private producerId: ProducerId | null | undefined;
  private readonly sequences = new Map<number, number>();

  constructor(
    private readonly config: Config,
    private readonly address: string,
    private readonly onClose: (failure: Failure) => void,
  ) {
    const options = clientOptions(config, [address]);
    const socketFactory: ISocketFactory = (target) => this.openSocket(options.socketFactory, target);
    attachHooks(socketFactory, this.hooks);
    this.client = createClient(config, { ...options, socketFactory }, () => this.partition);
  }

  /** Signs in and asks who leads. No record is risked on a broker that has not answered this. */
  async open(): Promise<Leaders> {
    try {
      const producer = await this.client.connect();
      // With no messages, kafkajs only fetches the topic's metadata.
      await producer.send({ topic: this.config.KAFKA_TOPIC, messages: [] });
      if (this.partitions.length > 0) await this.identify();
    } catch (error) {
      this.close(error);
    }
    if (this.failure) throw this.failure;
    this.socket?.setTimeout(0);
    return this.leaders;
  }

  /** All the events go to one partition, so they have one fate. */
  async send(events: object[], stamp?: Stamp): Promise<Delivery> {
    this.socket?.setTimeout(this.config.KAFKA_PUBLISH_TIMEOUT_MS);
    if (this.producerId === undefined) await this.identify();
    if (this.producerId === undefined) {
      // Without a stamp the batch could not go again, so it waits for a broker that has ids.
      this.socket?.setTimeout(0);
      return sleep(NO_ID_PAUSE_MS, 'not-stored');
    }
    this.partition = stamp?.partition ?? this.partitions[randomInt(this.partitions.length)] ?? 0;
    this.hooks.stamp = stamp ?? this.nextStamp(events.length);
    const bytesBefore = this.socket?.bytesWritten;
    let receipts: [Receipt];
    try {
      const sending = this.client.emitBatch<[Receipt]>(this.config.KAFKA_TOPIC, { messages: events });
      receipts = await lastValueFrom(sending);
    } catch (error) {
      const failure = this.close(error);
      if (this.socket?.bytesWritten === bytesBefore) return 'not-stored';
      throw failure;
    }
    this.socket?.setTimeout(0);
    return this.read(receipts[0]);
  }

  close(reason: unknown = new Error('the connection is no longer needed')): Failure {
    if (this.failure) return this.failure;
    this.failure = asFailure(reason);
    // With an error, so that kafkajs rejects what it has under way.
    this.socket?.destroy(this.failure);
    this.onClose(this.failure);
    return this.failure;
  }

  /** A broker that has just started has no ids yet, and is asked again before the next batch. */
  private async identify(): Promise<void> {
    this.sequences.clear();
    this.producerId = await this.hooks
      .askForProducerId?.()
      .catch((error: unknown) => ((error as KafkaJSError).retriable ? undefined : null));
  }

  private nextStamp(records: number): Stamp | undefined {
    if (!this.producerId) return undefined;
    const {
      partition,
      producerId: { producerId, producerEpoch },
    } = this;
    const firstSequence = this.sequences.get(partition) ?? 0;
    this.sequences.set(partition, (firstSequence + records) % SEQUENCES);
    return { producerId, producerEpoch, partition, firstSequence };
  }

  private read({ error, baseOffset }: Receipt): Delivery {
    if (!error) return 'acknowledged';
    const [appended, { stamp }] = [baseOffset !== '-1', this.hooks];
    // The leader has the records, and a follower is late. One dead broker does that to every partition
    // until Kafka notices, some 9 seconds later, so searches cannot wait for it.
    if (appended && stamp && error.type === 'REQUEST_TIMED_OUT') {
      // Kafka remembers only the last five stamps of an id, so this one stays its last.
      if (stamp.producerId === this.producerId?.producerId) this.producerId = undefined;
      return { state: 'leader-only', stamp };
    }
    const failure = this.close(error);
    if (!PASSING_REFUSALS.includes(error.type)) throw failure;
    if (!appended) return 'not-stored';
    // It was replaced after it had appended them, and its successor may have them or not.
    if (stamp) return { state: 'in-doubt', stamp };
    throw failure;
  }

  private learn({ brokers, topicMetadata }: Metadata): void {
    const partitions = topicMetadata.flatMap((topic) => topic.partitionMetadata);
    this.partitionsInTopic = partitions.length;
    for (const broker of brokers) {
      const led = partitions.filter(({ leader }) => leader === broker.nodeId).map((one) => one.partitionId);
      const address = `${isIPv6(broker.host) ? `[${broker.host}]` : broker.host}:${broker.port}`;
      if (led.length > 0) this.leaders.set(address, led.sort());
      broker.host = escapeColons(broker.host);
    }
    this.partitions = this.leaders.get(this.address) ?? [];
  }

  private openSocket(connect: ISocketFactory, target: ISocketFactoryArgs): Socket {
    if (this.socket || this.failure) throw new Error('the connection is closed');
    // The timeout counts silence, so each answer has the whole time, and a slow broker is kept (SAFE-7).
    const onConnect = (): void => {
      this.socket?.setTimeout(this.config.KAFKA_PUBLISH_TIMEOUT_MS);
      target.onConnect();
    };
    this.socket = connect({ ...target, onConnect });
    return this.socket
      .on('timeout', () => this.close(notAcknowledged(`${this.address} did not answer`)))
      .on('error', (error) => this.close(error))
      .on('close', () => this.close(new Error(`${this.address} closed the connection`)));
  }
}
