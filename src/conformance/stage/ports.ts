import { once } from 'node:events';
import { createServer, type Server } from 'node:net';
import type { Random } from '../random';

export const BLOCK_SIZE = 8;
// Below the range from which systems hand out ports of their own accord.
const FIRST_PORT = 12_000;
const BLOCKS = 2400;

async function listenOn(port: number): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return server;
  } catch {
    return undefined;
  }
}

async function isFree(port: number): Promise<boolean> {
  const server = await listenOn(port);
  if (server) await once(server.close(), 'close');
  return server !== undefined;
}

/**
 * Reserves neighbouring ports, drawn from the seed. The first stays bound, which keeps other runs with the
 * same seed out of the block. It hangs up on whoever connects, so it also plays a broker that is down.
 */
export async function reservePorts(random: Random): Promise<{ first: number; release: () => void }> {
  for (let tries = 0; tries < 200; tries += 1) {
    const first = FIRST_PORT + BLOCK_SIZE * random.integer(0, BLOCKS - 1);
    const guard = await listenOn(first);
    if (!guard) continue;
    const rest = Array.from({ length: BLOCK_SIZE - 1 }, (_, index) => isFree(first + 1 + index));
    if ((await Promise.all(rest)).every(Boolean)) return { first, release: () => void guard.close() };
    guard.close();
  }
  throw new Error('Cannot find free ports on 127.0.0.1 for the sandbox.');
}
