import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { LOGGER, type Logger } from '../platform/observability/logger';
import { within } from '../platform/time/within';
import type { Stamp } from './kafkajs-mends';
import { Producer } from './producer';

interface Batch {
  events: object[];
  bytes: number;
  stamp: Stamp;
  untilMs: number;
}

const PAUSE_MS = 250;
/** Far less than the day for which Kafka remembers a stamp. */
const PATIENCE_MS = 10 * 60_000;

/**
 * Batches that only their leader has, which Kafka drops if that leader is replaced. Their searches have been
 * answered, so each goes again under its stamp until every replica has it. It is stored once (SAFE-7).
 */
@Injectable()
export class UnreplicatedBatches {
  bytes = 0;
  private readonly batches = new Set<Batch>();
  private working = Promise.resolve();

  constructor(
    private readonly producer: Producer,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  add(events: object[], bytes: number, stamp: Stamp): void {
    this.batches.add({ events, bytes, stamp, untilMs: performance.now() + PATIENCE_MS });
    this.bytes += bytes;
    if (this.batches.size === 1) this.working = this.work();
  }

  /** Gives up those that are not done in this time. */
  async finish(timeoutMs: number): Promise<void> {
    await within(timeoutMs, this.working);
    for (const batch of this.batches) this.giveUp(batch);
  }

  /** One batch at a time, so that the connections stay free for searches. */
  private async work(): Promise<void> {
    const waiting = new Set<number>();
    for (;;) {
      for (const batch of this.batches) {
        if (performance.now() > batch.untilMs) this.giveUp(batch);
        else if (waiting.has(batch.stamp.partition)) continue;
        else if (await this.isConfirmed(batch)) this.remove(batch);
        else waiting.add(batch.stamp.partition);
      }
      if (this.batches.size === 0) return;
      await sleep(PAUSE_MS);
      waiting.clear();
    }
  }

  private async isConfirmed({ events, stamp }: Batch): Promise<boolean> {
    return (await this.producer.resend(events, stamp).catch(() => undefined)) === 'acknowledged';
  }

  private giveUp(batch: Batch): void {
    this.logger.warn({ events: batch.events }, 'only a leader has acknowledged these events');
    this.remove(batch);
  }

  private remove(batch: Batch): void {
    if (this.batches.delete(batch)) this.bytes -= batch.bytes;
  }
}
