import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A port of the check's own. It passes connections on to `targetUrl`, or else notes what comes and hangs up. */
export class Relay {
  /** What was sent to a relay without a target. */
  heard = '';
  /** The next call on a connection that has been used before finds it reset. */
  nextReuseIsStale = false;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (socket) => this.accept(socket));

  private constructor(private readonly targetUrl?: string) {}

  static async during(targetUrl: string | undefined, work: (relay: Relay) => Promise<void>): Promise<void> {
    const relay = new Relay(targetUrl);
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    try {
      await work(relay);
    } finally {
      relay.server.close();
      relay.cut();
    }
  }

  get address(): string {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  get url(): string {
    return `http://${this.address}`;
  }

  /** Drops the open connections. New ones are still accepted. */
  cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  private accept(near: Socket): void {
    this.sockets.add(near);
    near.on('error', () => near.destroy()).on('close', () => this.sockets.delete(near));
    if (this.targetUrl === undefined) {
      near.once('data', (bytes: Buffer) => {
        this.heard += bytes.toString('latin1');
        near.destroy();
      });
      return;
    }
    const far = connect({ host: '127.0.0.1', port: Number(new URL(this.targetUrl).port), noDelay: true });
    let isIdle = false;
    far.on('error', () => near.destroy()).on('data', () => (isIdle = true));
    far.pipe(near);
    near.on('close', () => far.destroy());
    near.on('data', (bytes: Buffer) => {
      if (isIdle && this.nextReuseIsStale) {
        this.nextReuseIsStale = false;
        near.resetAndDestroy();
      } else far.write(bytes);
      isIdle = false;
    });
  }
}
