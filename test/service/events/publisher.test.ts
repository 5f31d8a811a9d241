import { Producer } from '../../../src/service/events/producer';
import { Publisher } from '../../../src/service/events/publisher';

const event = (id: number) => ({ id, name: 'Kettle', inventory: 7 });
const config: any = { KAFKA_BOOTSTRAP_SERVERS: ['127.0.0.1:9'], KAFKA_PUBLISH_TIMEOUT_MS: 2000 };
const metrics: any = { publication: () => {} };
const dependencies: any = { kafka: { record: () => {} } };
let batches: object[][];

// No timer ever fires, so nothing here can be waiting for one.
beforeEach(() => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick', 'performance'] });
  batches = [];
  jest.spyOn(Producer.prototype, 'connect').mockResolvedValue();
  jest.spyOn(Producer.prototype, 'send').mockImplementation(async (events) => void batches.push(events));
});
afterEach(() => jest.useRealTimers().restoreAllMocks());

it('a lone event does not wait for a batch to fill', async () => {
  const publisher = new Publisher(config, new Producer(config), dependencies, metrics);
  await publisher.publish(event(1));
  await publisher.publish(event(2));
  expect(batches).toEqual([[event(1)], [event(2)]]);
});

it('events that arrive together share one request, in order', async () => {
  const publisher = new Publisher(config, new Producer(config), dependencies, metrics);
  const events = [1, 2, 3].map(event);
  await Promise.all(events.map((one) => publisher.publish(one)));
  expect(batches).toEqual([events]);
});
