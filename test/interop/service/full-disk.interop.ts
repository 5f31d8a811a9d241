import { execFileSync } from 'node:child_process';
import { clientOf, expectFailure, monitorOf, withSandbox } from '../../support/bff';
import { BIN } from '../../support/cli';
import { startServiceProcess } from '../../support/service-process';

// A limit on file size fails the same writes as a full disk, and needs no right to mount one.
it('a disk that takes no more stops only what needs it, and no 202 is lost', () =>
  withSandbox(async ({ settings, orderApi }) => {
    const command = ['sh', '-c', 'trap "" XFSZ; exec "$@"', 'sh', process.execPath, BIN, 'serve'];
    const patient = { ORDER_API_TIMEOUT_MS: '20000', KAFKA_PUBLISH_TIMEOUT_MS: '20000' };
    const service = await startServiceProcess({ ...settings, ...patient }, command);
    const limitFiles = (bytes: string) =>
      execFileSync('prlimit', [`--pid=${service.child.pid}`, `--fsize=${bytes}:`]);
    const bff = clientOf(service.url);
    try {
      const busy = orderApi.script({ on: 'POST /orders', fault: 'answer', status: 409 });
      const monitor = monitorOf(await bff.order());

      limitFiles('1');
      expectFailure(await bff.order(), 503, 'outcome-unknown');
      expectFailure(await bff.order().set('Idempotency-Key', 'k'), 503, 'database-down');
      await bff.get(monitor).expect(200);
      expect((await bff.get('/ready').expect(200)).body.database).toBe('full');
      busy.remove();
      await bff.search().expect(200);
      await bff.order().expect(201);

      limitFiles('unlimited');
      await bff.order().set('Idempotency-Key', 'k').expect(201);
      expect((await bff.ending(monitor)).statusCode).toBe(201);
      expect(orderApi.orders()).toHaveLength(3);
    } finally {
      await service.stop();
    }
  }));
