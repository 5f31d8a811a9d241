// MONITOR-7. Other checks drop a hanging call once its 202 is there. This one leaves it open for all the time allowed.
import type { WrittenCheck } from '../check';
import type { Data } from '../data';
import { MAX_PAUSE_MS, OPEN_TIMEOUTS, STEADY_MS } from '../oracle/judge-monitor';
import { demand, type Probe } from '../probe';
import { inMs, nowMs } from '../stage/clock';
import { followToEnd, lookAt, watchRetries } from '../steps/follow-monitor';
import { HANG_ONCE } from './requests';
import { together } from './together';

async function leftOpen(probe: Probe, data: Data, attempt: number): Promise<void> {
  const earlier = Array.from({ length: attempt }, () => HANG_ONCE);
  probe.given({ orderApi: [...earlier, { fault: 'store-then-hang', times: 1, staysOpen: true }] }, data);
  const creation = await probe.send({ to: attempt === 0 ? 'POST /orders' : 'POST /products' }, { data });
  await watchRetries(probe, creation, () => creation.calls.length > attempt);
  const { calls, monitor } = creation;
  const open = calls[attempt];
  if (!open || !monitor) return;

  // A service may give a call up without hanging up. Its next attempt then shows it.
  const isGivenUp = (): boolean => open.settledAtMs !== undefined || calls.at(-1) !== open;
  const limitMs = OPEN_TIMEOUTS * probe.stage.limits.orderApiMs;
  const wasInTime = await probe.within(open.receivedAtMs + limitMs - nowMs(), isGivenUp);
  await lookAt(probe, creation);
  if (monitor.finalView) return;
  demand(probe, wasInTime, probe.stage.setup.edition > 1 ? 'call-open-too-long' : 'retry-too-late', {
    expected: `a call that is given up within ${limitMs} ms, which is ${OPEN_TIMEOUTS} timeouts`,
    found: `attempt ${attempt + 1} is still open after ${inMs(nowMs() - open.receivedAtMs)}, with none after it`,
    transient: true,
  });
  // After a monitor's first 10 seconds, Core sets no limit on the pause before the next attempt.
  const isRetryDue = nowMs() + MAX_PAUSE_MS < creation.sentAtMs + STEADY_MS;
  if (isRetryDue || (await probe.within(MAX_PAUSE_MS, () => calls.at(-1) !== open)))
    await followToEnd(probe, creation);
}

export const OPEN_CALL_CHECK: WrittenCheck = {
  id: 'monitor/open-calls-are-given-up',
  title: 'A first call or a retry that is never answered is given up within 20 timeouts',
  covers: ['MONITOR-7', 'MONITOR-3', 'ERROR-4'],
  waits: 'long',
  async run(probe) {
    await together(probe, 2, (data, attempt) => leftOpen(probe, data, attempt));
  },
};
