import { AxiosError, type AxiosAdapter, type AxiosResponse } from 'axios';
import type { Dispatcher } from 'undici';
import type { Call, Outcome } from './call';

// axios's own adapter cannot bound a body that trickles in, and does not say whether a request left.
// This one does both, follows no redirect, uses no proxy (SAFE-2), and costs far less.

const MAX_ANSWER_BYTES = 16 * 1024 * 1024;

declare module 'axios' {
  interface AxiosRequestConfig {
    call?: Call;
  }
}

/** A connection refused or dropped: the only troubles after which a call may be sent again (ERROR-4). */
export const CONNECTION_LOST = 'ERR_CONNECTION_LOST';

function isNotHttp(error: Error): boolean {
  const cutShort = error.message.includes('EOF');
  return (error.name === 'HTTPParserError' && !cutShort) || error.name === 'HeadersOverflowError';
}

/** `kept` holds its connections open. A resend takes a `fresh` one, since all of those may be stale (SAFE-5). */
export function undiciAdapter(kept: Dispatcher, fresh: Dispatcher): AxiosAdapter {
  return (config) =>
    new Promise((resolve, reject) => {
      const call = config.call as Call;
      const chunks: Buffer[] = [];
      let bytes = 0;
      let status = 0;
      let retryAfter: unknown;
      let exchange: Dispatcher.DispatchController | undefined;
      let ended = false;

      const end = (outcome: Outcome): void => {
        ended = true;
        clearTimeout(deadline);
        resolve({ data: outcome, status, config } as AxiosResponse<Outcome>);
      };
      const answered = (): void =>
        end({ kind: 'answered', status, retryAfter, body: Buffer.concat(chunks, bytes) });
      const giveUp = (kind: 'timed-out' | 'too-large' | 'not-http'): void => {
        end({ kind });
        exchange?.abort(new Error(kind));
      };
      // EXACT-1: one deadline for the call, however many tries it takes.
      const deadline = setTimeout(giveUp, Math.ceil(call.deadlineAtMs - performance.now()), 'timed-out');

      (call.tries++ === 0 ? kept : fresh).dispatch(call.request, {
        onRequestStart(controller) {
          exchange = controller;
          if (ended) controller.abort(new Error('timed-out'));
          else call.triesSent += 1;
        },
        onResponseStart(_controller, statusCode, headers) {
          status = statusCode;
          retryAfter = headers['retry-after'];
        },
        onResponseData(_controller, chunk) {
          bytes += chunk.length;
          if (bytes > MAX_ANSWER_BYTES) giveUp('too-large');
          else chunks.push(chunk);
        },
        onResponseEnd: answered,
        onResponseError(_controller, error) {
          if (ended) return;
          clearTimeout(deadline);
          // Only a success needs its body. Any other status has said it all, and must not be sent again.
          if (status > 201) answered();
          else if (isNotHttp(error)) end({ kind: 'not-http' });
          else reject(new AxiosError(error.message || error.name, CONNECTION_LOST, config));
        },
      });
    });
}
