// ERROR-4's row for a refused connection. It takes a loop, since stale connections blur the first tries.
import type { WrittenCheck } from '../check';
import { recoverOrderApi } from '../steps/recovery';
import { demand, type Probe } from '../probe';
import type { Draft } from '../stage/request';
import { WORK } from './requests';

/** More than a pool is likely to hold after a run that keeps only a few calls open at once. */
const STALE_CONNECTIONS = 12;

/** A call on a connection that was closed while idle looks dropped, and may get a 202. A new connection is refused. */
async function refused(probe: Probe, draft: Draft): Promise<void> {
  await probe.dependencies.orderApiGoes('away');
  let status: number | undefined = 202;
  for (let tries = 0; tries < STALE_CONNECTIONS && status === 202; tries += 1) {
    status = (await probe.send(draft, { data: probe.data.next() })).answer?.status;
  }
  demand(probe, status !== 202, 'refused-connection-not-503', {
    expected: '503, because the Order API refused the connection',
    found: `202, ${STALE_CONNECTIONS} times in a row`,
    status,
  });
  await recoverOrderApi(probe);
  // A route may have a pool of its own, so it spends that before it is held to working again.
  for (let tries = 0; tries < STALE_CONNECTIONS; tries += 1) {
    const { calls } = await probe.sendUnjudged(draft, { data: probe.data.next(), quiet: true });
    if (calls.length > 0) break;
  }
  await probe.send(draft, { data: probe.data.next() });
}

export const OUTAGE_CHECKS: WrittenCheck[] = WORK.map(({ area, draft }) => ({
  id: `${area}/connection-refused`,
  title: 'A refused connection leads to 503, with no address in it, and only while the outage lasts',
  covers: ['ERROR-4', 'ERROR-3'],
  exclusive: 'all',
  run: (probe) => refused(probe, draft(probe.data)),
}));
