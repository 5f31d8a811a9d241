// What a run saw, one JSON object to a line. Times are milliseconds since the run began.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { readText } from '../../src/support/files';

export type DatabaseKind = 'postgres' | 'sqlite';
export type FaultKind =
  | 'kill-replica'
  | 'freeze-replica'
  | 'restart-postgres'
  | 'restart-kafka'
  | 'lose-kafka-broker'
  | 'order-api-hangs'
  | 'order-api-drops'
  | 'order-api-fails';

export interface Setup {
  seed: number;
  database: DatabaseKind;
  /** Debian's nginx stands in front of the Order API. */
  nginx?: boolean;
  /** The Order API has every manner of the real ones, but for the next. */
  rude?: boolean;
  /** It ignores keys, and the service is told so. */
  ignoresKeys?: boolean;
  /** The sandbox's broker takes the place of three Apache Kafka brokers. */
  captureBroker?: boolean;
  mutant?: string;
}

export interface Exchange {
  replica: number;
  startMs: number;
  endMs: number;
  /** 'no-answer': the connection was cut or the caller gave up, so the request may have been worked on. */
  status: number | 'no-answer';
  /** The `Error-Code` header. */
  code?: string;
  /** The `Creation-Outcome` header. */
  outcome?: string;
}

/** A mark is a creation's own number. It travels as the order's `count`, so every order names its cause. */
export interface Events {
  run: Setup;
  creation: Exchange & { mark: number; keyed: boolean; id?: number; monitor?: number };
  poll: Exchange & { monitor: number; view?: MonitorView };
  /** Each search finds a product that no other search finds. */
  search: Exchange & { productId: number };
  /** A `POST /orders` as the Order API received it, the fault of the run that it met, and any prompt answer. */
  attempt: { mark: number; key: string; replica: number; atMs: number; met?: FaultKind; status?: number };
  /** `held` is the mark whose monitor's call the replica had open when it was struck. */
  fault: { kind: FaultKind; startMs: number; endMs: number; replica?: number; held?: number };
  /** A replica that ended without being told to. */
  crash: { replica: number; log: string };
  order: { id: number; mark: number; atMs: number };
  /** A row of `product-bff monitors` at the end. */
  listed: { mark: number; state: 'pending' | 'unknown' };
  /** A line of a replica's log that gives a creation's key and fields. */
  logged: { mark: number; replica: number };
  /** What the topic holds at the end. */
  record: { productId: number };
  end: { atMs: number };
}

export interface MonitorView {
  request: { body: { count: number } };
  response?: { statusCode: number; body: { id?: number }; headers?: { name: string; value: string }[] };
}

export type Event<T extends keyof Events = keyof Events> = { [K in T]: { type: K } & Events[K] }[T];
export type History = Event[];

export function only<T extends keyof Events>(history: History, type: T): Event<T>[] {
  return history.filter((event) => event.type === type) as Event<T>[];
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
  const lines = readText(file, 500).split('\n');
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
