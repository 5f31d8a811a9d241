import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import request from 'supertest';
import { OrderApiSimulator } from '../../../src/sandbox/order-api/simulator';
import { eventually } from '../../support/eventually';
import { type KafkaSecurity, RealKafka } from '../../support/real-kafka';
import { type ServiceProcess, startServiceProcess } from '../../support/service-process';
import { run } from './run';

/** EVENT-6 */
const RECOVERY_MS = 15_000;

let kafka: RealKafka;
let security: KafkaSecurity;
let orderApi: OrderApiSimulator;
let service: ServiceProcess;
let lastId = 1000;

beforeAll(async () => {
  orderApi = await OrderApiSimulator.start({ apiKey: 'key-of-the-order-api' });
  kafka = await RealKafka.start({ secure: true });
  security = kafka.security!;
});
afterEach(() => service?.stop());
afterAll(() => Promise.all([kafka?.stop(), orderApi?.close()]));

async function serve(settings: Record<string, string> = {}) {
  service = await startServiceProcess({
    ORDER_API_URL: orderApi.url,
    ORDER_API_KEY: orderApi.apiKey,
    ORDER_API_TIMEOUT_MS: '10000',
    KAFKA_BOOTSTRAP_SERVERS: kafka.address,
    KAFKA_TOPIC: kafka.topic,
    // A cold JVM on a busy machine is slow over its first handshakes.
    KAFKA_PUBLISH_TIMEOUT_MS: '20000',
    ...settings,
  });
}

/** Each search finds a product of its own, so that its record can be told from all others. */
async function search(): Promise<{ status: number; event: string }> {
  const event = { id: ++lastId, name: 'Crème "brûlée" 🍮', inventory: 7 };
  orderApi.answerNext('GET /products', [{ ...event, type: 'food', createdOn: '2024-05-06' }]);
  const { status } = await request(service.url)
    .get('/findAvailableProducts?from-date=2024-01-01&to-date=2024-12-31')
    .set('pageSize', '5');
  return { status, event: JSON.stringify(event) };
}

async function successfulSearch(): Promise<string> {
  const { status, event } = await search();
  expect(status).toBe(200);
  return event;
}

/** The topic as another client reads it. */
async function published(): Promise<{ payload: string; headers?: string[] }[]> {
  const output = await run('kcat', [
    '-b',
    kafka.address,
    '-C',
    '-t',
    kafka.topic,
    '-e',
    '-J',
    '-X',
    'fetch.wait.max.ms=10',
  ]);
  return output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

async function expectPublishedOnce(events: string[]) {
  const payloads = (await published()).map(({ payload }) => payload);
  expect(payloads.filter((payload) => events.includes(payload)).sort()).toEqual([...events].sort());
}

it('publishes exactly the JSON of the product, with no headers (EVENT-2, EVENT-3)', async () => {
  await serve();
  const event = await successfulSearch();

  const records = (await published()).filter(({ payload }) => payload === event);
  expect(records).toHaveLength(1);
  expect(records[0]).not.toHaveProperty('headers');
  // The reader does show headers where there are some.
  await run('kcat', ['-b', kafka.address, '-P', '-t', kafka.topic, '-H', 'a=b'], 'control');
  expect((await published()).at(-1)).toMatchObject({ payload: 'control', headers: ['a', 'b'] });
});

it('publishes one record for each of many searches at once (EVENT-1)', async () => {
  await serve();
  await expectPublishedOnce(await Promise.all(Array.from({ length: 50 }, successfulSearch)));
});

it('answers 503 for a topic that does not exist', async () => {
  await serve({ KAFKA_TOPIC: 'missing' });
  expect((await search()).status).toBe(503);
});

describe('over TLS', () => {
  const tls = () => ({
    KAFKA_BOOTSTRAP_SERVERS: security.tlsAddress,
    KAFKA_TLS: 'true',
    KAFKA_CA_FILE: security.caFile,
  });
  const sasl = (mechanism: string) => ({
    ...tls(),
    KAFKA_BOOTSTRAP_SERVERS: security.saslAddress,
    KAFKA_SASL_MECHANISM: mechanism,
    KAFKA_SASL_USERNAME: security.username,
  });

  async function expectRefusal(password: string, cause: RegExp) {
    const { status, event } = await search();
    expect(status).toBe(503);
    expect((await published()).map(({ payload }) => payload)).not.toContain(event);
    await eventually(() => expect(service.log()).toMatch(cause));
    await service.stop();
    for (const secret of [password, orderApi.apiKey]) expect(service.log()).not.toContain(secret);
  }

  it('publishes to a broker with a private CA', async () => {
    await serve(tls());
    await expectPublishedOnce([await successfulSearch()]);
  });

  it.each(process.env.FULL ? ['plain', 'scram-sha-256'] : ['plain'])(
    'signs in with %s',
    async (mechanism) => {
      await serve({ ...sasl(mechanism), KAFKA_SASL_PASSWORD: security.password });
      await expectPublishedOnce([await successfulSearch()]);
      expect(service.log()).not.toContain(security.password);
    },
  );

  it('signs in with scram-sha-512 and a password from a file', async () => {
    const file = join(dirname(security.caFile), 'password');
    await writeFile(file, `${security.password}\n`);
    await serve({ ...sasl('scram-sha-512'), KAFKA_SASL_PASSWORD_FILE: file });
    await expectPublishedOnce([await successfulSearch()]);
  });

  it.each(process.env.FULL ? ['plain', 'scram-sha-512'] : ['scram-sha-512'])(
    'answers 503 to a wrong %s password, and logs the cause but no secret',
    async (mechanism) => {
      await serve({ ...sasl(mechanism), KAFKA_SASL_PASSWORD: 'not-the-right-one' });
      await expectRefusal('not-the-right-one', /authentication failed/i);
    },
  );

  it('answers 503 when the CA is unknown, and logs the cause but no secret', async () => {
    await serve({
      ...sasl('plain'),
      KAFKA_SASL_PASSWORD: security.password,
      KAFKA_CA_FILE: security.otherCaFile,
    });
    await expectRefusal(security.password, /certificate/i);
  });
});

describe('through an outage (EVENT-5, EVENT-6)', () => {
  it.each([
    { outage: 'frozen', begin: () => kafka.freeze(), end: () => kafka.thaw() },
    { outage: 'killed', begin: () => kafka.kill(), end: () => kafka.restart() },
  ])('answers searches 503 while Kafka is $outage, and 200 soon after its return', async ({ begin, end }) => {
    await serve({ KAFKA_PUBLISH_TIMEOUT_MS: '2000' });
    const before = await eventually(successfulSearch);

    await begin();
    try {
      expect([(await search()).status, (await search()).status]).toEqual([503, 503]);
      await request(service.url).get('/orders').expect(200);
    } finally {
      await end();
    }

    await expectPublishedOnce([before, await eventually(successfulSearch, RECOVERY_MS)]);
  });
});
