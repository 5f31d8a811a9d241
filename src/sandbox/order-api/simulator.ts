import { EventEmitter } from 'node:events';
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { Listener } from '../listener';
import { readBody } from '../read-body';
import { Script } from '../script';
import { errorAnswer, scriptedAnswer } from './answers';
import { type Operation, operationsOf } from './contract';
import { playOut } from './faults';
import { Journal } from './journal';
import type { Manners } from './manners';
import { nowMs, readCall } from './read-call';
import { realAnswer } from './real-answer';
import { Store } from './store';
import type { Answer, Call, NewOrder, NewProduct, Order, Product, Route, Rule } from './types';
import { violationsOf } from './violations';

export type * from './types';

export interface SimulatorOptions {
  apiKey: string;
  seed?: number;
  host?: string;
  port?: number;
  pathPrefix?: string;
  tls?: { key: string | Buffer; cert: string | Buffer };
  /** How many calls the journal keeps; 10,000 by default. */
  maxCalls?: number;
  manners?: Manners;
  /** An OpenAPI file to take the routes from, in place of spec/order-api.yaml. */
  contractFile?: string;
}

/** An Order API with real state. Its controls are these methods: nothing on its port can reach them. */
export class OrderApiSimulator extends EventEmitter<{ call: [Call]; settled: [Call] }> {
  readonly apiKey: string;
  readonly routes: Route[];
  /** Assign to it to change them, from the next call on. */
  manners: Manners;
  private readonly operations: Operation[];
  private readonly seed: number;
  private readonly pathPrefix: string;
  private readonly server: Server;
  private readonly listener: Listener;
  private readonly journal: Journal;
  private readonly rules = new Script<Rule>();
  private readonly responses = new WeakMap<Call, ServerResponse>();
  private store: Store;
  private lastSeq = 0;

  private constructor(private readonly options: SimulatorOptions) {
    super();
    this.setMaxListeners(0);
    this.apiKey = options.apiKey;
    this.manners = { ...options.manners };
    this.operations = operationsOf(options.contractFile);
    this.routes = this.operations.map(({ route }) => route);
    this.seed = options.seed ?? 1;
    this.pathPrefix = `/${options.pathPrefix ?? ''}`.replace(/^\/+/, '/').replace(/\/$/, '');
    this.store = new Store(this.seed);
    this.journal = new Journal(options.maxCalls ?? 10_000);
    const onRequest: RequestListener = (request, response) =>
      readBody(request, response, (body) => {
        this.receive(
          readCall(++this.lastSeq, request, body, { routes: this.routes, pathPrefix: this.pathPrefix }),
          response,
        );
      });
    this.server = options.tls ? createTlsServer(options.tls, onRequest) : createServer(onRequest);
    // An idle connection ends only when asked to, so that no run meets a stale one by chance.
    this.server.keepAliveTimeout = 0;
    this.listener = new Listener(this.server, options.host ?? '127.0.0.1', options.port ?? 0);
  }

  static async start(options: SimulatorOptions): Promise<OrderApiSimulator> {
    const simulator = new OrderApiSimulator(options);
    await simulator.listener.open();
    return simulator;
  }

  get url(): string {
    return `${this.options.tls ? 'https' : 'http'}://${this.listener.address}${this.pathPrefix}`;
  }

  products(): Product[] {
    return [...this.store.products.values()];
  }

  orders(): Order[] {
    return [...this.store.orders.values()];
  }

  addProduct(fields: NewProduct & Partial<Product>): Product {
    return this.store.addProduct(fields);
  }

  addOrder(fields: NewOrder & Partial<Order>): Order {
    return this.store.addOrder(fields);
  }

  calls(route?: Route): Call[] {
    return this.journal.calls().filter((call) => route === undefined || call.route === route);
  }

  script(rule: Rule): { remove: () => void } {
    const unknown = [rule.on ?? []].flat().find((route) => !this.routes.includes(route));
    if (unknown) throw new Error(`The contract has no ${unknown}. Its routes are ${this.routes.join(', ')}.`);
    return this.rules.add(rule);
  }

  answerNext(route: Route, body: unknown, status = route.startsWith('POST') ? 201 : 200): void {
    this.script({ on: route, times: 1, fault: 'answer', status, body });
  }

  /** Refuses connections, and ends the open ones. */
  goAway(): Promise<void> {
    return this.listener.leave();
  }

  comeBack(): Promise<void> {
    return this.listener.open();
  }

  /** Drops the connection of a call that is still open. */
  drop(call: Call): void {
    this.responses.get(call)?.destroy();
  }

  closeIdleConnections(): void {
    this.server.closeIdleConnections();
  }

  /** Back to the seeded catalogue and the first manners, with no orders, keys, rules or calls. */
  reset(): void {
    this.manners = { ...this.options.manners };
    this.rules.clear();
    this.journal.clear();
    this.store = new Store(this.seed);
  }

  close(): Promise<void> {
    return this.listener.close();
  }

  private receive(call: Call, response: ServerResponse): void {
    const { store, manners } = this;
    const operation = this.operations.find(({ route }) => route === call.route);
    const violations = violationsOf(call, operation, this.apiKey);
    call.violations = violations.map(({ message }) => message);
    const fault = this.rules.take(
      ({ on = this.routes, when }) =>
        (typeof on === 'string' ? on === call.route : on.some((route) => route === call.route)) &&
        (when?.(call) ?? true),
    );
    if (fault) call.fault = fault.fault;

    this.journal.add(call);
    this.responses.set(call, response);
    response.once('close', () => {
      this.responses.delete(call);
      call.settledAtMs = nowMs();
      this.journal.weigh(call);
      this.emit('settled', call);
    });
    const work = (): Answer => {
      const standIn = fault?.standIn?.(call);
      if (standIn) return scriptedAnswer(standIn);
      return operation && violations.length === 0
        ? realAnswer(operation, call, store, manners)
        : errorAnswer(violations[0]?.status ?? 404, call.violations.join('; '));
    };
    playOut(fault ?? { fault: 'none' }, { call, response, store, manners, work, spelling: fault?.spelling });
    this.emit('call', call);
  }
}
