import { startSandbox, type Sandbox } from '../../src/sandbox/sandbox';
import { AN_ORDER, clientOf, expectFailure } from '../support/bff';
import { type ServiceProcess, startServiceProcess } from '../support/service-process';

/** Runs `host.ts` with the command given, on both platforms. */
export function describeHosts(command: () => string[]) {
  describe.each(['express', 'fastify'])('in a host app on %s', (platform) => {
    let sandbox: Sandbox;
    let host: ServiceProcess;
    let api: ReturnType<typeof clientOf>;
    const send = (path: string, body: string, type = 'application/json') =>
      api.post(path).set('Content-Type', type).send(body);

    beforeAll(async () => {
      sandbox = await startSandbox();
      const patient = { ORDER_API_TIMEOUT_MS: '20000', KAFKA_PUBLISH_TIMEOUT_MS: '20000' };
      const settings = { ...sandbox.settings, ...patient, PUBLIC_BASE_PATH: 'shop/' };
      host = await startServiceProcess(settings, [...command(), platform]);
      api = clientOf(`${host.url}/api/v2`);
    });
    afterAll(async () => {
      await sandbox.close();
      await host.stop();
    });

    it('searches, creates and lists', async () => {
      expect((await api.search({ unknown: 'x' }, '2').expect(200)).body).toHaveLength(2);
      expect(sandbox.kafka.records(sandbox.topic)).toHaveLength(1);
      const { body } = await api.order({ ...AN_ORDER, unknown: 'x' }).expect(201);
      await api.get(`/orders?orderId=${body.id}`).expect(200, [{ ...body, ...AN_ORDER, status: 'pending' }]);
      await send('/orders?a=1', `\uFEFF${JSON.stringify(AN_ORDER)}`, 'Application/JSON; charset=utf8').expect(
        201,
      );
      expect((await api.get('/ready').expect(200)).body.database).toBe('up');
    });

    it("links to the monitor under the proxy's prefix and the app's", async () => {
      sandbox.orderApi.script({ on: 'POST /orders', times: 1, fault: 'answer', status: 409 });
      const { headers } = await api.order().expect(202, '');
      const [, monitor] = /^<\/shop\/api\/v2(\/monitor\/\d+)>;rel=related;title=monitor$/.exec(headers.link)!;
      expect((await api.ending(monitor)).statusCode).toBe(201);
    });

    it("keeps its own answers, whatever the host's parser, pipe and filter would say", async () => {
      for (const [body, type, found] of [
        ['{"productid":1,"count":"2"}', undefined, 'count: expected an integer'],
        ['{"productid":1,"count":2.0000000000000000001}', undefined, 'cannot be held exactly'],
        ['{"productid":', undefined, 'malformed JSON'],
        ['', undefined, 'found nothing'],
        ['productid=1&count=2', 'application/x-www-form-urlencoded', 'Content-Type'],
        ['<order/>', 'application/xml', 'Content-Type'],
      ]) {
        const answer = await send('/orders', body!, type).expect('Creation-Outcome', 'none');
        expectFailure(answer, 400, 'invalid-request');
        expect(answer.body.message).toContain(found);
      }
      expectFailure(await send('/orders', '{}'.padEnd(65_537)), 413, 'body-too-large');
      expectFailure(await api.search({}, '1e2'), 400, 'invalid-request');
      expectFailure(await api.get('/monitor/5'), 404, 'unknown-monitor');
      sandbox.orderApi.answerNext('GET /orders', {}, 429);
      expectFailure(await api.get('/orders'), 429, 'read-throttled');
    });

    it("leaves the host's answers alone", async () => {
      const { headers } = await api.get('/health').expect(200, { host: 'healthy' });
      expect(Object.keys(headers)).not.toContain('x-request-id');
      for (const status of [401, 403, 409])
        await api.get(`/status/${status}`).expect(status, { hostError: status });
      await api.get('/nothing').expect(404, { hostError: 404 });
      await send('/notes/orders', '{"stars":"5"}'.padEnd(70_000)).expect(201, { stars: 5 });
      await send('/notes/orders', '{"stars":5,"more":1}').expect(422, { hostError: 422 });
      await send('/notes/orders', '{').expect(400, { hostError: 400 });
    });
  });
}
