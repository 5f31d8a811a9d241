import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { ALL_TIME, aProduct, type Bff, expectFailure, withBff } from '../../support/bff';
import { eventually } from '../../support/eventually';

// Larger than the sockets' buffers, so that an unread answer cannot leave.
const LISTING = JSON.stringify([aProduct(), aProduct({ id: 8, name: 'x'.repeat(14_000_000) })]);

function listLarge(bff: Bff) {
  bff.orderApi.script({ on: 'GET /products', times: 1, fault: 'answer', status: 200, rawBody: LISTING });
  const url = `${bff.url}/findAvailableProducts?${new URLSearchParams(ALL_TIME)}`;
  return once(get(url, { agent: false, headers: { pageSize: 2 } }), 'response').then(
    ([response]): IncomingMessage => response.on('error', () => {}),
  );
}

it('SAFE-8: a request keeps its place until its answer has left, at shutdown too', () =>
  withBff({ MAX_IN_FLIGHT: '1' }, async (bff) => {
    const unread = await listLarge(bff);
    expectFailure(await bff.search(), 503, 'overloaded');

    const closing = bff.close();
    await eventually(async () => expect((await bff.get('/ready')).body.status).toBe('stopping'));
    expect(Buffer.concat(await unread.toArray())).toHaveLength(LISTING.length);
    await closing;
  }));

it('SAFE-8: past the bound large reads get 503, small ones go on, and the room comes back', () =>
  withBff({}, async (bff) => {
    const unread: IncomingMessage[] = [];
    for (let sent = 0; sent < 5; sent++) unread.push(await listLarge(bff));
    expect(unread.map(({ statusCode }) => statusCode)).toEqual([200, 200, 200, 200, 503]);
    expect(unread[4].headers).toMatchObject({ 'error-code': 'no-room-for-answer', 'retry-after': '1' });
    await bff.search().expect(200);

    for (const response of unread) response.destroy();
    await eventually(async () => expect((await listLarge(bff)).destroy().statusCode).toBe(200));
  }));
