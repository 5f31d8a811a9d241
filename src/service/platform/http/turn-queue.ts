import type { Server } from 'node:net';
import { Saturation } from '../time/saturation';

/** While there is CPU to spare, a turn takes this part of what waits, so that a burst holds up no answer. */
const SHARE = 1 / 3;
const LEAST_PER_TURN = 2;
/** While connections wait to be accepted, a turn takes at most this part of its limit. */
const SHARE_WHILE_ACCEPTING = 1 / 32;
/** One connection can pipeline requests without end. Past this they go unpaced, and Node's back-pressure applies. */
const MAX_WAITING = 16_384;

/**
 * Runs a limited number of steps at the end of each turn of the event loop, oldest first. It never idles.
 *
 * Without it, a flood stretches a turn to seconds: Node keeps reading while over 1,023 sockets are ready, and callers
 * that are refused at once are ready again at once. Work already begun then misses its deadlines. Node also accepts
 * only one connection a turn, so turns are made shorter still while new ones arrive.
 */
export class TurnQueue {
  private readonly waiting: (() => void)[] = [];
  private accepting = false;

  constructor(
    server: Pick<Server, 'on'>,
    private readonly perTurn: number,
    private readonly saturation: Pick<Saturation, 'isReached'> = new Saturation(),
  ) {
    server.on('connection', () => (this.accepting = true));
  }

  run(step: () => void): void {
    if (this.waiting.length >= MAX_WAITING) return step();
    if (this.waiting.length === 0) setImmediate(() => this.endTurn());
    // Through a promise, so that the step keeps its own async context, which tracing agents follow.
    void new Promise<void>((resolve) => this.waiting.push(resolve)).then(step);
  }

  private endTurn(): void {
    const limit = this.accepting ? Math.ceil(this.perTurn * SHARE_WHILE_ACCEPTING) : this.perTurn;
    const paced = Math.max(LEAST_PER_TURN, Math.ceil(this.waiting.length * SHARE));
    const share = this.saturation.isReached() ? limit : Math.min(limit, paced);
    this.accepting = false;
    for (const release of this.waiting.splice(0, share)) release();
    if (this.waiting.length > 0) setImmediate(() => this.endTurn());
  }
}
