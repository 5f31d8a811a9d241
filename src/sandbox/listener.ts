import { once } from 'node:events';
import { type AddressInfo, isIPv6, type Server, type Socket } from 'node:net';

/** Room for the burst of connections that a load test opens. */
const BACKLOG = 4096;

/** Keeps a server on one port, which it can leave and take again. */
export class Listener {
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly server: Server,
    private readonly host: string,
    private port: number,
  ) {
    server.on('connection', (socket) => {
      this.sockets.add(socket);
      socket.once('close', () => this.sockets.delete(socket));
    });
  }

  /** The `host:port` at which a client on this machine finds it. */
  get address(): string {
    const host = ['0.0.0.0', '::'].includes(this.host) ? '127.0.0.1' : this.host;
    return `${isIPv6(host) ? `[${host}]` : host}:${this.port}`;
  }

  async open(): Promise<void> {
    if (this.server.listening) return;
    await once(this.server.listen({ host: this.host, port: this.port, backlog: BACKLOG }), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
  }

  async close(): Promise<void> {
    if (!this.server.listening) return;
    const closed = once(this.server.close(), 'close');
    for (const socket of this.sockets) socket.destroy();
    await closed;
  }
}
