import { EventEmitter } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { type Call, type Fault, type Manners, OrderApiSimulator } from '../../src/sandbox';
import { Listener } from '../../src/sandbox/listener';
import { type Nginx, startNginx } from '../support/nginx';
import { LEASE_MS } from './coverage';
import type { Event, FaultKind, Recorder, Setup } from './history';
import { pick } from './plan';

const NGINX_TIMEOUT_MS = 3000;
/** A call that hangs is lost after this long, so that a run need not wait out the service's patience. */
const HANG_MS = NGINX_TIMEOUT_MS + 500;
/** By then the caller has had its 202. */
const DEFERRED_AFTER_MS = 1500;
/** How many of a creation's first calls are slow between faults too, so that monitors are always at work. */
const SLOW_CALLS = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2];

/** In each kind of trouble, some calls are stored all the same: those are the ones that could be doubled. */
function troublesFor({ rude, ignoresKeys }: Setup): Partial<Record<FaultKind, Fault[]>> {
  // With no lock on keys, work that outlasts a gateway or a dead replica's lease is doubled by any retry.
  const delays = rude && !ignoresKeys ? [2000] : [2000, LEASE_MS + 1000];
  return {
    'order-api-hangs': [
      { fault: 'hang' },
      { fault: 'store-then-hang' },
      ...delays.map((delayMs) => ({ fault: 'delay', delayMs }) as const),
    ],
    'order-api-drops': [{ fault: 'drop' }, { fault: 'store-then-drop' }, { fault: 'drop-mid-body' }],
    'order-api-fails': [
      { fault: 'answer', status: 500 },
      { fault: 'answer', status: 404, html: true },
      { fault: 'answer', status: 429, headers: { 'retry-after': '1' } },
      // Not 500, which a rude Order API sends as 400: nobody could tell that from a refusal.
      { fault: 'store-then-answer', status: 503 },
    ],
  };
}

function mannersFor({ rude, nginx, ignoresKeys }: Setup): Manners {
  const always = { unlockedKeys: true, takesStockBeforeKey: true, sellsOut: true };
  const statuses = { answers200ForCreation: true, answers400ForCrash: true };
  // nginx calls in HTTP/1.0, which has no 100 Continue.
  return { ignoresKeys, ...(rude && { ...always, ...statuses, sendsContinue: !nginx }) };
}

/** The simulator, with a port for each replica so that the history can say who made a call. */
export class TroubledOrderApi extends EventEmitter<{ hanging: [Event<'attempt'>] }> {
  trouble: FaultKind | undefined;
  simulator!: OrderApiSimulator;
  private readonly troubles: Partial<Record<FaultKind, Fault[]>>;
  private readonly doors: Listener[] = [];
  private readonly gateways: Nginx[] = [];
  private readonly callsByMark = new Map<number, number>();
  private readonly decided = new WeakMap<Call, Fault | undefined>();

  constructor(
    private readonly setup: Setup,
    private readonly recorder: Recorder,
  ) {
    super();
    this.troubles = troublesFor(setup);
  }

  async start(): Promise<void> {
    const options = { seed: this.setup.seed, manners: mannersFor(this.setup), maxCalls: 100 };
    this.simulator = await OrderApiSimulator.start({ apiKey: 'chaos-key', ...options });
    for (const fault of Object.values(this.troubles).flat()) {
      const when = (call: Call) => {
        if (!this.decided.has(call)) this.decided.set(call, this.decide(call));
        return this.decided.get(call) === fault;
      };
      this.simulator.script({ on: ['POST /orders', 'GET /products'], when, ...fault });
    }
    this.simulator.on('call', (call) => call.route === 'POST /orders' && this.record(call));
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
    const upstream = `http://${door.address}`;
    if (!this.setup.nginx) return upstream;
    this.gateways.push(await startNginx({ upstream, timeoutMs: NGINX_TIMEOUT_MS }));
    return this.gateways.at(-1)!.url;
  }

  async close(): Promise<void> {
    await Promise.all([...this.gateways, ...this.doors, this.simulator].map((one) => one.close()));
  }

  private decide(call: Call): Fault | undefined {
    const { seed } = this.setup;
    const faults = this.trouble && this.troubles[this.trouble];
    if (call.method === 'GET') return faults && pick(seed, `read ${call.query['to-date']}`, faults);

    const { count: mark } = call.body as { count: number };
    const calls = (this.callsByMark.get(mark) ?? 0) + 1;
    this.callsByMark.set(mark, calls);
    if (!faults && calls > pick(seed, `slow calls ${mark}`, SLOW_CALLS)) return undefined;
    return pick(seed, `call ${mark} ${calls}`, faults ?? this.troubles['order-api-hangs']!);
  }

  private record(call: Call): void {
    const [{ count: mark }, atMs] = [call.body as { count: number }, this.recorder.nowMs()];
    const attempt = {
      type: 'attempt' as const,
      mark,
      key: call.headers['idempotency-key'],
      replica: this.doors.findIndex(({ address }) => address === call.headers.host),
      atMs,
      met: this.trouble,
      status: call.answer?.status,
    };
    this.recorder.add(attempt);
    if (call.storedId !== undefined) this.recorder.add({ type: 'order', id: call.storedId, mark, atMs });
    if (!call.fault?.endsWith('hang')) return;
    setTimeout(() => call.settledAtMs ?? this.emit('hanging', attempt), DEFERRED_AFTER_MS).unref();
    setTimeout(() => this.simulator.drop(call), HANG_MS).unref();
  }
}
