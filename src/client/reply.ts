// What one try came to.
import type { Schemas } from './schemas';

/** Why a call did not succeed. With no `status`, no answer came. */
export interface Problem {
  message: string;
  status?: number;
  /** The `Error-Code` header. A gateway's own answer has none. */
  code?: string;
  retryAfterMs?: number;
}

export interface Reply extends Problem {
  headers?: Headers;
  /** The parsed body, if it was JSON. */
  body?: unknown;
  /** The request is known not to have left. */
  unsent?: boolean;
  /** It could not even be made, so trying again is of no use. */
  final?: boolean;
}

/** A read that failed. */
export class BffError extends Error implements Problem {
  override readonly name = 'BffError';
  readonly status?: number;
  readonly code?: string;
  readonly retryAfterMs?: number;

  constructor(problem: Problem) {
    super(problem.message);
    ({ status: this.status, code: this.code, retryAfterMs: this.retryAfterMs } = problem);
  }
}

/** A date is set against the server's own `Date` where that can be read, since a device's clock may be off. */
function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get('Retry-After') ?? '';
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const untilMs = Date.parse(value) - (Date.parse(headers.get('Date') ?? '') || Date.now());
  return Number.isNaN(untilMs) ? undefined : Math.max(0, untilMs);
}

export function answered(status: number, headers: Headers, body: unknown): Reply {
  const message = (body as Partial<Schemas['Error']> | null | undefined)?.message;
  // A browser shows a redirect as status 0.
  const plain = status === 0 || headers.has('Location') ? 'a redirect, which is not followed' : status;
  return {
    status,
    headers,
    body,
    code: headers.get('Error-Code') ?? undefined,
    message: typeof message === 'string' ? message : `The answer was ${plain}.`,
    retryAfterMs: retryAfterMs(headers),
  };
}

export function unanswered(error: unknown): Reply {
  // Only Node says why. To a browser, a refused connection looks like one that was lost.
  const { cause } = Object(error) as { cause?: { code?: string } };
  const unsent = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'].includes(cause?.code ?? '');
  return { unsent, message: `No answer came (${cause?.code ?? String(error)}).` };
}

/** The reply, as a success that cannot be used. */
export function lacking(reply: Reply, expected: string): Reply {
  const { status = 0 } = reply;
  const isSuccess = status >= 200 && status < 300;
  return isSuccess ? { ...reply, message: `The answer was ${status}, without ${expected}.` } : reply;
}

/** Whether the same request may fare better later. The service's own 502 would come back the same. */
export function isTransient({ status, code, retryAfterMs, final }: Reply): boolean {
  if (status === undefined) return !final;
  // Without Retry-After, it waits for an operator (ONCE-4).
  if (code === 'outcome-unknown') return retryAfterMs !== undefined;
  return [408, 429, 503].includes(status) || ([502, 504].includes(status) && code === undefined);
}
