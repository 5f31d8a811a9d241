import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from 'undici';
import type { Cluster } from './cluster';
import type { Exchange, Recorder } from './history';
import { pick } from './plan';

/** Shorter than a freeze, so that some callers hang up on a request that is worked on later. */
const PATIENCE_MS = 5000;
const RESEND_FOR_MS = 60_000;
const DAY_MS = 86_400_000;
const HABITS = ['keyless', 'keyless', 'keyless', 'keyed', 'twice-at-once', 'again-later'] as const;

/** Callers, as a load balancer would spread them over the replicas that are up. */
export class Clients {
  readonly monitors = new Set<number>();
  /** How many requests to create an order have had an answer, of any status. */
  answered = 0;
  /** Marks with a request under way. A call to the Order API for any other mark comes from its monitor. */
  private readonly waiting = new Map<number, number>();
  private readonly deferredMarks = new Set<number>();
  private readonly unended = new Set<number>();
  private readonly agent = new Agent();
  private requests = 0;

  constructor(
    private readonly seed: number,
    private readonly cluster: Cluster,
    private readonly recorder: Recorder,
  ) {}

  isLeftToMonitor(mark: number): boolean {
    return this.deferredMarks.has(mark) && !this.waiting.get(mark);
  }

  async create(mark: number): Promise<void> {
    const habit = pick(this.seed, `habit ${mark}`, HABITS);
    // Without a key, sending again would be a second order.
    if (habit === 'keyless') return void (await this.order(mark, false));
    await Promise.all([this.insist(mark), habit === 'twice-at-once' && this.insist(mark)]);
    if (habit !== 'again-later') return;
    await sleep(pick(this.seed, `later ${mark}`, [0, 300, 1000, 4000]));
    await this.insist(mark);
  }

  async search(number: number): Promise<void> {
    // The simulator's own products are dated before 2025.
    const createdOn = new Date(Date.UTC(2030, 0, 1) + number * DAY_MS).toISOString().slice(0, 10);
    const product = { name: `Search ${number}`, type: 'book' as const, inventory: 1, createdOn };
    const { id: productId } = this.cluster.orderApi.simulator.addProduct(product);
    const path = `/findAvailableProducts?from-date=${createdOn}&to-date=${createdOn}`;
    const { exchange } = await this.send(path, { pageSize: '1' });
    this.recorder.add({ type: 'search', productId, ...exchange });
  }

  /** Says whether there is nothing more to wait for: the monitor has ended, or does not exist. */
  async poll(monitor: number): Promise<boolean> {
    const { exchange, body } = await this.send(`/monitor/${monitor}`, {});
    const view = exchange.status === 200 ? body : undefined;
    this.recorder.add({ type: 'poll', monitor, view, ...exchange });
    const over = exchange.status === 404 || view?.response !== undefined;
    if (over) this.unended.delete(monitor);
    return over;
  }

  unendedMonitors(): number[] {
    return [...this.unended];
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  /** What a key is for: the caller sends again until it has an answer, or has twice been told that it cannot. */
  private async insist(mark: number): Promise<void> {
    const untilMs = performance.now() + RESEND_FOR_MS;
    for (let unknowns = 0; unknowns < 2 && performance.now() < untilMs; await sleep(700)) {
      const { status, outcome } = await this.order(mark, true);
      if (status === 201 || status === 202) return;
      if (this.cluster.setup.ignoresKeys && outcome === 'unknown') unknowns++;
    }
  }

  private async order(mark: number, keyed: boolean): Promise<Exchange> {
    const headers = { 'content-type': 'application/json', ...(keyed && { 'idempotency-key': `k${mark}` }) };
    const order = JSON.stringify({ productid: 1, count: mark });
    this.waiting.set(mark, (this.waiting.get(mark) ?? 0) + 1);
    const { exchange, body, link } = await this.send('/orders', headers, order);
    this.waiting.set(mark, this.waiting.get(mark)! - 1);

    if (exchange.status !== 'no-answer') this.answered++;
    const monitor = exchange.status === 202 ? Number(/monitor\/(\d+)/.exec(link ?? '')?.[1]) : undefined;
    if (monitor) {
      this.deferredMarks.add(mark);
      this.monitors.add(monitor);
      this.unended.add(monitor);
    }
    this.recorder.add({ type: 'creation', mark, keyed, id: body?.id, monitor, ...exchange });
    return exchange;
  }

  private async send(path: string, headers: Record<string, string>, body?: string) {
    const up = () => this.cluster.replicas.filter(({ url }) => url);
    const untilMs = performance.now() + RESEND_FOR_MS;
    while (up().length === 0) {
      if (performance.now() > untilMs) throw new Error('No replica has been up for a minute.');
      await sleep(100);
    }
    const { index: replica, url: origin } = pick(this.seed, `request ${this.requests++}`, up());
    const startMs = this.recorder.nowMs();
    const ended = (status: Exchange['status'], code?: string, outcome?: string): Exchange => ({
      replica,
      startMs,
      endMs: this.recorder.nowMs(),
      status,
      code,
      outcome,
    });

    let answer, text;
    try {
      const [method, signal] = [body ? 'POST' : 'GET', AbortSignal.timeout(PATIENCE_MS)];
      answer = await this.agent.request({ origin, path, method, headers, body, signal });
      text = await answer.body.text();
    } catch {
      return { exchange: ended('no-answer') };
    }
    const {
      'error-code': code,
      'creation-outcome': outcome,
      link,
    } = answer.headers as Record<string, string | undefined>;
    return {
      exchange: ended(answer.statusCode, code, outcome),
      body: text ? JSON.parse(text) : undefined,
      link,
    };
  }
}
