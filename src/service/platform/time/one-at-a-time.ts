import { setImmediate as endOfTurn, setTimeout as sleep } from 'node:timers/promises';

/** For work that blocks the event loop: lets one piece run, and then leaves as much time to everything else. */
export class OneAtATime {
  private next: Promise<void> = Promise.resolve();

  /** Resolves when it is the caller's turn, which lasts until it next waits for I/O or a timer. */
  turn(): Promise<void> {
    const mine = this.next;
    this.next = mine.then(async () => {
      const startedAtMs = performance.now();
      await endOfTurn();
      await sleep(performance.now() - startedAtMs);
    });
    return mine;
  }
}
