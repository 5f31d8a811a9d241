import { STATUS_CODES } from 'node:http';
import { FAILURES, type FailureCode } from './failures';

interface FailureDetails {
  retryAfterSeconds?: number | undefined;
  headers?: Record<string, string>;
  /** For the log only: it may name an address, which a caller must not see (ERROR-3). */
  cause?: unknown;
}

export interface ErrorBody {
  timestamp: string;
  status: number;
  error: string;
  message: string;
}

/** Something that went wrong, by its code. The message is shown to the caller. */
export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }

  get status(): number {
    return FAILURES[this.code].status;
  }

  /** ERROR-1 */
  body(): ErrorBody {
    const { status, message } = this;
    return { timestamp: new Date().toISOString(), status, error: STATUS_CODES[status] ?? 'Error', message };
  }

  headers(): Record<string, string> {
    const headers: Record<string, string> = { 'Error-Code': this.code, ...this.details.headers };
    // ERROR-2: a 429 always says when to come back.
    const seconds = this.details.retryAfterSeconds ?? (this.status === 429 ? 1 : undefined);
    if (seconds !== undefined) headers['Retry-After'] = String(seconds);
    return headers;
  }
}
