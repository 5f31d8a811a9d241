// What came before must not decide what comes next.
import type { WrittenCheck } from '../check';
import { judgeLeaks } from '../oracle/judge-leaks';
import type { Probe } from '../probe';
import { nowMs } from '../stage/clock';
import { CONTENT } from '../stage/dialect';
import { describeAnswer } from '../stage/exchange';
import type { OrderApiFault } from '../stage/given';
import { CREATIONS } from '../stage/request';
import { followToEnd, lookAt, watchRetries } from '../steps/follow-monitor';
import { answers, BROKEN, HANG_ONCE, WORK } from './requests';

const DROP: OrderApiFault = { fault: 'drop' };
const TRIED_AGAIN = { '5xx': answers(503), '429': answers(429), 'a-drop': DROP };
const ENDINGS = { refusal: [answers(422)], 'broken-answer': BROKEN, 'odd-status': [answers(410)] };
const FURTHER_FAILURES = [answers(500), answers(504), answers(401), answers(429), DROP];
/** After this, a service that pauses for 3 seconds has time for only one more retry in its first 10. */
const FAILING_FOR_MS = 5000;

/** A creation times out, its retries meet as many of the failures as there is time for, and then the ending. */
export async function retrySequence(
  probe: Probe,
  to: string,
  failures: OrderApiFault[],
  ending: OrderApiFault[],
): Promise<void> {
  const once = [{ fault: 'hang' } as const, ...failures].map((fault) => ({ ...fault, times: 1 }));
  probe.given({ orderApi: [...once, ...ending] });
  const creation = await probe.send({ to });
  const isLate = (): boolean => creation.calls.length > 1 && nowMs() > creation.sentAtMs + FAILING_FOR_MS;
  for (let attempts = 1; attempts <= once.length && !isLate(); attempts += 1) {
    await watchRetries(probe, creation, () => creation.calls.length >= attempts || isLate());
    await lookAt(probe, creation);
    if (creation.monitor?.finalView) return;
  }
  if (isLate()) probe.given({ orderApi: ending });
  await followToEnd(probe, creation);
}

const RETRY_CHECKS = Object.entries(TRIED_AGAIN).flatMap(([first, failure]) =>
  Object.entries(ENDINGS).map(([last, ending]): WrittenCheck => ({
    id: `monitor/sequence/${first}-then-${last}`,
    title: `A monitor ends with its last outcome (${last}), not with an earlier one (${first} and others)`,
    covers: ['MONITOR-4', 'ERROR-4', 'CREATE-2', 'ERROR-3'],
    dialect: CONTENT,
    waits: 'briefly',
    run(probe) {
      const { choices } = probe;
      const further = choices.shuffled(FURTHER_FAILURES).slice(choices.integer(0, FURTHER_FAILURES.length));
      return retrySequence(probe, choices.pick(CREATIONS), [failure, ...further], ending);
    },
  })),
);

const REPEAT_CHECKS = WORK.map(({ area, draft }): WrittenCheck => ({
  id: `${area}/failures-between-successes`,
  title: 'One request, sent again and again, is each time answered by what the Order API does then',
  covers: ['ERROR-4', 'ERROR-3'],
  dialect: CONTENT,
  searches: area === 'read/search',
  waits: 'briefly',
  async run(probe) {
    const { data } = probe;
    const failures = [
      ...[500, 401, 404, 422, 410].map((status) => [answers(status)]),
      [{ fault: 'answer', status: 429, headers: { 'Retry-After': '30' } } as const],
      BROKEN,
      [HANG_ONCE],
      ...[500, 422].map((status) => [{ ...DROP, times: 1 }, answers(status)]),
    ];
    await probe.send(draft(data));
    for (const orderApi of probe.choices.shuffled(failures)) {
      probe.given({ orderApi });
      await probe.send(draft(data));
      probe.given({});
      await probe.send(draft(data));
    }
  },
}));

export const SEQUENCE_CHECKS: WrittenCheck[] = [
  ...RETRY_CHECKS,
  ...REPEAT_CHECKS,
  {
    id: 'leaks/requests-for-no-operation',
    title: 'Whatever an unknown route or method is answered with, it reveals no secret',
    covers: ['ERROR-3'],
    async run(probe) {
      for (const to of ['GET /', 'GET /ready', 'DELETE /health', 'PUT /monitor/1'])
        probe.judge(await probe.sendUnjudged({ to }), judgeLeaks);
    },
  },
  {
    id: 'input/malformed-escapes',
    title: 'An id whose percent-encoding is broken is refused, and is never a 500',
    covers: ['INPUT-1', 'ERROR-3'],
    dialect: [],
    async run(probe) {
      for (const to of ['GET /monitor/%E0%A4', 'GET /monitor/12%']) {
        // A server may refuse it before the service sees it, in words of its own.
        const exchange = await probe.sendUnjudged({ to });
        probe.judge(exchange, judgeLeaks);
        if ((exchange.answer?.status ?? 500) < 500) continue;
        const detail = { expected: `400 to ${to}`, found: describeAnswer(exchange) };
        probe.stop('invalid-input-not-400', { ...detail, transient: !exchange.answer });
      }
    },
  },
];
