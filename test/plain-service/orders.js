const { readInteger } = require('./input');
const { readList, readOne } = require('./order-api');
const { isInteger } = require('./shapes');

/** Our word for each of the Order API's. */
const STATUSES = new Map([
  ['pending', 'pending'],
  ['fulfilled', 'completed'],
  ['cancelled', 'cancelled'],
]);
const ORDER = { id: isInteger, productid: isInteger, count: isInteger, status: (word) => STATUSES.has(word) };

async function findOrders(id) {
  if (id === undefined) return readList('/orders', ORDER);
  const order = await readOne(`/orders/${id}`, ORDER);
  return order ? [order] : [];
}

async function listOrders(query) {
  const id = query.has('orderId') ? readInteger('orderId', query.get('orderId')) : undefined;
  const orders = await findOrders(id);
  return { status: 200, body: orders.map((order) => ({ ...order, status: STATUSES.get(order.status) })) };
}

module.exports = { listOrders };
