import { Kafka, logLevel, Partitioners } from 'kafkajs';
import '../../../src/service/events/kafkajs-mends';
import { ERROR, FakeCluster } from '../../support/fake-cluster';

it('SAFE-5: kafkajs arms its timer only while a request is pending', () => {
  const RequestQueue = jest.requireActual('kafkajs/src/network/requestQueue');
  const queue = new RequestQueue({ logger: {} });
  queue.checkPendingRequests();
  expect(queue.throttleCheckTimeoutId).toBeNull();
  queue.pending.push({});
  queue.scheduleCheckPendingRequests();
  expect(queue.throttleCheckTimeoutId).not.toBeNull();
  clearTimeout(queue.throttleCheckTimeoutId);
});

it("a host application's own producer still throws when it is refused", async () => {
  const cluster = await FakeCluster.start({ brokers: 1, partitions: 1 });
  cluster.refusals.set(0, ERROR.tooFewReplicas);
  const kafka = new Kafka({ brokers: cluster.addresses, logLevel: logLevel.NOTHING, retry: { retries: 0 } });
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  try {
    await producer.connect();
    const sending = producer.send({ topic: cluster.topic, messages: [{ value: '{"id":1}' }] });
    await expect(sending).rejects.toThrow(/fewer in-sync replicas/);
  } finally {
    await producer.disconnect();
    await cluster.close();
  }
});
