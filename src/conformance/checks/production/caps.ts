// SAFE-4 and SAFE-6: what happens at a cap, and what must still happen.
import { show } from '../../json';
import { demand, type Probe } from '../../probe';
import { inMs } from '../../stage/clock';
import { type Exchange, tookMs } from '../../stage/exchange';
import { type Draft, HEALTH, ORDERS, READY, SEARCH } from '../../stage/request';
import { letMonitorsEnd } from '../../steps/recovery';
import { together } from '../together';
import {
  allOf,
  ask,
  AT_ONCE,
  demandNoCall,
  hasStatus,
  judge,
  ORDER,
  PATIENT,
  PRODUCT,
  sendUntil,
} from './tools/ask';
import { ownCheck } from './tools/define';
import { keyed } from './tools/keys';
import { kill, start } from './tools/launch';
import { defer, demandCreatedOnce, LONGEST_PAUSE_MS, monitorOf, RESUME_MS } from './tools/monitors';

const CAP = 3;
const PROMPT_MS = 500;
const HELD_MS = 3000;

async function demandShed(probe: Probe, drafts: Draft[], because: string): Promise<void> {
  for (const draft of drafts) {
    const options = { data: probe.data.next(), together: true };
    const exchange = await ask(probe, draft, [503, 'cap-not-held', because], options);
    demandNoCall(probe, exchange, 'cap-not-held');
    const retryAfter = exchange.answer?.headers['retry-after'];
    const isPrompt = tookMs(exchange) <= PROMPT_MS + probe.stage.limits.slackMs;
    demand(probe, isPrompt && !!retryAfter, 'cap-not-held', {
      expected: `503 with Retry-After within ${PROMPT_MS} ms and the slack`,
      found: `Retry-After: ${show(retryAfter)}, after ${inMs(tookMs(exchange))}`,
      transient: !isPrompt,
    });
  }
  for (const to of [HEALTH, READY])
    await ask(probe, { to }, [200, 'probe-status-wrong', 'no cap counts it'], { together: true });
}

async function inFlight(probe: Probe): Promise<void> {
  const { orderApiMs, slackMs } = probe.stage.limits;
  await start(probe, { settings: { MAX_IN_FLIGHT: String(CAP) } });
  // Requests that fail, or whose callers hang up, must give their places back.
  for (let round = 0; round < CAP; round += 1) {
    const data = probe.data.next();
    await probe.sendUnjudged({ ...ORDER, rawBody: '{' });
    probe.given({ orderApi: [{ fault: 'delay', delayMs: 300 }] }, data);
    await probe.sendUnjudged(PRODUCT, { ...AT_ONCE, data, timeoutMs: 150 });
  }
  await demandRoom(probe);
  await probe.pause(300 + 2 * slackMs);

  const before = probe.exchanges.length;
  const delayMs = Math.min(HELD_MS + 2 * slackMs, orderApiMs / 2);
  const held = together(probe, CAP, (data, index) => {
    probe.given({ orderApi: [{ fault: 'delay', delayMs }] }, data);
    const [draft, status] = index === 0 ? [{ to: SEARCH }, 200] : [ORDER, 201];
    const options = { data, together: true, timeoutMs: delayMs + PATIENT.timeoutMs };
    return ask(
      probe,
      draft,
      [status, 'cap-too-eager', `it is one of only ${CAP} requests under way`],
      options,
    );
  });
  const sent = probe.exchanges.slice(before);
  const shed = async (): Promise<void> => {
    await probe.within(RESUME_MS, () => sent.every(({ calls, endedAtMs }) => calls.length > 0 || endedAtMs));
    if (sent.some(({ endedAtMs }) => endedAtMs)) return;
    await demandShed(probe, [PRODUCT, { to: SEARCH }, { to: ORDERS }], `${CAP} requests are under way`);
  };
  await allOf<unknown>([held, shed()]);
  await demandRoom(probe);
}

export async function demandRoom(probe: Probe): Promise<void> {
  const send = (quiet: object): Promise<Exchange> =>
    probe.sendUnjudged(ORDER, { ...quiet, data: probe.data.next() });
  judge(probe, await sendUntil(probe, RESUME_MS, send, hasStatus(201)), [
    201,
    'cap-too-eager',
    'there is room again',
  ]);
}

async function pending(probe: Probe): Promise<void> {
  const settings = { MAX_PENDING_MONITORS: String(CAP) };
  const first = await start(probe, { settings });
  await letMonitorsEnd(probe);
  const stories = await together(probe, CAP - 1, async (data) => ({
    data,
    creation: await defer(probe, { data }),
  }));
  // Three race for the last place. A service may turn two away, but none whose call it has made.
  const racers = await together(probe, 3, async (data) => {
    probe.given({ orderApi: [{ fault: 'store-then-hang' }] }, data);
    const creation = await probe.sendUnjudged(ORDER, { ...PATIENT, data, together: true });
    const wasBegun = creation.calls.length > 0;
    judge(
      probe,
      creation,
      wasBegun ? [202, 'cap-too-eager', 'its call was made'] : [503, 'cap-not-held', 'no call was made'],
    );
    return { data, creation };
  });
  stories.push(...racers.filter(({ creation }) => creation.monitor));
  demand(probe, stories.length >= CAP, 'cap-too-eager', {
    expected: `room for ${CAP} monitors`,
    found: `${stories.length}`,
  });

  const because = `${stories.length} monitors are pending`;
  await demandShed(probe, [ORDER, PRODUCT, keyed()], because);
  const reads = [{ to: ORDERS }, ...stories.map(({ creation }) => monitorOf(creation))];
  for (const read of reads) await ask(probe, read, [200, 'cap-too-eager', 'the cap is on creations']);
  await kill(probe, first);
  for (const { data } of stories) probe.given({ orderApi: [{ fault: 'answer', status: 503 }] }, data);
  await start(probe, { settings, cold: true });
  await ask(probe, { to: ORDERS }, [[200, 429], 'cap-too-eager', 'the cap is on creations'], PATIENT);
  await demandShed(probe, [ORDER], `${because} since before the restart`);

  for (const { data } of stories) probe.given({}, data);
  for (const { creation } of stories)
    await demandCreatedOnce(probe, [creation], 'cap-too-eager', { limitMs: LONGEST_PAUSE_MS });
  await demandRoom(probe);
}

export const CAP_CHECKS = [
  ownCheck({
    id: 'limits/requests-in-flight',
    title: 'At MAX_IN_FLIGHT, new requests get a prompt 503, while those under way and the probes succeed',
    covers: ['SAFE-4', 'SAFE-6'],
    sandbox: { orderApiMs: 30_000 },
    run: inFlight,
  }),
  ownCheck({
    id: 'limits/pending-monitors',
    title:
      'At MAX_PENDING_MONITORS, new creations get a prompt 503, after a restart too, and no work is dropped',
    covers: ['SAFE-4', 'SAFE-6'],
    waits: 'long',
    run: pending,
  }),
];
