import type { BrokerRule } from '../../sandbox/kafka/capture-broker';
import type { Call, Rule } from '../../sandbox/order-api/simulator';
import type { Data } from '../data';
import { nowMs, pause, waitFor } from './clock';
import { answerSpellingOf, type Dialect } from './dialect';
import type { Conditions, Exchange } from './exchange';
import { type Given, keepsWaiting, rulesFor, seededStateOf } from './given';
import type { Stage } from './stage';

type Script = { remove: () => void }[];

/** Time for a service to notice that its idle connections have been closed. */
const SETTLE_MS = 100;
const KAFKA_NOTES = {
  away: 'goes away',
  frozen: 'accepts connections and answers nothing',
  back: 'works again',
};

/** One check's hold on the Order API and the broker. Whatever it does to them, `restore` undoes. */
export class Dependencies {
  readonly conditions: Conditions = {};
  private readonly keptWaiting = new Set<Data>();
  private readonly scripts = new Map<Data, Script>();
  private brokerScript: Script = [];

  constructor(
    private readonly stage: Stage,
    private readonly dialect: Dialect,
    private readonly note: (lane: 'order-api' | 'kafka', text: string) => void,
  ) {}

  /** Says what the Order API does with requests that carry `data`, in place of what was said before. */
  given(given: Given, data: Data): void {
    const { orderApi, traffic } = this.stage;
    const seeded = seededStateOf(given, data);
    // The first rule that matches is the one that is played.
    const matches = (rule: Rule, call: Call): boolean => {
      const owner = traffic.ownerOf(call);
      if (owner?.data !== data) return false;
      this.play(rule, call, owner);
      return true;
    };
    this.forget(data);
    const script = rulesFor(given, seeded, data, this.stage.setup.specs).map((rule) =>
      orderApi.script({ ...this.inDialect(rule), when: (call) => matches(rule, call) }),
    );
    this.scripts.set(data, script);
    if (keepsWaiting(given)) this.keptWaiting.add(data);
  }

  /** Whether the Order API will keep a request with this data waiting. */
  holds(data: Data): boolean {
    return this.keptWaiting.has(data);
  }

  /** For data that no further call will carry. */
  forget(data: Data): void {
    for (const rule of this.scripts.get(data) ?? []) rule.remove();
    this.scripts.delete(data);
    this.keptWaiting.delete(data);
  }

  private inDialect(rule: Rule): Rule {
    const spelling = answerSpellingOf(this.dialect);
    if (!this.dialect.includes('secrets-in-answer')) return { ...rule, spelling };
    const { apiKey, url } = this.stage.orderApi;
    const message = `${apiKey} failed at ${url}/v1\n\tat shop.Orders.place(Orders.java:42)`;
    const isError = 'status' in rule && rule.status >= 400;
    const headers = { 'x-served-by': url, 'x-api-key': apiKey };
    return {
      ...(isError && { body: { status: rule.status, message } }),
      ...rule,
      spelling: { ...spelling, headers },
    };
  }

  private play(rule: Rule, call: Call, exchange: Exchange): void {
    const delayMs = 'durationMs' in rule ? rule.durationMs : 'delayMs' in rule && rule.delayMs;
    if (delayMs) (exchange.delaysMs ??= new Map()).set(call, delayMs);
    const staysOpen = 'staysOpen' in rule && rule.staysOpen === true;
    if (rule.fault.endsWith('hang') && call.method !== 'GET' && !staysOpen)
      void this.dropWhenDeferred(call, exchange);
  }

  /**
   * A service may give a call up at the timeout, or wait for it (MONITOR-7). Dropping it a little later, once
   * the 202 is there, leaves both with a call to try again.
   */
  private async dropWhenDeferred(call: Call, exchange: Exchange): Promise<void> {
    const { orderApi, limits } = this.stage;
    const dueMs = call.receivedAtMs + limits.orderApiMs + limits.slackMs / 2;
    const isOpen = (): boolean => call.settledAtMs === undefined;
    await waitFor(() => !isOpen() || (exchange.endedAtMs !== undefined && nowMs() > dueMs));
    if (!isOpen() || exchange.answer?.status !== 202) return;
    this.note('order-api', 'drops the connection of the hanging call');
    orderApi.drop(call);
  }

  /** Makes the exchange's calls meet the rules for its data, and stocks the product that it orders. */
  expect({ data, reading }: Exchange): void {
    if (!this.scripts.has(data)) this.given({}, data);
    const { productid: id } = reading.input;
    if (typeof id !== 'number' || id < 1) return;
    const product = { id, name: data.name, type: 'other', inventory: 101, createdOn: '1900-01-01' } as const;
    this.stage.orderApi.addProduct(product);
  }

  async orderApiGoes(state: 'away' | 'back'): Promise<void> {
    this.conditions.orderApiAway = state === 'away';
    this.note('order-api', state === 'away' ? 'goes away' : 'is back');
    if (state === 'away') {
      await this.stage.orderApi.goAway();
      await pause(SETTLE_MS);
    } else {
      await this.stage.orderApi.comeBack();
      this.stage.orderApiBackAtMs = nowMs();
    }
  }

  /** A fault strikes whole batches and connections, so the check must be the only one that searches. */
  kafkaDoes(rules: BrokerRule[]): void {
    for (const rule of this.brokerScript) rule.remove();
    this.brokerScript = rules.map((rule) => this.stage.kafka.script(rule));
    const inTime = (rule: BrokerRule): boolean =>
      rule.fault === 'ack-late' && rule.delayMs < this.stage.limits.publishMs;
    this.conditions.kafka = rules.length === 0 ? undefined : rules.every(inTime) ? 'slow' : 'failing';
  }

  /** A frozen broker has ended its connections, and accepts new ones without ever answering. */
  async kafkaGoes(state: 'away' | 'frozen' | 'back'): Promise<void> {
    const { kafka } = this.stage;
    this.kafkaDoes([]);
    this.note('kafka', KAFKA_NOTES[state]);
    if (state === 'back') kafka.thaw();
    else await kafka.goAway();
    if (state === 'frozen') kafka.freeze();
    if (state !== 'away') await kafka.comeBack();
    this.conditions.kafka = ({ away: 'away', frozen: 'failing', back: undefined } as const)[state];
  }

  async restore(): Promise<void> {
    for (const data of this.scripts.keys()) this.forget(data);
    if (this.conditions.orderApiAway) await this.orderApiGoes('back');
    if (this.conditions.kafka) await this.kafkaGoes('back');
  }
}
