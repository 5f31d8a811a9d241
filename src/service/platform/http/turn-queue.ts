import type { Server } from 'node:net';

/** While connections wait to be accepted, a turn takes this part of its usual share. */
const SHARE_WHILE_ACCEPTING = 1 / 32;
/** One connection can pipeline requests without end. Past this they go unpaced, and Node's back-pressure applies. */
const MAX_WAITING = 16_384;

/**
 * Lets so many steps run in each turn of the event loop, and the rest in the turns after, oldest first. It never idles.
 *
 * Without it, a flood stretches a turn to seconds: Node keeps reading while over 1,023 sockets are ready, and callers
 * that are refused at once are ready again at once. Work already begun then misses its deadlines. Node also accepts
 * only one connection a turn, so turns are made shorter still while new ones arrive.
 */
export class TurnQueue {
  private readonly waiting: (() => void)[] = [];
  private left: number;
  private accepting = false;
  private scheduled = false;

  constructor(
    server: Pick<Server, 'on'>,
    private readonly perTurn: number,
  ) {
    this.left = perTurn;
    server.on('connection', () => (this.accepting = true));
  }

  run(step: () => void): void {
    this.schedule();
    if (this.left-- > 0 || this.waiting.length >= MAX_WAITING) step();
    // Through a promise, so that the step keeps its own async context, which tracing agents follow.
    else void new Promise<void>((resolve) => this.waiting.push(resolve)).then(step);
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => this.nextTurn());
  }

  private nextTurn(): void {
    const share = this.accepting ? Math.ceil(this.perTurn * SHARE_WHILE_ACCEPTING) : this.perTurn;
    const released = this.waiting.splice(0, share);
    this.left = share - released.length;
    this.accepting = this.scheduled = false;
    if (this.left < this.perTurn) this.schedule();
    for (const release of released) release();
  }
}
