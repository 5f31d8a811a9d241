import { stringify } from 'node:querystring';
import { Inject, Injectable } from '@nestjs/common';
import type { ValidateFunction } from 'ajv';
import { Failure } from '../errors/failure';
import type { Caller } from '../platform/auth/caller';
import { CONFIG, type Config } from '../platform/config/config';
import { Dependencies } from '../platform/observability/dependency-state';
import { Metrics } from '../platform/observability/metrics';
import { traceHeaders, type Trace } from '../platform/observability/trace';
import { ANSWERS, type Product, type StoredOrder } from './contract';
import { creationResult, isNotFound, readResult, type Attempt } from './outcome-mapping';
import type { Reply } from './reply';
import { Transport, type CreationLimits } from './transport';

export interface ProductFilter {
  type?: string | undefined;
  'from-date': string;
  'to-date': string;
  pageSize: number;
}

/** Everything that makes one attempt the same as another (CREATE-2). */
export interface CreationRequest {
  path: string;
  body: string;
  idempotencyKey: string;
}

/** The Order API's operations. A read returns checked data or throws a Failure. */
@Injectable()
export class OrderApi {
  /** What a refusal's reason must not show. Keys that were in use earlier stay in it. */
  private readonly secrets: Set<string>;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly transport: Transport,
    private readonly dependencies: Dependencies,
    private readonly metrics: Metrics,
  ) {
    const { ORDER_API_URL: url } = config;
    // A bare host name may be an ordinary word, such as "orders", that a reason needs.
    const hosts = [url.host, url.hostname, ...config.KAFKA_BOOTSTRAP_SERVERS];
    this.secrets = new Set(hosts.filter((host) => /[.:-]|^localhost$/.test(host)));
  }

  /** SEARCH-1 */
  async findProducts(filter: ProductFilter, caller: Caller): Promise<Product[]> {
    const dates = { 'from-date': filter['from-date'], 'to-date': filter['to-date'] };
    const path = `/products?${stringify(filter.type ? { type: filter.type, ...dates } : dates)}`;
    const reply = await this.get('GET /products', path, caller, { pageSize: String(filter.pageSize) });
    return orThrow(reply, ANSWERS.products);
  }

  async listOrders(caller: Caller): Promise<StoredOrder[]> {
    return orThrow(await this.get('GET /orders', '/orders', caller), ANSWERS.orders);
  }

  /** ORDERS-2: when one thing is asked for, a 404 is an answer. */
  async findOrder(id: number, caller: Caller): Promise<StoredOrder | undefined> {
    const reply = await this.get('GET /orders/{id}', `/orders/${id}`, caller);
    return isNotFound(reply) ? undefined : orThrow(reply, ANSWERS.order);
  }

  /** CREATE-1 */
  async create(request: CreationRequest, trace: Trace, limits: CreationLimits): Promise<Attempt> {
    const headers = { 'Idempotency-Key': request.idempotencyKey, ...traceHeaders(trace) };
    this.secrets.add(this.config.ORDER_API_KEY).add(encodeURIComponent(this.config.ORDER_API_KEY));
    const call = this.transport.post(request.path, request.body, headers, limits);
    return creationResult(await this.observe(`POST ${request.path}`, call), [...this.secrets]);
  }

  /** `operation` names the call in the metrics, so it holds no id. */
  private get(operation: string, path: string, caller: Caller, headers = {}): Promise<Reply> {
    const call = this.transport.get(path, { ...traceHeaders(caller), ...headers }, caller.holdBytes);
    return this.observe(operation, call);
  }

  private async observe(operation: string, call: Promise<Reply>): Promise<Reply> {
    const startedAtMs = performance.now();
    const reply = await call;
    const answered = reply.kind === 'answered';
    this.dependencies.orderApi.record(answered ? reply.status < 500 : reply.kind === 'no-room');
    const labels = { operation, outcome: answered ? reply.status : reply.kind };
    this.metrics.instruments?.orderApiSeconds.observe(labels, (performance.now() - startedAtMs) / 1000);
    return reply;
  }
}

function orThrow<T>(reply: Reply, schema: ValidateFunction<T>): T {
  const result = readResult(reply, schema);
  if (result instanceof Failure) throw result;
  return result;
}
