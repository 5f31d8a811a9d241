import { EventEmitter } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { Listener } from '../../src/sandbox/listener';
import { type Call, type Fault, OrderApiSimulator } from '../../src/sandbox/order-api/simulator';
import type { Event, FaultKind, Recorder } from './history';
import { pick } from './plan';

/** In each kind of trouble, some calls are stored all the same: those are the ones that could be doubled. */
const TROUBLE: Partial<Record<FaultKind, Fault[]>> = {
  'order-api-hangs': [{ fault: 'hang' }, { fault: 'store-then-hang' }, { fault: 'delay', delayMs: 2500 }],
  'order-api-drops': [{ fault: 'drop' }, { fault: 'store-then-drop' }, { fault: 'drop-mid-body' }],
  'order-api-fails': [
    { fault: 'answer', status: 503 },
    { fault: 'answer', status: 429, headers: { 'retry-after': '1' } },
    { fault: 'store-then-answer', status: 500 },
  ],
};
const SLOW = TROUBLE['order-api-hangs']!;
/** How many of a creation's first calls are slow between faults too, so that monitors are always at work. */
const SLOW_CALLS = [0, 0, 0, 0, 0, 0, 0, 0, 2, 3];

/** The simulator, with a port for each replica so that the history can say who made a call. */
export class TroubledOrderApi extends EventEmitter<{ hanging: [Event<'attempt'>] }> {
  trouble: FaultKind | undefined;
  simulator!: OrderApiSimulator;
  private readonly doors: Listener[] = [];
  private readonly callsByMark = new Map<number, number>();
  private readonly decided = new WeakMap<Call, Fault | undefined>();

  constructor(
    private readonly seed: number,
    private readonly recorder: Recorder,
  ) {
    super();
  }

  async start(): Promise<void> {
    this.simulator = await OrderApiSimulator.start({ apiKey: 'chaos-key', seed: this.seed, maxCalls: 100 });
    for (const fault of Object.values(TROUBLE).flat()) {
      const when = (call: Call) => {
        if (!this.decided.has(call)) this.decided.set(call, this.decide(call));
        return this.decided.get(call) === fault;
      };
      this.simulator.script({ on: ['POST /orders', 'GET /products'], when, ...fault });
    }
  }

  /** Gives the URL for the next replica. */
  async openDoor(): Promise<string> {
    const port = Number(new URL(this.simulator.url).port);
    const relay = createServer({ noDelay: true }, (socket) => {
      const onward = connect({ port, host: '127.0.0.1', noDelay: true });
      pipeline(socket, onward, socket, () => [socket, onward].forEach((end) => end.destroy()));
    });
    const door = new Listener(relay, '127.0.0.1', 0);
    await door.open();
    this.doors.push(door);
    return `http://${door.address}`;
  }

  async close(): Promise<void> {
    await Promise.all([...this.doors, this.simulator].map((listener) => listener.close()));
  }

  private decide(call: Call): Fault | undefined {
    const faults = this.trouble && TROUBLE[this.trouble];
    if (call.method === 'GET') return faults && pick(this.seed, `read ${call.query['to-date']}`, faults);

    const { count: mark } = call.body as { count: number };
    const calls = (this.callsByMark.get(mark) ?? 0) + 1;
    this.callsByMark.set(mark, calls);
    const slow = calls <= pick(this.seed, `slow calls ${mark}`, SLOW_CALLS);
    const fault = faults || slow ? pick(this.seed, `call ${mark} ${calls}`, faults ?? SLOW) : undefined;

    const attempt = {
      type: 'attempt' as const,
      mark,
      key: call.headers['idempotency-key'],
      replica: this.doors.findIndex(({ address }) => address === call.headers.host),
      atMs: this.recorder.nowMs(),
      met: this.trouble,
    };
    this.recorder.add(attempt);
    if (fault?.fault.endsWith('hang')) this.emit('hanging', attempt);
    return fault;
  }
}
