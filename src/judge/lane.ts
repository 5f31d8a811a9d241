import { Semaphore } from '../conformance/stage/semaphore';

/** Lets one in at a time, but waits no longer than `patienceMs` for it: a run that hangs must not stop the rest. */
export class Lane {
  private readonly turn = new Semaphore(1);

  constructor(private readonly patienceMs: number) {}

  /** `work` may call `leave` before it ends. */
  async through<T>(work: (leave: () => void) => Promise<T>): Promise<T> {
    const leave = await this.turn.enter();
    const timer = setTimeout(leave, this.patienceMs);
    try {
      return await work(leave);
    } finally {
      clearTimeout(timer);
      leave();
    }
  }
}
