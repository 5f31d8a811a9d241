import { AN_ORDER, aStoredOrder, expectFailure, useBff } from '../../support/bff';

const bff = useBff();

it('ORDERS-1: lists the orders with four fields, and says completed for fulfilled', async () => {
  const withStatus = (...statuses: string[]) => statuses.map((status, id) => aStoredOrder({ id, status }));
  const stored = withStatus('fulfilled', 'pending', 'cancelled').map((order) => ({ ...order, note: 'x' }));
  bff.orderApi.answerNext('GET /orders', stored);
  await bff.get('/orders').expect(200, withStatus('completed', 'pending', 'cancelled'));
});

it("ORDERS-1: a status that is not in the Order API's contract is 502", async () => {
  bff.orderApi.answerNext('GET /orders', [aStoredOrder({ status: 'completed' })]);
  expectFailure(await bff.get('/orders'), 502, 'invalid-answer');
});

it('ORDERS-2: gives the one order asked for', async () => {
  bff.orderApi.addOrder(AN_ORDER);
  const { id } = bff.orderApi.addOrder({ ...AN_ORDER, status: 'fulfilled' });
  await bff.get(`/orders?orderId=${id}`).expect(200, [aStoredOrder({ id, status: 'completed' })]);
});

it.each(['404', '0'])('ORDERS-2: gives an empty array for order %s, which does not exist', async (id) => {
  bff.orderApi.addOrder(AN_ORDER);
  await bff.get(`/orders?orderId=${id}`).expect(200, []);
});

it('EXACT-2: another order than the one asked for is 502', async () => {
  bff.orderApi.answerNext('GET /orders/{id}', aStoredOrder({ id: 6 }));
  expectFailure(await bff.get('/orders?orderId=5'), 502, 'wrong-order');
});
