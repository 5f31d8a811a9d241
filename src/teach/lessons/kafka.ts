// A search answers 200 only once Kafka has acknowledged its event (EVENT-4).
import { search } from '../stage/requests';
import type { Lesson } from './lesson';

const SEARCH_AGAIN = 'Back off, and search again.';

export const KAFKA = {
  'kafka-down': {
    why: 'The products were found, but a 200 also promises that the event was published, and it would be lost unnoticed. It is not 502, since no wrong answer came, and waiting may well help.',
    next: `${SEARCH_AGAIN} Only searches need Kafka: everything else still works.`,
    file: 'events/kafka-failures.ts',
    async cause(stage) {
      await stage.kafka.goAway();
      stage.note('kafka', 'refuses connections');
      return stage.send(search());
    },
  },
  'publish-rejected': {
    why: 'A 200 would promise an event that Kafka does not have. The caller did nothing wrong, so it is no 4xx, and brokers mostly reject for reasons that pass, such as a change of leader, so it is not 502.',
    next: `${SEARCH_AGAIN} If it lasts, the operator finds Kafka's reason in the log.`,
    file: 'events/kafka-failures.ts',
    cause(stage) {
      stage.kafka.script({ fault: 'reject' });
      return stage.send(search());
    },
  },
  'publish-not-acked': {
    why: 'Sent is not stored: without an acknowledgement, a 200 would be a guess. It is not 429, which is for a slow Order API.',
    next: `${SEARCH_AGAIN} The record may still arrive, so consumers must bear a repeat.`,
    file: 'events/kafka-failures.ts',
    settings: { KAFKA_PUBLISH_TIMEOUT_MS: '2000' },
    cause(stage) {
      stage.kafka.script({ fault: 'silent' });
      stage.note('kafka', 'will not acknowledge');
      return stage.send(search());
    },
  },
  'publish-queue-full': {
    why: 'Kafka is behind, and a longer queue would only fill the memory. It is not 429, since the trouble is not how often this caller calls.',
    next: 'Wait for Retry-After, and search again.',
    file: 'events/publisher.ts',
    async cause(stage) {
      stage.kafka.script({ fault: 'silent' });
      stage.note('kafka', 'will not acknowledge');
      stage.note('order-api', 'now has a book with a name of 6 MiB');
      const book = {
        id: 1,
        name: 'x'.repeat(6 * 2 ** 20),
        type: 'book',
        inventory: 5,
        createdOn: '2024-05-01',
      };
      stage.orderApi.script({ on: 'GET /products', fault: 'answer', status: 200, body: [book] });
      // Three fill the queue and wait. The one that finds it full is the only one answered.
      return Promise.race([1, 2, 3, 4].map(() => stage.send(search())));
    },
  },
} satisfies Record<string, Lesson>;
