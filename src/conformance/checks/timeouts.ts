// No limit of a library's, or of one step, may stand in for the time that the settings allow.
import type { WrittenCheck } from '../check';
import { ORDERS, SEARCH } from '../stage/request';
import { justWithin } from '../stage/settings';
import { allOf, together } from './together';

export const TIMEOUT_CHECKS: WrittenCheck[] = [
  {
    id: 'launch/long-timeouts',
    title: 'Timeouts of over 5 seconds are waited out, for a read, a creation and a record',
    covers: ['LAUNCH-1', 'ERROR-4', 'EVENT-5'],
    launch: 'patient',
    exclusive: 'all',
    searches: true,
    async run(probe) {
      const { orderApiMs, publishMs, slackMs } = probe.stage.limits;
      probe.dependencies.kafkaDoes([
        { fault: 'ack-late', delayMs: justWithin(publishMs, slackMs), times: 1 },
      ]);
      await allOf<unknown>([
        probe.send({ to: SEARCH }),
        together(probe, 2, (data, index) => {
          probe.given({ orderApi: [{ fault: 'delay', delayMs: justWithin(orderApiMs, slackMs) }] }, data);
          return probe.send({ to: index === 0 ? ORDERS : 'POST /orders' }, { data });
        }),
      ]);
    },
  },
  {
    id: 'events/slow-to-connect-then-silent',
    title: 'The time spent connecting to the broker counts towards the time allowed for the record',
    covers: ['EVENT-5'],
    exclusive: 'kafka',
    async run(probe) {
      const { dependencies, stage } = probe;
      // A failure makes most services connect afresh.
      dependencies.kafkaDoes([{ fault: 'drop' }]);
      await probe.send({ to: SEARCH }, { data: probe.data.next() });
      await dependencies.kafkaGoes('frozen');
      dependencies.kafkaDoes([{ fault: 'silent' }]);
      const thawed = probe.pause(1.6 * stage.limits.slackMs).then(() => stage.kafka.thaw());
      await allOf<unknown>([probe.send({ to: SEARCH }), thawed]);
    },
  },
];
