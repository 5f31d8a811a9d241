import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

export async function occupyPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { port: (server.address() as AddressInfo).port, release: () => once(server.close(), 'close') };
}

export async function freePort(): Promise<number> {
  const { port, release } = await occupyPort();
  await release();
  return port;
}
