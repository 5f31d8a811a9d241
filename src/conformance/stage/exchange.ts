import type { CapturedRecord } from '../../sandbox/kafka/capture-broker';
import type { Call } from '../../sandbox/order-api/simulator';
import type { Reading } from '../spec/read-request';
import type { Answer } from './http';
import type { Request } from './request';

/** What the check had done to the dependencies when it sent a request. */
export interface Conditions {
  orderApiAway?: boolean;
  /** How late the Order API answers, when it does so in time. */
  orderApiDelayMs?: number;
  /** `slow` still acknowledges in time. */
  kafka?: 'slow' | 'failing' | 'away';
}

/** One request to the candidate, and all that came of it. */
export interface Exchange {
  request: Request;
  reading: Reading;
  conditions: Conditions;
  sentAtMs: number;
  answer?: Answer;
  /** Why there is no answer. */
  silence?: string;
  endedAtMs?: number;
  calls: Call[];
  records: CapturedRecord[];
  /** Its answer was the right one, so what follows from it can be judged too. */
  sound?: boolean;
  /** Set by a 202. `ending` is what the monitor showed when it was first seen to have ended. */
  monitor?: { id: string; ending?: unknown };
}

export function isCreation({ request }: Exchange): boolean {
  return request.operation.startsWith('POST ');
}

export function keyOf(call: Call): string | undefined {
  return call.headers['idempotency-key']?.toLowerCase();
}
