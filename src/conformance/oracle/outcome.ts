// ERROR-4, as data.
import type { Call } from '../../sandbox/order-api/simulator';
import type { Cause } from '../defects';
import { parseJson } from '../json';
import { breach } from '../spec/schema';
import type { Specs } from '../spec/specs';
import type { Exchange } from '../stage/exchange';
import type { Context } from './context';

interface Row {
  read: number[];
  creation: number[];
  /** How a monitor ends. Without it, the monitor tries again. */
  retry?: number;
  cause: Cause;
}

const TABLE = {
  success: { read: [200], creation: [201], retry: 201, cause: 'creation-fails' },
  broken: { read: [502], creation: [502], retry: 502, cause: 'broken-answer-not-502' },
  timeout: { read: [429], creation: [202], cause: 'creation-timeout-not-202' },
  throttled: { read: [429], creation: [503], cause: 'throttling-mapped-wrongly' },
  failing: { read: [503], creation: [503], cause: 'failure-not-503' },
  refused: { read: [503], creation: [503], cause: 'refused-connection-not-503' },
  dropped: { read: [503], creation: [202, 503], cause: 'dropped-connection-mapped-wrongly' },
  // Half an answer is both a dropped connection and a body that is not JSON, so either row will do.
  cut: { read: [502, 503], creation: [202, 502, 503], cause: 'dropped-connection-mapped-wrongly' },
  refusal: { read: [502], creation: [400], retry: 400, cause: 'refusal-mapped-wrongly' },
  // Core leaves a 409 open. This is what DURABLE-3 says.
  conflict: { read: [502], creation: [202], cause: 'odd-status-not-502' },
  odd: { read: [502], creation: [502], retry: 502, cause: 'odd-status-not-502' },
} satisfies Record<string, Row>;

export type Kind = keyof typeof TABLE;

export interface Outcome extends Row {
  kind: Kind;
  /** Completes "the Order API…". */
  text: string;
  body?: unknown;
}

export function outcome(kind: Kind, text: string, body?: unknown): Outcome {
  return { kind, text, body, ...TABLE[kind] };
}

export function outcomeOfAnswer(specs: Specs, route: string, status: number, bodyText: string): Outcome {
  const text = `answered ${status}`;
  if (status === (route.startsWith('POST') ? 201 : 200)) {
    const body = parseJson(bodyText);
    const schema = specs.orderApi.get(route)?.responses.get(status) ?? {};
    const problem = body === undefined ? 'body is not JSON' : breach(schema, body);
    return problem ? outcome('broken', `${text}, but its ${problem}`, body) : outcome('success', text, body);
  }
  if (status === 429) return outcome('throttled', text);
  if (status >= 500 || status === 401 || status === 403) return outcome('failing', text);
  if ([400, 404, 422].includes(status)) return outcome('refusal', text);
  return outcome(status === 409 ? 'conflict' : 'odd', text);
}

/** What the Order API did with one call. */
export function outcomeOf(call: Call, { conditions }: Exchange, { specs, orderApiMs }: Context): Outcome {
  const { fault, answer, route = '' } = call;
  if (fault === 'drop-mid-body') return outcome('cut', 'dropped the connection halfway through its answer');
  if (fault?.endsWith('drop')) return outcome('dropped', 'dropped the connection');
  const isLate = fault === 'delay' && (conditions.orderApiDelayMs ?? 0) > orderApiMs;
  if (!answer || isLate) return outcome('timeout', `did not answer within ${orderApiMs} ms`);
  return outcomeOfAnswer(specs, route, answer.status, answer.bodyText);
}

export function isDrop({ kind }: Outcome): boolean {
  return kind === 'dropped' || kind === 'cut';
}
