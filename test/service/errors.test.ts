import { ConflictException, ForbiddenException, NotFoundException } from '@nestjs/common';
import { OrdersService } from '../../src/service/orders/orders.service';
import { expectFailure, useBff } from '../support/bff';

const bff = useBff();
const failWith = (error: unknown) => jest.spyOn(OrdersService.prototype, 'list').mockRejectedValueOnce(error);
afterEach(() => jest.restoreAllMocks());

it.each([
  [new NotFoundException('No such thing.'), 404, 'not-found'],
  [new ForbiddenException(), 403, 'forbidden'],
  [new ConflictException({ reason: 1 }), 409, 'conflict'],
])("Nest's %s keeps its status, in our body", async (exception, status, code) => {
  failWith(exception);
  const answer = await bff.get('/orders');
  expectFailure(answer, status, code);
  expect(answer.body.message).toBe(exception.message);
});

it('ERROR-3: anything else is a 500 whose cause is in the log alone', async () => {
  failWith(Object.assign(new Error('a secret'), { statusCode: 404 }));
  const answer = await bff.get('/orders');
  expectFailure(answer, 500, 'internal-error');
  expect(answer.text).not.toContain('a secret');
  expect(bff.log).toContainEqual(
    expect.objectContaining({
      requestId: answer.headers['x-request-id'],
      cause: expect.stringContaining('a secret'),
    }),
  );
});

it('TRUTH-1: an error before any call says that nothing was created, and a read says nothing', async () => {
  await bff.order({}).expect(400).expect('Creation-Outcome', 'none');
  await bff
    .post('/products')
    .type('json')
    .send('{}'.padEnd(65_537))
    .expect(413)
    .expect('Creation-Outcome', 'none');
  expect((await bff.get('/orders?orderId=x').expect(400)).headers).not.toHaveProperty('creation-outcome');
});
