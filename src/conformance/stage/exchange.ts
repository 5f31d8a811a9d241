import type { CapturedRecord } from '../../sandbox/kafka/capture-broker';
import type { Call } from '../../sandbox/order-api/simulator';
import { clip } from '../../support/text';
import type { Data } from '../data';
import { type Fields, fieldsOf, isRecord } from '../json';
import type { Reading } from '../spec/read-request';
import { CREATIONS, type Draft, MONITOR, type Request } from './request';

export interface Answer {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  text: string;
  /** `undefined` unless the body is JSON in UTF-8. */
  json: unknown;
  /** When its head arrived. */
  atMs: number;
}

/** What the check had done to the dependencies when it sent a request. */
export interface Conditions {
  orderApiAway?: boolean;
  /** `slow` still acknowledges in time. */
  kafka?: 'slow' | 'failing' | 'away';
}

/** One request to the candidate, and all that came of it. */
export interface Exchange {
  request: Request;
  /** What the request was drawn from. It decides what the Order API does with its calls. */
  data: Data;
  reading: Reading;
  conditions: Conditions;
  sentAtMs: number;
  answer?: Answer;
  /** Why there is no answer. */
  silence?: string;
  /** The service had closed the kept connection on which it was sent. */
  wasOnStaleConnection?: boolean;
  endedAtMs?: number;
  calls: Call[];
  /** How long the Order API was told to take over each call. */
  delaysMs?: Map<Call, number>;
  records: CapturedRecord[];
  /** Its answer was the right one, so what follows from it can be judged too. */
  passed?: boolean;
  /** Set by a 202. `finalView` is the first answer that showed the monitor to have ended. */
  monitor?: { id: string; finalView?: Answer };
}

export const isCreation = ({ request }: Exchange): boolean =>
  CREATIONS.some((one) => one === request.operation);

export const delayOf = (call: Call, { delaysMs }: Exchange): number => delaysMs?.get(call) ?? 0;

export const keyOf = (call: Call): string | undefined => call.headers['idempotency-key']?.toLowerCase();

export const tookMs = ({ sentAtMs, endedAtMs = sentAtMs }: Exchange): number => endedAtMs - sentAtMs;

export function describeAnswer({ answer, silence = 'no answer' }: Exchange): string {
  return answer ? `${answer.status} ${clip(answer.text)}`.trim() : silence;
}

/** The `response` that a monitor shows once it has ended. */
export function responseIn({ answer }: Exchange): Fields | undefined {
  const { response } = fieldsOf(answer?.json);
  return isRecord(response) ? response : undefined;
}

/** The request that reads the monitor which a 202 has named. */
export const monitorOf = ({ monitor }: Exchange): Draft => ({ to: MONITOR, with: { id: monitor?.id } });

export function creationShownBy({ request }: Exchange, all: readonly Exchange[]): Exchange | undefined {
  return request.operation === MONITOR
    ? all.find(({ monitor }) => monitor?.id === request.path.id)
    : undefined;
}
