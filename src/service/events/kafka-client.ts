import { connect as connectTcp, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { ClientKafka } from '@nestjs/microservices';
import type { ISocketFactory, ISocketFactoryArgs, KafkaConfig, Message, SASLOptions } from 'kafkajs';
import type { Config } from '../platform/config/config';
import { RawJsonSerializer } from './raw-json.serializer';

const ALL_REPLICAS = -1;
/** The share of a publication's time for which a leader waits for its followers. */
const REPLICATION_SHARE = 1 / 4;
/** TCP and TLS need up to this many answers, and each gets the time allowed. */
const HANDSHAKE_ANSWERS = 3;
/** kafkajs's retries double records and outlast any deadline. */
const NO_RETRY = { retries: 0 };

/** kafkajs cuts an address at its first colon, so it is given an IPv6 host in another spelling. */
export function escapeColons(host: string): string {
  return host.replaceAll(':', '%3A');
}

/** How kafkajs reaches these servers and signs in. */
export function clientOptions(
  config: Config,
  servers = config.KAFKA_BOOTSTRAP_SERVERS,
): KafkaConfig & { socketFactory: ISocketFactory } {
  const sasl = {
    mechanism: config.KAFKA_SASL_MECHANISM,
    // Read at each login, since a secret's file may change.
    get username() {
      return config.KAFKA_SASL_USERNAME;
    },
    get password() {
      return config.KAFKA_SASL_PASSWORD;
    },
  };
  return {
    clientId: 'product-bff',
    brokers: servers.map((server) => server.replace(/^\[(.*)\]/, (_, host: string) => escapeColons(host))),
    sasl: sasl.mechanism && (sasl as SASLOptions),
    socketFactory: (target) => openSocket(config, target),
    connectionTimeout: HANDSHAKE_ANSWERS * config.KAFKA_PUBLISH_TIMEOUT_MS,
    enforceRequestTimeout: false,
    // The request that failed is logged with the cause instead.
    logCreator: () => () => undefined,
    retry: NO_RETRY,
  };
}

/** Nest's client, told to decide nothing itself: where a record goes, and whether it goes again, is ours. */
export function createClient(config: Config, client: KafkaConfig, partition: () => number): ClientKafka {
  const partitioner = ({ message }: { message: Message }): number => {
    // EVENT-3: tracing agents add headers inside `send`, and this is the last look at a record after that.
    delete message.headers;
    return partition();
  };
  return new ClientKafka({
    producerOnlyMode: true,
    postfixId: '',
    serializer: new RawJsonSerializer(),
    client,
    producer: {
      allowAutoTopicCreation: false,
      createPartitioner: () => partitioner,
      metadataMaxAge: Infinity,
      retry: NO_RETRY,
    },
    send: { acks: ALL_REPLICAS, timeout: Math.ceil(config.KAFKA_PUBLISH_TIMEOUT_MS * REPLICATION_SHARE) },
  });
}

function openSocket(config: Config, { host: escaped, port, onConnect }: ISocketFactoryArgs): Socket {
  const host = escaped.replaceAll('%3A', ':');
  const socket = config.KAFKA_TLS
    ? connectTls(
        { host, port, ca: config.KAFKA_CA_FILE, servername: isIP(host) ? undefined : host },
        onConnect,
      )
    : connectTcp({ host, port }, onConnect);
  return socket.setKeepAlive(true, 60_000).setNoDelay(true);
}
