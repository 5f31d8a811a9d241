// What a run saw, one JSON object to a line. Times are milliseconds since the run began.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export type DatabaseKind = 'postgres' | 'sqlite';
export type FaultKind =
  | 'kill-replica'
  | 'freeze-replica'
  | 'restart-postgres'
  | 'restart-kafka'
  | 'order-api-hangs'
  | 'order-api-drops'
  | 'order-api-fails';

export interface Exchange {
  replica: number;
  startMs: number;
  endMs: number;
  /** 'no-answer': the connection was cut or the caller gave up, so the request may have been worked on. */
  status: number | 'no-answer';
  /** The `Error-Code` header. */
  code?: string;
}

/** A mark is a creation's own number. It travels as the order's `count`, so every order names its cause. */
export interface Events {
  run: { seed: number; database: DatabaseKind; mutant?: string };
  creation: Exchange & { mark: number; keyed: boolean; id?: number; monitor?: number };
  poll: Exchange & { monitor: number; view?: MonitorView };
  /** Each search finds a product that no other search finds. */
  search: Exchange & { productId: number };
  /** A `POST /orders` as the Order API received it, and the fault of the run that it met, if any. */
  attempt: { mark: number; key: string; replica: number; atMs: number; met?: FaultKind };
  /** `held` is the mark whose retry the replica had under way when it was struck. */
  fault: { kind: FaultKind; startMs: number; endMs: number; replica?: number; held?: number };
  /** A replica that ended without being told to. */
  crash: { replica: number; log: string };
  /** What the Order API and the topic hold at the end. */
  order: { id: number; mark: number };
  record: { productId: number };
  end: { atMs: number };
}

export interface MonitorView {
  request: { body: { count: number } };
  response?: { statusCode: number; body: { id?: number } };
}

export type Event<T extends keyof Events = keyof Events> = { [K in T]: { type: K } & Events[K] }[T];
export type History = Event[];

export function only<T extends keyof Events>(history: History, type: T): Event<T>[] {
  return history.filter((event) => event.type === type) as Event<T>[];
}

export function groupBy<T>(items: T[], keyOf: (item: T) => number): Map<number, T[]> {
  const groups = new Map<number, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export class Recorder {
  readonly history: History = [];
  private readonly beganAtMs = performance.now();

  nowMs(): number {
    return Math.round(performance.now() - this.beganAtMs);
  }

  add(event: Event): void {
    this.history.push(event);
  }
}

export function writeHistory(file: string, history: History): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, history.map((event) => `${JSON.stringify(event)}\n`).join(''));
}

export function readHistory(file: string): History {
  const bytes = readFileSync(file);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  const lines = new TextDecoder(encoding).decode(bytes).split(/\r\n?|\n/);
  const history: History = lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    try {
      const event = JSON.parse(line);
      if (typeof event.type === 'string') return [event];
    } catch {
      // Reported below, with its place.
    }
    throw new Error(`Line ${index + 1} of ${file} is not an event of a chaos run.`);
  });
  if (history[0]?.type !== 'run' || history.at(-1)?.type !== 'end') {
    throw new Error(`${file} is not a whole history: it must begin with "run" and finish with "end".`);
  }
  return history;
}
