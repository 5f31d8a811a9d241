import type { Dispatcher } from 'undici';

/** One call to the Order API, across its tries. A class, because axios would copy a plain object. */
export class Call {
  tries = 0;
  /** The tries that reached a connection, and so may have arrived. */
  triesSent = 0;

  constructor(
    readonly request: Dispatcher.DispatchOptions,
    readonly deadlineAtMs: number,
  ) {}
}

export interface Answer {
  kind: 'answered';
  status: number;
  retryAfter: unknown;
  body: Buffer;
}

/** What became of a call. Trouble is an outcome like any other, since its meaning depends on who asked. */
export type Outcome =
  Answer | { kind: 'timed-out' | 'too-large' | 'not-http' } | { kind: 'refused' | 'dropped'; detail: string };
