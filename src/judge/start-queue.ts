import pLimit from 'p-limit';

/** Starts one at a time, but waits no longer than `patienceMs` for it: a run that hangs must not stop the rest. */
export class StartQueue {
  private readonly oneAtATime = pLimit(1);

  constructor(private readonly patienceMs: number) {}

  /** `work` may call `leave` before it ends. */
  async through<T>(work: (leave: () => void) => Promise<T>): Promise<T> {
    const leave = await new Promise<() => void>((enter) => {
      void this.oneAtATime(() => new Promise<void>((resolve) => enter(resolve)));
    });
    const timer = setTimeout(leave, this.patienceMs);
    try {
      return await work(leave);
    } finally {
      clearTimeout(timer);
      leave();
    }
  }
}
