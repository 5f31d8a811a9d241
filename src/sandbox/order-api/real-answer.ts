// What the Order API does with a call that keeps to the contract, when no fault gets in the way.
import { errorAnswer, jsonAnswer } from './answers';
import { lastSegment } from './contract';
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
  const id = lastSegment(call.path);
  const order = store.orders.get(Number(id));
  return order ? jsonAnswer(200, order) : errorAnswer(404, `No order has id ${id}.`);
}

export function keyOf(call: Call): string {
  return (call.headers['idempotency-key'] ?? '').toLowerCase();
}

/** `create` gives the new id, or its reason for refusing. A refusal does not use the key up. */
function oncePerKey(call: Call, store: Store, fields: object, create: () => number | string): Answer {
  const fingerprint = JSON.stringify(fields);
  const earlier = store.keys.get(keyOf(call));
  if (earlier && earlier.fingerprint !== fingerprint) {
    const message = 'header Idempotency-Key was already used with another body';
    call.violations.push(message);
    return errorAnswer(422, message);
  }
  if (earlier?.inProgress)
    return errorAnswer(409, 'A call with this Idempotency-Key is still being worked on.');
  if (earlier) return jsonAnswer(201, { id: earlier.id });

  const outcome = create();
  if (typeof outcome === 'string') return errorAnswer(422, outcome);
  store.keys.set(keyOf(call), { fingerprint, id: outcome, inProgress: false });
  call.storedId = outcome;
  return jsonAnswer(201, { id: outcome });
}

function createProduct(call: Call, store: Store): Answer {
  const { name, type, inventory } = call.body as NewProduct;
  const fields = { name, type, inventory };
  return oncePerKey(call, store, fields, () => store.addProduct(fields).id);
}

function createOrder(call: Call, store: Store): Answer {
  const { productid, count } = call.body as NewOrder;
  const fields = { productid, count };
  return oncePerKey(call, store, fields, () => {
    if (!store.products.has(productid)) return `No product has id ${productid}.`;
    if (count < 1) return `An order needs a count of at least 1, not ${count}.`;
    if (!Number.isSafeInteger(count)) return 'The count is too large to be held exactly.';
    return store.addOrder(fields).id;
  });
}

export const REAL_ANSWER: Record<Route, (call: Call, store: Store) => Answer> = {
  'GET /products': listProducts,
  'POST /products': createProduct,
  'GET /orders': (_call, store) => jsonAnswer(200, [...store.orders.values()]),
  'GET /orders/{id}': getOrder,
  'POST /orders': createOrder,
};
