import { setImmediate as endOfTurn } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { CONFIG, type Config } from '../platform/config/config';
import { Failure } from '../errors/failure';
import { Dependencies } from '../platform/observability/dependency-state';
import { Metrics } from '../platform/observability/metrics';
import { untraced } from '../platform/observability/spans';
import { Saturation } from '../platform/time/saturation';
import { notAcknowledged } from './kafka-failures';
import { linger } from './linger';
import { Producer } from './producer';
import { UnreplicatedBatches } from './unreplicated-batches';

/** EVENT-2 */
export interface SearchEvent {
  id: number;
  name: string;
  inventory: number;
}

interface Publication {
  event: SearchEvent;
  bytes: number;
  startedAtMs: number;
  settled: boolean;
  settle: (failure?: Failure) => void;
}

const MAX_WAITING_BYTES = 16 * 1024 * 1024;
/** Half of what a broker takes by default, so that no record is rejected for its neighbours' size. */
const MAX_BATCH_BYTES = 512 * 1024;
const RECORD_OVERHEAD_BYTES = 100;

/**
 * Owns the queue and the deadline. A batch leaves as soon as a broker can take one, with all that has
 * queued meanwhile. So a lone event leaves at once, and under load many share a request.
 */
@Injectable()
export class Publisher implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly queue = new Set<Publication>();
  /** Of the queue, and of the batches under way. */
  private waitingBytes = 0;
  private sending = false;
  private readonly saturation = new Saturation();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly producer: Producer,
    private readonly unreplicated: UnreplicatedBatches,
    private readonly dependencies: Dependencies,
    private readonly metrics: Metrics,
  ) {}

  /** Resolves when the broker has acknowledged the event (EVENT-4), or rejects by the deadline (EVENT-5). */
  publish(event: SearchEvent): Promise<void> {
    if (this.waitingBytes + this.unreplicated.bytes >= MAX_WAITING_BYTES) {
      throw new Failure('publish-queue-full', 'Too many search events are waiting for Kafka.');
    }
    return new Promise((resolve, reject) => {
      const publication: Publication = {
        event,
        bytes: Buffer.byteLength(event.name) + RECORD_OVERHEAD_BYTES,
        startedAtMs: performance.now(),
        settled: false,
        settle: (failure) => {
          if (publication.settled) return;
          clearTimeout(timer);
          this.finish(publication, failure);
          if (failure) reject(failure);
          else resolve();
        },
      };
      const expire = (): void => publication.settle(this.expired(publication));
      const timer = setTimeout(expire, this.config.KAFKA_PUBLISH_TIMEOUT_MS);
      this.waitingBytes += publication.bytes;
      this.enqueue(publication);
    });
  }

  /** Connects ahead of the first search, but does not wait: the service starts without Kafka (SAFE-5). */
  onApplicationBootstrap(): void {
    untraced(() => this.producer.connect());
  }

  async onApplicationShutdown(): Promise<void> {
    await this.unreplicated.finish(this.config.KAFKA_PUBLISH_TIMEOUT_MS);
    this.producer.close();
  }

  private enqueue(publication: Publication): void {
    this.queue.add(publication);
    // A batch serves many searches, so it belongs in the trace of none.
    if (!this.sending) void untraced(() => this.sendQueued());
  }

  private async sendQueued(): Promise<void> {
    this.sending = true;
    while (this.queue.size > 0) {
      // Searches that finish in the same turn of the event loop share a batch.
      await endOfTurn();
      if (this.saturation.isReached()) await linger(this.queue);
      if (await this.producer.isReady()) void this.send(this.takeBatch());
      else this.failIfDown();
    }
    this.sending = false;
  }

  private takeBatch(): Publication[] {
    const batch: Publication[] = [];
    let bytes = 0;
    for (const publication of this.queue) {
      bytes += publication.bytes;
      if (bytes > MAX_BATCH_BYTES && batch.length > 0) break;
      this.queue.delete(publication);
      batch.push(publication);
    }
    return batch;
  }

  private async send(batch: Publication[]): Promise<void> {
    if (batch.length === 0) return;
    try {
      const events = batch.map(({ event }) => event);
      const delivery = await this.producer.send(events);
      if (typeof delivery === 'object') {
        const bytes = batch.reduce((sum, publication) => sum + publication.bytes, 0);
        this.unreplicated.add(events, bytes, delivery.stamp);
      }
      for (const publication of batch) {
        if (delivery !== 'not-stored') publication.settle();
        else if (!publication.settled) this.enqueue(publication);
      }
    } catch (failure) {
      // SAFE-7: a record that may be stored does not go back in the queue.
      for (const publication of batch) publication.settle(failure as Failure);
    }
  }

  /** EVENT-5: an event does not wait out its time once every broker has been tried for it. */
  private failIfDown(): void {
    for (const publication of this.queue) {
      if (!this.producer.isDownSince(publication.startedAtMs)) return;
      publication.settle(this.producer.lastFailure() ?? notAcknowledged());
    }
  }

  private expired(publication: Publication): Failure {
    if (!this.queue.has(publication)) return notAcknowledged('it was sent, and may still be stored');
    return notAcknowledged(this.producer.lastFailure()?.details.cause ?? 'no leader was ready to take it');
  }

  private finish(publication: Publication, failure?: Failure): void {
    publication.settled = true;
    this.queue.delete(publication);
    this.waitingBytes -= publication.bytes;
    this.dependencies.kafka.record(!failure);
    const seconds = (performance.now() - publication.startedAtMs) / 1000;
    this.metrics.instruments?.publishSeconds.observe({ outcome: failure?.code ?? 'acknowledged' }, seconds);
  }
}
