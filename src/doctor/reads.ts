import { Failure } from '../service/errors/failure';
import { ANSWERS, type Product } from '../service/order-api/contract';
import { isNotFound, readResult } from '../service/order-api/outcome-mapping';
import { Transport } from '../service/order-api/transport';
import type { Config } from '../service/platform/config/config';
import { note, ok, problem, type Finding } from './finding';
import { failed } from './mends';

const ALL_TIME = { 'from-date': '1970-01-01', 'to-date': '2999-12-31' };
/** The largest id that every Order API can read. */
const UNUSED_ID = 2 ** 31 - 1;

async function search(transport: Transport, query: Record<string, string>): Promise<Product[] | Failure> {
  const path = `/products?${new URLSearchParams({ ...ALL_TIME, ...query }).toString()}`;
  return readResult(await transport.get(path, { pageSize: '100' }), ANSWERS.products);
}

/** SEARCH-3. Each filter is set so that a product that exists must be left out. */
async function checkFilters(transport: Transport, { type, createdOn }: Product): Promise<Finding[]> {
  const dayAt = (days: number): string =>
    new Date(Date.parse(createdOn) + days * 86_400_000).toISOString().slice(0, 10);
  const filters: [string, string, (product: Product, value: string) => boolean][] = [
    ['type', type === 'book' ? 'food' : 'book', (product, value) => product.type === value],
    ['from-date', dayAt(1), (product, value) => product.createdOn >= value],
    ['to-date', dayAt(-1), (product, value) => product.createdOn <= value],
  ];
  const findings: Finding[] = [];
  for (const [name, value, fits] of filters) {
    const call = `GET /products?${name}=${value}`;
    const products = await search(transport, { [name]: value });
    if (products instanceof Failure) findings.push(failed(call, products));
    else if (!products.every((product) => fits(product, value))) {
      const text = `${call} returns other products too, which gives callers 502 filter-violated.`;
      findings.push(problem(text, `Have the Order API filter by ${name}.`));
    }
  }
  return findings.length > 0 ? findings : [ok('It filters products by type and by date.')];
}

async function checkProducts(transport: Transport): Promise<Finding[]> {
  const products = await search(transport, {});
  if (products instanceof Failure) return [failed('GET /products', products)];
  const [first] = products;
  if (!first) return [note('GET /products has no product yet, so its fields and filters are unchecked.')];
  return [ok('GET /products fits the contract.'), ...(await checkFilters(transport, first))];
}

async function checkOrders(transport: Transport): Promise<Finding[]> {
  const orders = readResult(await transport.get('/orders', {}), ANSWERS.orders);
  const listing =
    orders instanceof Failure ? failed('GET /orders', orders) : ok('GET /orders fits the contract.');
  const known = orders instanceof Failure ? undefined : orders[0]?.id;
  for (const id of known === undefined ? [UNUSED_ID] : [known, UNUSED_ID]) {
    const reply = await transport.get(`/orders/${id}`, {});
    if (id === UNUSED_ID && isNotFound(reply)) continue;
    const order = readResult(reply, ANSWERS.order);
    if (order instanceof Failure) return [listing, failed(`GET /orders/${id}`, order)];
    if (order.id !== id) {
      const text = `GET /orders/${id} returns order ${order.id}, which gives callers 502 wrong-order.`;
      return [listing, problem(text, 'Have the Order API return the order asked for, or 404.')];
    }
  }
  return [listing, ok('GET /orders/{id} fits the contract.')];
}

export async function checkReads(config: Config): Promise<Finding[]> {
  const transport = new Transport(config);
  try {
    const reply = await transport.get(`/orders/${UNUSED_ID}`, {});
    // One finding says it all.
    if (reply.kind === 'refused') return [failed('Every call', readResult(reply, ANSWERS.order) as Failure)];
    return [...(await checkProducts(transport)), ...(await checkOrders(transport))];
  } finally {
    transport.close();
  }
}
