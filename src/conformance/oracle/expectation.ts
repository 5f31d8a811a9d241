// What a valid request must be answered with, worked out from what its dependencies were seen to do.
import type { Call } from '../../sandbox/order-api/simulator';
import type { Cause } from '../defects';
import { type Fields, fieldsOf, pick } from '../json';
import { ORDER_FIELDS, PRODUCT_FIELDS } from '../spec/additions';
import { breach } from '../spec/schema';
import { type Exchange, isCreation } from '../stage/exchange';
import { SEARCH } from '../stage/request';
import type { Context } from './context';
import { isDrop, isSoldOut, type Outcome, outcome, outcomesForCaller, outcomesOf } from './outcome';

export interface Expectation {
  statuses: number[];
  because: string;
  /** The defect that another status shows. */
  cause: Cause;
  /** The body of a success, and the defect that another body shows. */
  result?: { body: unknown; cause: Cause };
  /** The product that a search publishes. */
  publishes?: Fields;
  /** The call that decides the answer, and what came of it. */
  call?: Call;
  outcome: Outcome;
}

type Verdict = Omit<Expectation, 'call' | 'outcome'>;

function ofSearch({ reading: { input } }: Exchange, seen: Outcome, context: Context): Verdict | undefined {
  if (!Array.isArray(seen.body)) return undefined;
  const products = seen.body.map(fieldsOf);
  const pageSize = Number(input.pageSize);
  const schema = context.specs.orderApi.get('GET /products')?.responses.get(200) ?? {};
  const isOutside = ({ type, createdOn }: Fields): boolean =>
    (input.type !== undefined && type !== input.type) ||
    String(createdOn) < String(input['from-date']) ||
    String(createdOn) > String(input['to-date']);

  if (seen.kind === 'broken') {
    if (breach(schema, seen.body.slice(0, pageSize))) return undefined;
    return { statuses: [502], because: `the Order API ${seen.text}`, cause: 'items-past-page-unchecked' };
  }
  const stranger = products.findIndex(isOutside);
  if (stranger >= 0) {
    const cause = stranger < pageSize ? 'filter-breach-not-502' : 'items-past-page-unchecked';
    return { statuses: [502], because: `product ${stranger + 1} lies outside the search's filters`, cause };
  }
  const inStock = products.filter((product) => !isSoldOut(product));
  const body = inStock.slice(0, pageSize).map((product) => pick(product, PRODUCT_FIELDS));
  return {
    statuses: [200],
    because: `the Order API ${seen.text} with ${products.length} matching products`,
    cause: context.usesDefaults ? 'defaults-unusable' : 'search-fails',
    result: { body, cause: 'search-result-wrong' },
    publishes: body[0],
  };
}

function ofOrders({ reading: { input } }: Exchange, seen: Outcome, call: Call): Verdict | undefined {
  const because = `the Order API ${seen.text}`;
  if (call.route === 'GET /orders/{id}' && call.answer?.status === 404 && seen.kind === 'refusal') {
    const cause = 'order-lookup-wrong';
    return { statuses: [200], because, cause, result: { body: [], cause } };
  }
  if (seen.kind !== 'success') return undefined;
  const body = [seen.body]
    .flat()
    .map((order) => pick(order, ORDER_FIELDS))
    .filter(({ id }) => input.orderId === undefined || id === input.orderId)
    .map((order) => (order.status === 'fulfilled' ? { ...order, status: 'completed' } : order));
  const cause = input.orderId === undefined ? 'orders-result-wrong' : 'order-lookup-wrong';
  return {
    statuses: [200],
    because,
    cause: body.length > 0 ? 'orders-fail' : cause,
    result: { body, cause },
  };
}

function verdictOn(exchange: Exchange, seen: Outcome, call: Call | undefined, context: Context): Verdict {
  const because = `the Order API ${seen.text}`;
  if (isCreation(exchange)) {
    const result = { body: pick(seen.body, ['id']), cause: 'created-id-wrong' } as const;
    return {
      statuses: seen.creation,
      because,
      cause: seen.cause,
      ...(seen.kind === 'success' && { result }),
    };
  }
  const special =
    exchange.request.operation === SEARCH
      ? ofSearch(exchange, seen, context)
      : call && ofOrders(exchange, seen, call);
  const cause = seen.kind === 'timeout' ? 'read-timeout-not-429' : seen.cause;
  return special ?? { statuses: seen.read, because, cause };
}

/**
 * The first call that was not dropped decides, since only a dropped or refused one may be sent again. Where the
 * service may take it in several ways, it is held to the one that its status shows.
 */
export function expectationOf(exchange: Exchange, context: Context): Expectation {
  const calls = exchange.calls.filter(({ receivedAtMs }) => receivedAtMs <= (exchange.endedAtMs ?? Infinity));
  const call = calls.find((one) => !isDrop(outcomesOf(one, exchange, context)[0])) ?? calls.at(-1);
  const [first, ...others] = call
    ? outcomesForCaller(call, exchange, context)
    : [outcome('refused', 'refused the connection')];
  const expect = (seen: Outcome): Expectation => ({
    ...verdictOn(exchange, seen, call, context),
    call,
    outcome: seen,
  });
  const stated = expect(first);
  const allowed = [stated, ...others.map(expect)];
  const chosen = allowed.find(({ statuses }) => statuses.includes(exchange.answer?.status ?? 0)) ?? stated;

  const statuses = new Set(allowed.flatMap((one) => one.statuses));
  if (call !== calls[0]) {
    // After a drop, a monitor's first retry may overtake its 202.
    if (isCreation(exchange)) statuses.add(202);
    // "If no try is answered and any may have arrived, that counts as a dropped connection."
    if (first.kind === 'timeout') statuses.add(503);
  }
  const { cause, isPinned } = first;
  const pinned = isPinned && { cause, result: chosen.result && { ...chosen.result, cause } };
  return { ...chosen, ...pinned, statuses: [...statuses] };
}
