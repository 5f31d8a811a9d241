import { performance } from 'node:perf_hooks';
import { linger } from '../../../src/service/events/linger';
import { Saturation } from '../../../src/service/platform/time/saturation';

afterEach(() => jest.restoreAllMocks());

/** Each look at the event loop finds it this busy, 5 ms and `eventsPerLook` later. */
async function looksUntilSent(utilization: number, eventsPerLook: number) {
  const queue = { size: 1 };
  let looks = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => looks * 5);
  jest.spyOn(performance, 'eventLoopUtilization').mockImplementation((since) => {
    if (since) [looks, queue.size] = [looks + 1, queue.size + eventsPerLook];
    return { idle: 0, active: 0, utilization };
  });
  await linger(queue);
  return looks;
}

it.each([
  ['12 ms have passed', 1, 1, 3],
  ['the batch is full', 1, 12, 2],
  ['the process has nothing else to do', 0.1, 1, 1],
])('a batch leaves when %s', async (_when, utilization, eventsPerLook, looks) => {
  expect(await looksUntilSent(utilization, eventsPerLook)).toBe(looks);
});

it('the process is short of CPU after a whole busy period, and until a quiet one', () => {
  const look = jest.spyOn(performance, 'eventLoopUtilization');
  const saturation = new Saturation();
  const after = (active: number, idle: number) => {
    look.mockReturnValue({ active, idle, utilization: active / (active + idle) });
    return saturation.isReached();
  };
  expect([after(50, 0), after(290, 10), after(0, 50), after(200, 100)]).toEqual([false, true, true, false]);
});
