import { once } from 'node:events';
import { type AddressInfo, isIPv6, type Server, type Socket } from 'node:net';

/** Room for the burst of connections that a load test opens. */
const BACKLOG = 4096;

/** Keeps a server on one port, which it can leave and take again. */
export class Listener {
  private readonly sockets = new Set<Socket>();
  private latest = Promise.resolve();
  private retired = false;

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

  open(): Promise<void> {
    return this.change(async () => {
      if (this.server.listening || this.retired) return;
      await once(this.server.listen({ host: this.host, port: this.port, backlog: BACKLOG }), 'listening');
      this.port = (this.server.address() as AddressInfo).port;
    });
  }

  /** Ends open connections and refuses new ones, until `open`. */
  leave(): Promise<void> {
    return this.change(async () => {
      if (!this.server.listening) return;
      const closed = once(this.server.close(), 'close');
      for (const socket of this.sockets) socket.destroy();
      await closed;
    });
  }

  /** Leaves for good, so that a late `open` cannot keep the process alive. */
  close(): Promise<void> {
    this.retired = true;
    return this.leave();
  }

  /** Runs one change at a time, in the order asked for. */
  private change(step: () => Promise<void>): Promise<void> {
    return (this.latest = this.latest.then(step, step));
  }
}
