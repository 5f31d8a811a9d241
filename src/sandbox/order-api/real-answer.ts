// What the Order API does with a call that keeps to the contract, when no fault gets in the way.
import { errorAnswer, jsonAnswer } from './answers';
import type { Operation } from './contract';
import type { Manners } from './manners';
import type { Store } from './store';
import type { Answer, Call, NewOrder, NewProduct, Route } from './types';

/** Like the public implementations, it ignores `pageSize`: the BFF has to cut the list (SEARCH-2). */
function listProducts(call: Call, store: Store): Answer {
  const { type, 'from-date': from, 'to-date': to } = call.query as Record<string, string | undefined>;
  const matching = [...store.products.values()].filter(
    (product) =>
      (type === undefined || product.type === type) &&
      (from === undefined || product.createdOn >= from) &&
      (to === undefined || product.createdOn <= to),
  );
  return jsonAnswer(200, matching);
}

function getOrder(call: Call, store: Store): Answer {
  const id = call.params.id;
  const order = store.orders.get(Number(id));
  return order ? jsonAnswer(200, order) : errorAnswer(404, `No order has id ${id}.`);
}

export function keyOf(call: Call): string {
  return (call.headers['idempotency-key'] ?? '').toLowerCase();
}

/** `create` gives the new id, or its reason for refusing. A refusal does not use the key up. */
function oncePerKey(
  call: Call,
  store: Store,
  manners: Manners,
  fields: object,
  create: () => number | string,
): Answer {
  const created = (id: number): Answer => jsonAnswer(manners.answers200ForCreation ? 200 : 201, { id });
  const fingerprint = JSON.stringify(fields);
  const earlier = store.keys.get(keyOf(call));
  if (earlier && !manners.ignoresKeys && !(manners.unlockedKeys && earlier.inProgress)) {
    if (earlier.fingerprint !== fingerprint) {
      const message = 'header Idempotency-Key was already used with another body';
      call.violations.push(message);
      return errorAnswer(422, message);
    }
    if (!earlier.inProgress || manners.replaysAtOnce) return created(earlier.id);
    return errorAnswer(409, 'A call with this Idempotency-Key is still being worked on.');
  }

  const outcome = create();
  if (typeof outcome === 'string') return errorAnswer(422, outcome);
  store.keys.set(keyOf(call), { fingerprint, id: outcome, inProgress: false });
  call.storedId = outcome;
  return created(outcome);
}

function createProduct(call: Call, store: Store, manners: Manners): Answer {
  const { name, type, inventory } = call.body as NewProduct;
  const fields = { name, type, inventory };
  return oncePerKey(call, store, manners, fields, () => store.addProduct(fields).id);
}

/** By default stock is left alone: the contract has no product with less than 1, and long runs must not run out. */
function createOrder(call: Call, store: Store, manners: Manners): Answer {
  const { productid, count } = call.body as NewOrder;
  const fields = { productid, count };
  const product = store.products.get(productid);
  const takeStock = (): void => {
    if (!product || count < 1 || !Number.isSafeInteger(count)) return;
    product.inventory = Math.max(product.inventory - count, manners.sellsOut ? -Infinity : 1);
  };
  if (manners.takesStockBeforeKey) takeStock();
  return oncePerKey(call, store, manners, fields, () => {
    if (!product) return `No product has id ${productid}.`;
    if (count < 1) return `An order needs a count of at least 1, not ${count}.`;
    if (!Number.isSafeInteger(count)) return 'The count is too large to be held exactly.';
    if (manners.sellsOut && !manners.takesStockBeforeKey) takeStock();
    return store.addOrder(fields).id;
  });
}

const MODELLED: Partial<Record<Route, (call: Call, store: Store, manners: Manners) => Answer>> = {
  'GET /products': listProducts,
  'POST /products': createProduct,
  'GET /orders': (_call, store) => jsonAnswer(200, [...store.orders.values()]),
  'GET /orders/{id}': getOrder,
  'POST /orders': createOrder,
};

export function realAnswer(
  { route, example }: Operation,
  call: Call,
  store: Store,
  manners: Manners,
): Answer {
  return (
    MODELLED[route]?.(call, store, manners) ??
    example ??
    errorAnswer(
      501,
      `${route} has no answer here. Script one, or give its success an example in the contract.`,
    )
  );
}
