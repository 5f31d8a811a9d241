import type { EventEmitter } from 'node:events';
import { Script } from '../script';
import type { CapturedRecord } from './captured-record';
import type { BrokerRule } from './faults';
import { Journal } from './journal';
import { Producers } from './producers';
import { RecentMap } from './recent-map';
import { Topics } from './topics';

export const NODE_ID = 1;
const MAX_LIMITS = 100;
const MAX_COMMITTED_OFFSETS = 1000;

export interface BrokerEvents {
  record: [CapturedRecord];
  settled: [CapturedRecord];
  limit: [string];
}

/** What all connections to one broker share. */
export class BrokerState {
  frozen = false;
  readonly limits = new Set<string>();
  readonly topics = new Topics((name) => this.reportLimit(name));
  readonly faults = new Script<BrokerRule>();
  readonly producers = new Producers();
  readonly committedOffsets = new RecentMap<number>(MAX_COMMITTED_OFFSETS);
  /** Each answers a fetch that waits for records, if it now has some. */
  readonly waitingFetches = new Set<() => void>();
  readonly journal: Journal;

  constructor(
    readonly events: EventEmitter<BrokerEvents>,
    maxRecords: number,
    readonly autoCreateTopics: boolean,
  ) {
    this.journal = new Journal(maxRecords, (record) =>
      this.topics.partition(record.topic, record.partition)?.forget(record),
    );
  }

  reportLimit(name: string): void {
    if (this.limits.has(name) || this.limits.size >= MAX_LIMITS) return;
    this.limits.add(name);
    this.events.emit('limit', name);
  }
}
