import type { CapturedRecord } from './captured-record';

export type BrokerFault =
  | { fault: 'ack-late'; delayMs: number }
  /** The default code is INVALID_RECORD, which no client retries. */
  | { fault: 'reject'; errorCode?: number }
  /** Stores the records and never answers. Removing the rule closes the connections that it holds up. */
  | { fault: 'silent' }
  /** Stores the records and closes the connection. */
  | { fault: 'drop' };

export type BrokerRule = BrokerFault & {
  /** A rule strikes a whole produce request when any of its records matches. */
  when?: (record: CapturedRecord) => boolean;
  /** How many produce requests it strikes; by default, all until it is removed. */
  times?: number;
};

/** The scripted rules. The first live one that matches wins. */
export class Faults {
  private readonly timesLeft = new Map<BrokerRule, number>();

  add(rule: BrokerRule): void {
    const times = rule.times ?? Infinity;
    if (times > 0) this.timesLeft.set(rule, times);
  }

  remove(rule: BrokerRule): void {
    this.timesLeft.delete(rule);
  }

  clear(): void {
    this.timesLeft.clear();
  }

  strike(records: readonly CapturedRecord[]): BrokerRule | undefined {
    for (const [rule, times] of this.timesLeft) {
      if (rule.when && !records.some((record) => rule.when?.(record))) continue;
      if (times > 1) this.timesLeft.set(rule, times - 1);
      else this.timesLeft.delete(rule);
      return rule;
    }
    return undefined;
  }
}
