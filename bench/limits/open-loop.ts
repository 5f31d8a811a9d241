import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const SEARCH =
  'GET /findAvailableProducts?type=book&from-date=2020-01-01&to-date=2030-01-01 HTTP/1.1\r\n' +
  'Host: 127.0.0.1\r\npageSize: 10\r\n\r\n';
/** Three times the service's default cap on requests. */
const MAX_CONNECTIONS = 6144;
const PATIENCE_MS = 30_000;

export interface Answer {
  dueAtMs: number;
  /** From when the request was due, not from when it left, so that a late sender hides no delay. */
  tookMs: number;
  /** 0 if the connection ended without an answer. */
  status: number;
  code?: string;
}

/** Sends searches on a schedule, whether or not earlier ones have been answered. Raw sockets keep it cheap. */
export class OpenLoop {
  readonly answers: Answer[] = [];
  /** When requests were due that were not sent, because every connection was waiting for an answer. */
  readonly unsent: number[] = [];
  private readonly idle: Socket[] = [];
  private readonly busy = new Map<Socket, number>();

  constructor(private readonly url: string) {}

  async offer(perSecond: number, seconds: number): Promise<{ fromMs: number; toMs: number }> {
    const fromMs = performance.now();
    for (let sent = 0; sent < perSecond * seconds;) {
      const dueAtMs = fromMs + (sent * 1000) / perSecond;
      if (dueAtMs > performance.now()) await sleep(1);
      else {
        this.send(dueAtMs);
        sent++;
      }
    }
    return { fromMs, toMs: fromMs + seconds * 1000 };
  }

  /** Waits for the answers still owed. */
  async close(): Promise<void> {
    const untilMs = performance.now() + PATIENCE_MS;
    while (this.busy.size > 0 && performance.now() < untilMs) await sleep(50);
    for (const socket of [...this.idle, ...this.busy.keys()]) {
      this.settle(socket, 0);
      socket.destroy();
    }
  }

  private send(dueAtMs: number): void {
    if (this.busy.size >= MAX_CONNECTIONS) return void this.unsent.push(dueAtMs);
    let socket = this.idle.pop();
    while (socket?.destroyed) socket = this.idle.pop();
    socket ??= this.open();
    this.busy.set(socket, dueAtMs);
    socket.write(SEARCH);
  }

  private open(): Socket {
    const socket = connect({ host: '127.0.0.1', port: Number(new URL(this.url).port), noDelay: true });
    let text = '';
    socket.setEncoding('latin1').on('data', (chunk) => {
      text += chunk;
      const headEnd = text.indexOf('\r\n\r\n');
      const length = Number(/^content-length: (\d+)/im.exec(text)?.[1] ?? 0);
      if (headEnd < 0 || text.length < headEnd + 4 + length) return;
      this.settle(socket, Number(text.slice(9, 12)), known(/^error-code: (\S+)/im.exec(text)?.[1]));
      text = '';
      this.idle.push(socket);
    });
    // Before the service would end it, so that no request meets a closing connection.
    socket.setTimeout(PATIENCE_MS, () => socket.destroy());
    return socket.on('error', () => undefined).on('close', () => this.settle(socket, 0));
  }

  private settle(socket: Socket, status: number, code?: string): void {
    const dueAtMs = this.busy.get(socket);
    if (dueAtMs === undefined) return;
    this.busy.delete(socket);
    this.answers.push({ dueAtMs, tookMs: performance.now() - dueAtMs, status, code });
  }
}

/** One copy of each code: a piece of a string keeps the whole answer in memory. */
const codes = new Map<string | undefined, string | undefined>();
function known(code: string | undefined): string | undefined {
  if (!codes.has(code)) codes.set(code, code);
  return codes.get(code);
}
