import { stringify } from 'node:querystring';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { ValidateFunction } from 'ajv';
import { CONFIG, type Config } from '../config/config';
import { Failure } from '../errors/failure';
import { DependencyState } from '../observability/dependency-state';
import { Metrics } from '../observability/metrics';
import { traceHeaders, type Trace } from '../observability/trace';
import { Call, type Outcome } from './call';
import { ANSWERS, type Product, type StoredOrder } from './contract';
import { inStep } from './in-step';
import { creationResult, readResult, type Attempt } from './outcome-mapping';
import { Transport } from './transport';

export interface ProductFilter {
  type: string | undefined;
  fromDate: string;
  toDate: string;
  pageSize: number;
}

/** Everything that makes one attempt the same as another (CREATE-2). */
export interface CreationRequest {
  path: '/products' | '/orders';
  body: string;
  idempotencyKey: string;
}

/** The Order API's operations. A read returns checked data or throws a Failure. */
@Injectable()
export class OrderApi implements OnApplicationShutdown {
  readonly state: DependencyState;
  private readonly transport: Transport;
  private readonly pathPrefix: string;
  private readonly secrets: string[];

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly metrics: Metrics,
  ) {
    const { ORDER_API_URL: url, ORDER_API_KEY: key } = config;
    this.transport = new Transport(config);
    this.pathPrefix = url.pathname.replace(/\/+$/, '');
    // A bare host name may be an ordinary word, such as "orders", that a reason needs.
    const hosts = [url.host, url.hostname, ...config.KAFKA_BOOTSTRAP_SERVERS];
    this.secrets = [key, encodeURIComponent(key), ...hosts.filter((host) => /[.:-]|^localhost$/.test(host))];
    this.state = new DependencyState([
      `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`,
    ]);
  }

  /** SEARCH-1 */
  async findProducts({ type, fromDate, toDate, pageSize }: ProductFilter, trace: Trace): Promise<Product[]> {
    const query =
      (type ? `${stringify({ type })}&` : '') + stringify({ 'from-date': fromDate, 'to-date': toDate });
    const call = this.prepare(`/products?${query}`, trace, { pageSize: String(pageSize) });
    return orThrow(await this.send('GET /products', call), ANSWERS.products);
  }

  async listOrders(trace: Trace): Promise<StoredOrder[]> {
    return orThrow(await this.send('GET /orders', this.prepare('/orders', trace)), ANSWERS.orders);
  }

  /** ORDERS-2: here alone, a 404 is an answer. */
  async findOrder(id: number, trace: Trace): Promise<StoredOrder | undefined> {
    const outcome = await this.send('GET /orders/{id}', this.prepare(`/orders/${id}`, trace));
    return outcome.kind === 'answered' && outcome.status === 404
      ? undefined
      : orThrow(outcome, ANSWERS.order);
  }

  /** CREATE-1 */
  async create({ path, body, idempotencyKey }: CreationRequest, trace: Trace): Promise<Attempt> {
    const headers = { 'Content-Type': 'application/json', 'Idempotency-Key': idempotencyKey };
    const call = this.prepare(path, trace, headers, body);
    const outcome = await this.send(`POST ${path}`, call);
    return creationResult(outcome, call.triesSent > 1, this.secrets);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.transport.close();
  }

  private prepare(path: string, trace: Trace, ownHeaders: Record<string, string> = {}, body?: string): Call {
    const headers = {
      Accept: 'application/json',
      'Accept-Encoding': 'identity',
      Authenticate: this.config.ORDER_API_KEY,
      ...traceHeaders(trace),
      ...ownHeaders,
    };
    const request = {
      method: body === undefined ? 'GET' : 'POST',
      path: this.pathPrefix + path,
      headers,
      body,
    };
    return new Call(request, performance.now() + this.config.ORDER_API_TIMEOUT_MS);
  }

  private async send(operation: string, call: Call): Promise<Outcome> {
    const startedAtMs = performance.now();
    await inStep();
    const outcome = await this.transport.send(call);
    await inStep();
    const answered = outcome.kind === 'answered';
    this.state.record(answered && outcome.status < 500);
    this.metrics.orderApiCall(
      operation,
      answered ? outcome.status : outcome.kind,
      performance.now() - startedAtMs,
    );
    return outcome;
  }
}

function orThrow<T>(outcome: Outcome, promise: ValidateFunction<T>): T {
  const result = readResult(outcome, promise);
  if (result instanceof Failure) throw result;
  return result;
}
