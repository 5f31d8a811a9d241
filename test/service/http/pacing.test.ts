import { once } from 'node:events';
import { connect } from 'node:net';
import { AN_ORDER, type Bff, withBff } from '../../support/bff';
import { eventually } from '../../support/eventually';

const get = (path: string, more = '') => `GET ${path} HTTP/1.1\r\nHost: x\r\n${more}\r\n`;
const LAST = get('/nothing', 'Connection: close\r\n');
const BODY = JSON.stringify(AN_ORDER);
const ORDER = `POST /orders HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: ${BODY.length}\r\n\r\n${BODY}`;

const answered = (bff: Bff) => bff.log.filter(({ status }) => status);
const count = (text: string, status: number) => text.split(`HTTP/1.1 ${status} `).length - 1;

// Pipelined requests arrive in one read, as a flood's do in one turn.
it.each([
  ['/orders', 503],
  ['/nothing', 404],
  ['/health', 200],
])('a flood of GET %s leaves turns for other work, and each gets its %i', (path, status) =>
  withBff({ MAX_IN_FLIGHT: '1', LOG_LEVEL: 'debug' }, async (bff) => {
    bff.orderApi.script({ on: 'GET /orders', times: 1, fault: 'hang' });
    bff.get('/orders').end(() => {});
    await once(bff.orderApi, 'call');

    let [before, mostInATurn] = [0, 0];
    let watch = setImmediate(function look() {
      const now = answered(bff).length;
      [before, mostInATurn] = [now, Math.max(mostInATurn, now - before)];
      watch = setImmediate(look);
    });
    const answers = await bff.raw(get(path).repeat(1499) + get(path, 'Connection: close\r\n'));
    clearImmediate(watch);

    expect(count(answers, status)).toBe(1500);
    // The turn in which they arrive has its own share, and hands out the next one's.
    expect(mostInATurn).toBeLessThanOrEqual(2 * 256);
  }),
);

it('SAFE-6: a probe does not queue behind a flood', () =>
  withBff({ LOG_LEVEL: 'debug' }, async (bff) => {
    await bff.raw(get('/nothing').repeat(1500) + get('/health') + LAST);
    const place = answered(bff).findIndex(({ route }) => route === 'GET /health');
    expect(place).toBeGreaterThanOrEqual(0);
    expect(place).toBeLessThan(1000);
  }));

it('SAFE-4: creations that wait for their turn hold their places, and each is made once', () =>
  withBff({ MAX_IN_FLIGHT: '200' }, async (bff) => {
    bff.orderApi.script({ on: 'POST /orders', fault: 'delay', delayMs: 2000 });
    const answers = await bff.raw(ORDER.repeat(250) + LAST);
    expect([count(answers, 201), count(answers, 503)]).toEqual([200, 50]);
    expect(bff.orderApi.calls()).toHaveLength(200);
  }));

it('DURABLE-6: a creation whose caller left before its turn is not begun, and does not hold up the stop', () =>
  withBff({ ORDER_API_TIMEOUT_MS: '120000' }, async (bff) => {
    const socket = connect(Number(new URL(bff.url).port), '127.0.0.1').on('error', () => {});
    socket.resume().end(get('/nothing').repeat(1500) + ORDER);
    await eventually(() => expect(socket.closed).toBe(true));
    await bff.get('/nothing').expect(404);

    await bff.close();
    expect(bff.orderApi.calls()).toEqual([]);
  }));
