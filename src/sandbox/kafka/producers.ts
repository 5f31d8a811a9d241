import { RecentMap } from './recent-map';
import type { Batch } from './records/batch';

/** An idempotent producer has at most five batches in flight to a partition. */
const BATCHES_REMEMBERED = 5;
const MAX_PRODUCERS = 10_000;

/** Tells an idempotent producer's resend from a new batch. */
export class Producers {
  // A client that outlives one broker must not share its id with a client of the next.
  private lastId = Date.now();
  private readonly recent = new RecentMap<{ sequence: number; count: number; offset: number }[]>(
    MAX_PRODUCERS,
  );

  newId(): number {
    return ++this.lastId;
  }

  /** The offset at which this very batch was stored before, if it was. */
  storedAt(place: string, { identity, messages }: Batch): number | undefined {
    if (!identity) return undefined;
    return this.recent
      .get(`${place}/${identity.producer}`)
      ?.find(({ sequence, count }) => sequence === identity.sequence && count === messages.length)?.offset;
  }

  remember(place: string, { identity, messages }: Batch, offset: number): void {
    if (!identity) return;
    const key = `${place}/${identity.producer}`;
    const batches = [
      ...(this.recent.get(key) ?? []),
      { sequence: identity.sequence, count: messages.length, offset },
    ];
    this.recent.set(key, batches.slice(-BATCHES_REMEMBERED));
  }
}
