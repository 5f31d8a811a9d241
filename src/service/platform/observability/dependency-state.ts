import { connect } from 'node:net';
import { Inject, Injectable } from '@nestjs/common';
import { CONFIG, type Config } from '../config/config';

export type State = 'up' | 'down';

const PROBE_TIMEOUT_MS = 400;
const FAILURE_COUNTS_FOR_MS = 5000;

function accepts(address: string): Promise<void> {
  const [, host, port] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
  return new Promise((resolve, reject) => {
    const socket = connect({ host, port: Number(port), timeout: PROBE_TIMEOUT_MS }, () => {
      socket.destroy();
      resolve();
    });
    socket.on('error', reject).on('timeout', () => socket.destroy(new Error('timed out')));
  });
}

/** A dependency is up if it accepts a connection, unless the last call to it has just failed (SAFE-6). */
class DependencyState {
  private failedAtMs = -Infinity;
  private probe: Promise<State> | undefined;

  constructor(private readonly addresses: string[]) {}

  record(succeeded: boolean): void {
    this.failedAtMs = succeeded ? -Infinity : performance.now();
  }

  async check(): Promise<State> {
    if (performance.now() - this.failedAtMs < FAILURE_COUNTS_FOR_MS) return 'down';
    this.probe ??= Promise.any(this.addresses.map(accepts))
      .then(
        (): State => 'up',
        (): State => 'down',
      )
      .finally(() => (this.probe = undefined));
    return this.probe;
  }
}

@Injectable()
export class Dependencies {
  readonly orderApi: DependencyState;
  readonly kafka: DependencyState;

  constructor(@Inject(CONFIG) { ORDER_API_URL: url, KAFKA_BOOTSTRAP_SERVERS: brokers }: Config) {
    this.orderApi = new DependencyState([
      `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`,
    ]);
    this.kafka = new DependencyState(brokers);
  }
}
