import { setImmediate as endOfTurn } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { CONFIG, type Config } from '../platform/config/config';
import { Failure } from '../errors/failure';
import { Dependencies } from '../platform/observability/dependency-state';
import { Metrics } from '../platform/observability/metrics';
import { notAcknowledged, Producer } from './producer';

/** EVENT-2 */
export interface SearchEvent {
  id: number;
  name: string;
  inventory: number;
}

interface Publication {
  event: SearchEvent;
  bytes: number;
  deadlineAtMs: number;
  settle: (failure?: Failure) => void;
}

const MAX_QUEUED_BYTES = 16 * 1024 * 1024;
/** Half of what a broker takes by default, so that no record is rejected for its neighbours' size. */
const MAX_BATCH_BYTES = 512 * 1024;
const RECORD_OVERHEAD_BYTES = 100;

/**
 * One produce request is in flight at a time, and carries all that has queued behind the last one.
 * So a lone event leaves at once, and under load many share a round trip.
 */
@Injectable()
export class Publisher implements OnApplicationBootstrap, OnApplicationShutdown {
  /** Oldest first. All have the same time to live, so they also leave oldest first. */
  private readonly queue: Publication[] = [];
  private queuedBytes = 0;
  private sending = false;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly producer: Producer,
    private readonly dependencies: Dependencies,
    private readonly metrics: Metrics,
  ) {}

  /** Resolves when the broker has acknowledged the event (EVENT-4), or rejects by the deadline (EVENT-5). */
  publish(event: SearchEvent): Promise<void> {
    if (this.queuedBytes >= MAX_QUEUED_BYTES) {
      throw new Failure('publish-queue-full', 'Too many search events are waiting for Kafka.', {
        retryAfterSeconds: 1,
      });
    }
    return new Promise((resolve, reject) => {
      const startedAtMs = performance.now();
      const timeoutMs = this.config.KAFKA_PUBLISH_TIMEOUT_MS;
      const publication: Publication = {
        event,
        bytes: Buffer.byteLength(event.name) + RECORD_OVERHEAD_BYTES,
        deadlineAtMs: startedAtMs + timeoutMs,
        settle: (failure) => {
          publication.settle = () => undefined;
          clearTimeout(timer);
          if (this.queue[0] === publication) this.dequeue(1);
          this.dependencies.kafka.record(!failure);
          this.metrics.publication(failure?.code ?? 'acknowledged', performance.now() - startedAtMs);
          if (failure) reject(failure);
          else resolve();
        },
      };
      const timer = setTimeout(() => publication.settle(notAcknowledged()), timeoutMs);
      this.queue.push(publication);
      this.queuedBytes += publication.bytes;
      void this.sendQueued();
    });
  }

  /** Connects ahead of the first search, but does not wait: the service starts without Kafka (SAFE-5). */
  onApplicationBootstrap(): void {
    void this.sendQueued();
  }

  onApplicationShutdown(): void {
    this.producer.close();
  }

  private async sendQueued(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    do {
      // Searches that finish in the same turn of the event loop share a batch.
      await endOfTurn();
      await this.sendBatch();
    } while (this.queue.length > 0);
    this.sending = false;
  }

  private async sendBatch(): Promise<void> {
    // If connecting fails, it fails for those who were waiting. Later ones get a try of their own.
    let batch = [...this.queue];
    let failure: Failure | undefined;
    try {
      await this.producer.connect();
      batch = this.takeBatch();
      const newest = batch.at(-1);
      if (!newest) return;
      await this.producer.send(
        batch.map(({ event }) => event),
        Math.ceil(Math.max(1, newest.deadlineAtMs - performance.now())),
      );
    } catch (error) {
      failure = error as Failure;
    }
    for (const publication of batch) publication.settle(failure);
  }

  private takeBatch(): Publication[] {
    let bytes = 0;
    const firstLeft = this.queue.findIndex((publication) => (bytes += publication.bytes) > MAX_BATCH_BYTES);
    return this.dequeue(firstLeft < 0 ? this.queue.length : Math.max(1, firstLeft));
  }

  private dequeue(count: number): Publication[] {
    const taken = this.queue.splice(0, count);
    for (const { bytes } of taken) this.queuedBytes -= bytes;
    return taken;
  }
}
