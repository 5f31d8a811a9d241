import { AsyncLocalStorage } from 'node:async_hooks';
import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { TurnQueue } from '../../../src/service/platform/http/turn-queue';

function queueOf(perTurn: number, isSaturated = false) {
  const server = new EventEmitter();
  const queue = new TurnQueue(server as any, perTurn, { isReached: () => isSaturated });
  const ran: number[] = [];
  let offered = 0;
  return {
    queue,
    ran,
    accept: () => server.emit('connection'),
    offer(count: number) {
      for (let left = count; left > 0; left--) {
        const step = offered++;
        queue.run(() => ran.push(step));
      }
    },
    /** How many steps have run by the end of the next turn. */
    turn: () => nextTurn().then(() => ran.length),
  };
}

/** Enough turns for a full queue, which shrinks by a third in each. */
async function runDry() {
  for (let turns = 0; turns < 30; turns++) await nextTurn();
}

// A queue that is still at work would set timers in the next test.
afterEach(runDry);

it('runs a third of what waits at the end of each turn, at least two and at most its limit, oldest first', async () => {
  const { offer, ran, turn } = queueOf(4);
  offer(15);
  expect(ran).toEqual([]);
  expect(await turn()).toBe(4);
  offer(1);
  for (const total of [8, 11, 13, 15, 16]) expect(await turn()).toBe(total);
  expect(ran).toEqual([...Array(16).keys()]);
});

it('runs all that waits, up to its limit, when the process is short of CPU', async () => {
  const { offer, turn } = queueOf(8, true);
  offer(15);
  expect([await turn(), await turn()]).toEqual([8, 15]);
});

it('takes a small share in the turn after a connection is accepted, and only in that one', async () => {
  const { offer, accept, turn } = queueOf(64);
  offer(200);
  accept();
  expect([await turn(), await turn()]).toEqual([2, 66]);
});

it('has its whole share again after a quiet turn, and then keeps no timer', async () => {
  const { offer, accept, turn } = queueOf(64);
  accept();
  offer(1);
  await turn();
  await turn();
  const scheduling = jest.spyOn(global, 'setImmediate');
  await turn();
  expect(scheduling).not.toHaveBeenCalled();
  offer(200);
  expect(scheduling).toHaveBeenCalledTimes(1);
  expect(await turn()).toBe(65);
  scheduling.mockRestore();
});

it('holds at most 16,384 steps, and drops none', async () => {
  const { offer, ran } = queueOf(10_000);
  offer(30_000);
  expect(ran).toHaveLength(30_000 - 16_384);
  await runDry();
  expect(new Set(ran).size).toBe(30_000);
});

it('runs a step that waited in the async context of its caller', async () => {
  const { queue } = queueOf(1);
  const context = new AsyncLocalStorage<string>();
  const seenBy = (name: string) =>
    new Promise((resolve) => context.run(name, () => queue.run(() => resolve(context.getStore()))));
  expect(await Promise.all(['a', 'b', 'c'].map(seenBy))).toEqual(['a', 'b', 'c']);
});
