import { connect as connectTcp, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { ClientKafka } from '@nestjs/microservices';
import { Partitioners, type ISocketFactoryArgs, type SASLOptions } from 'kafkajs';
import { lastValueFrom } from 'rxjs';
import type { Config } from '../platform/config/config';
import { mendIdleTimer } from './kafkajs-idle-timer';
import { RawJsonSerializer } from './raw-json.serializer';

const ALL_REPLICAS = -1;

/**
 * One producer, used until its first trouble and then thrown away. It owns its sockets, because
 * kafkajs's own `disconnect` waits for answers that a silent broker never sends.
 */
export class KafkaConnection {
  private readonly client: ClientKafka;
  private readonly sockets = new Set<Socket>();
  private closed = false;
  /** False once any socket has closed: the broker restarted, or ended an idle connection. */
  intact = true;

  constructor(
    private readonly config: Config,
    bootstrapServer: string,
  ) {
    const {
      KAFKA_SASL_MECHANISM: mechanism,
      KAFKA_SASL_USERNAME: username,
      KAFKA_SASL_PASSWORD: password,
    } = config;
    const timeoutMs = config.KAFKA_PUBLISH_TIMEOUT_MS;
    // kafkajs's retries double records and outlast any deadline; the publisher keeps the time instead.
    const retry = { retries: 0 };
    this.client = new ClientKafka({
      producerOnlyMode: true,
      postfixId: '',
      serializer: new RawJsonSerializer(),
      client: {
        clientId: 'product-bff',
        brokers: [bootstrapServer],
        sasl: mechanism && ({ mechanism, username, password } as SASLOptions),
        socketFactory: (target) => this.openSocket(target),
        connectionTimeout: timeoutMs,
        enforceRequestTimeout: false,
        // The request that failed is logged with the cause instead.
        logCreator: () => () => undefined,
        retry,
      },
      producer: { allowAutoTopicCreation: false, createPartitioner: Partitioners.DefaultPartitioner, retry },
      send: { acks: ALL_REPLICAS, timeout: timeoutMs },
    });
  }

  async open(): Promise<this> {
    mendIdleTimer();
    await this.client.connect();
    return this;
  }

  /** Resolves once the broker has acknowledged every event. */
  async send(events: object[]): Promise<this> {
    await lastValueFrom(this.client.emitBatch(this.config.KAFKA_TOPIC, { messages: events }));
    return this;
  }

  close(): void {
    this.closed = true;
    for (const socket of this.sockets) socket.destroy(new Error('given up'));
  }

  private openSocket({ host, port, onConnect }: ISocketFactoryArgs): Socket {
    if (this.closed) throw new Error('given up');
    const { KAFKA_TLS: tls, KAFKA_CA_FILE: ca } = this.config;
    const socket = tls
      ? connectTls({ host, port, ca, servername: isIP(host) ? undefined : host }, onConnect)
      : connectTcp({ host, port }, onConnect);
    const lost = (): void => void (this.intact = false);
    this.sockets.add(socket);
    return socket.setKeepAlive(true, 60_000).setNoDelay(true).on('end', lost).on('close', lost);
  }
}
