import { order, search } from '../stage/requests';
import type { Lesson } from './lesson';

/** The answers that are no failure, and so have no code. */
export const SUCCESSES = {
  200: {
    title: 'The read succeeded',
    why: "The Order API's answer kept to its contract and to the filters. A search that finds products also waits until Kafka has acknowledged its event.",
    next: 'Use the body. An empty list is an answer too.',
    file: 'products/product-search.ts',
    cause: (stage) => stage.send(search()),
  },
  201: {
    title: 'The creation is done',
    why: 'The Order API said in time that it stored it, and gave its id. A 202 would mean that nobody knows yet.',
    next: 'Keep the id.',
    file: 'monitors/creations.ts',
    cause: (stage) => stage.send(order()),
  },
  202: {
    title: 'A creation got no answer, so a monitor follows it up',
    why: 'It may have happened. A 201 would be a guess, and a 429 or 503 would invite the caller to order twice. So the service stores a monitor, and retries under the same key until the Order API says which.',
    next: 'Do not order again. Poll the Link until the monitor has a response, and treat that as the answer.',
    file: 'monitors/creations.ts',
    settings: { ORDER_API_TIMEOUT_MS: '1000' },
    async cause(stage) {
      stage.orderApi.script({ on: 'POST /orders', fault: 'store-then-hang', times: 1 });
      const accepted = await stage.send(order());
      const { status } = await stage.follow(accepted);
      if (status !== 201) throw new Error(`Expected the monitor to end with 201, found ${status}.`);
      stage.note('order-api', `orders stored: ${stage.orderApi.orders().length}`, 'note');
      return accepted;
    },
  },
} satisfies Record<number, Lesson & { title: string }>;
