// An Order API that ignores keys and is only slow: any second call would be a second order (ONCE-1).
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { startSandbox } from '../../src/sandbox';
import { startServiceProcess } from '../support/service-process';
import { runCommand, wholeNumber } from './command';
import { inParallel } from './concurrency';

const DELAYS_MS = Array.from({ length: 28 }, (_, step) => 1500 + 500 * step);
const CALLERS = 100;
const ENDS_WITHIN_MS = 45_000;
/** Past the longest pause before an early retry, so that one too many is seen. */
const WATCH_MS = 3500;

const command = new Command('npm run chaos:slow --')
  .description(
    'At default settings, order from an Order API that ignores keys and answers after 1.5 to 15 s.',
  )
  .option('--creations <n>', 'how many orders are placed', wholeNumber(1, 2000), 1000)
  .addHelpText('after', '\nExits 0 if each made one call, one order and a monitor at 201, and 1 if not.');

/** Gives nothing if no answer comes. */
const ask = (url: string, init?: RequestInit) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(ENDS_WITHIN_MS) })
    .then(async (response) => ({
      status: response.status,
      headers: response.headers,
      text: await response.text(),
    }))
    .catch(() => undefined);

/** Gives the monitor's URL, or nothing for any other answer than 202. */
async function order(url: string, mark: number): Promise<string | undefined> {
  const [headers, body] = [
    { 'content-type': 'application/json' },
    JSON.stringify({ productid: 1, count: mark }),
  ];
  const answer = await ask(`${url}/orders`, { method: 'POST', headers, body });
  const path = /<(.+)>/.exec(answer?.headers.get('link') ?? '')?.[1];
  if (answer?.status === 202 && path) return url + path;
  console.error(`Creation ${mark} got ${answer ? `${answer.status} ${answer.text}` : 'no answer'}`);
}

/** The id that the monitor ends with, if it ends with 201 in time. */
async function idAt(monitor: string, untilMs: number): Promise<number | undefined> {
  for (; ; await sleep(1000)) {
    const { response } = JSON.parse((await ask(monitor))?.text || '{}');
    if (response || performance.now() > untilMs)
      return response?.statusCode === 201 ? response.body.id : undefined;
  }
}

runCommand(command, async ({ creations }) => {
  const sandbox = await startSandbox({ manners: { ignoresKeys: true } });
  const { orderApi } = sandbox;
  let calls = 0;
  orderApi.on('call', ({ route }) => (calls += Number(route === 'POST /orders')));
  for (const [step, delayMs] of DELAYS_MS.entries()) {
    const when = ({ body }) => body.count % DELAYS_MS.length === step;
    orderApi.script({ on: 'POST /orders', when, fault: 'delay', delayMs });
  }
  const service = await startServiceProcess(sandbox.settings);
  process.once('exit', () => service.child.kill('SIGKILL'));

  const marks = Array.from({ length: creations }, (_, index) => index + 1);
  const monitors = new Map<number, string | undefined>();
  await inParallel(marks, CALLERS, async (mark) => monitors.set(mark, await order(service.url, mark)));
  const [ids, untilMs] = [new Map<number, number | undefined>(), performance.now() + ENDS_WITHIN_MS];
  await inParallel(
    marks,
    32,
    async (mark) => monitors.get(mark) && ids.set(mark, await idAt(monitors.get(mark)!, untilMs)),
  );
  await sleep(WATCH_MS);
  await service.stop();
  await sandbox.close();

  const counts = {
    creations,
    calls,
    orders: orderApi.orders().length,
    'monitors at 201, each with the id of its own order': orderApi
      .orders()
      .filter(({ id, count }) => ids.get(count) === id).length,
  };
  for (const [what, count] of Object.entries(counts))
    console.log(`${count.toLocaleString('en').padStart(8)}  ${what}`);
  const passed = Object.values(counts).every((count) => count === creations);
  console.log(passed ? 'PASSED' : 'FAILED');
  if (!passed) process.exitCode = 1;
});
