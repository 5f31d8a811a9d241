// `product-bff/client`: for browsers and Node. docs/client.md shows its use.
import { Call, type ClientOptions } from './call';
import { create, type CreationResult } from './creation';
import { BffError, lacking, type Problem } from './reply';
import type { Schemas } from './schemas';

export { BffError, type ClientOptions, type CreationResult, type Problem };
export type Product = Schemas['Product'];
export type NewProduct = Schemas['NewProduct'];
export type ProductQuery = Schemas['ProductQuery'] & { /** The default is 10. */ pageSize?: number };
export type Order = Schemas['Order'];
export type NewOrder = Schemas['NewOrder'];
export type OrderQuery = Schemas['OrderQuery'];

export interface ReadOptions {
  signal?: AbortSignal;
}

export interface CreateOptions extends ReadOptions {
  /** The Idempotency-Key. Without one, the client makes one. */
  key?: string;
}

/** A read throws a `BffError`, or its signal's reason. A creation throws only before anything is sent. */
export interface Client {
  findProducts: (query: ProductQuery, options?: ReadOptions) => Promise<Product[]>;
  listOrders: (query?: OrderQuery, options?: ReadOptions) => Promise<Order[]>;
  createProduct: (product: NewProduct, options?: CreateOptions) => Promise<CreationResult>;
  createOrder: (order: NewOrder, options?: CreateOptions) => Promise<CreationResult>;
}

function readBaseUrl(given: string | URL): string {
  const page = (globalThis as { location?: { href: string } }).location?.href;
  try {
    const { href, origin, pathname } = new URL(given, page);
    if (/^https?:/.test(href) && href === origin + pathname) return href.replace(/\/+$/, '');
  } catch {
    // Reported below.
  }
  throw new TypeError('baseUrl: expected an http or https URL with no user, query or fragment.');
}

/** In a browser, `baseUrl` may be a path such as `/api`. */
export function createClient(baseUrl: string | URL, options: ClientOptions = {}): Client {
  const base = readBaseUrl(baseUrl);
  for (const name of ['giveUpAfterMs', 'tryTimeoutMs', 'pauseMs'] as const) {
    const value: unknown = options[name] ?? 1;
    if (typeof value !== 'number' || !(value > 0))
      throw new TypeError(`${name}: expected a number above 0, found ${String(value)}.`);
  }

  async function read<T>(path: string, query: object, given: ReadOptions, headers = {}): Promise<T[]> {
    const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
    const target = [path, new URLSearchParams(pairs).toString()].filter(Boolean).join('?');
    const reply = await new Call(base, options, given.signal).send(target, { headers });
    if (reply.status === 200 && Array.isArray(reply.body)) return reply.body as T[];
    given.signal?.throwIfAborted();
    throw new BffError(lacking(reply, 'a JSON list'));
  }

  const creating =
    (path: string) =>
    async (fields: object, given: CreateOptions = {}): Promise<CreationResult> => {
      const { key, signal, ...others } = given;
      // A key that is bare or misnamed would be ignored, and a resend would double the creation.
      if (typeof given !== 'object' || Object.keys(others).length > 0)
        throw new TypeError(`options: expected { key, signal }, found ${JSON.stringify(given)}.`);
      return create(new Call(base, options, signal), path, fields, key);
    };

  return {
    findProducts: ({ pageSize = 10, ...query }, given = {}) =>
      read('/findAvailableProducts', query, given, { pageSize: String(pageSize) }),
    listOrders: (query = {}, given = {}) => read('/orders', query, given),
    createProduct: creating('/products'),
    createOrder: creating('/orders'),
  };
}
