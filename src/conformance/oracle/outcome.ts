// ERROR-4, as data, with the other readings that "Left free" allows and the ones that Production insists on.
import type { Call } from '../../sandbox/order-api/simulator';
import type { Cause } from '../defects';
import { fieldsOf, parseJson } from '../json';
import { breach, type Schema } from '../spec/schema';
import type { Specs } from '../spec/specs';
import { delayOf, type Exchange } from '../stage/exchange';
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
  gateway: { read: [503], creation: [202, 503], cause: 'failure-not-503' },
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

export interface Outcome extends Row {
  kind: keyof typeof TABLE;
  /** Completes "the Order API…". */
  text: string;
  body?: unknown;
  /** Production allows only this reading, so `cause` stands for any other. */
  isPinned?: boolean;
}

/** The ways in which a service may take one call. The first is the one that ERROR-4 states. */
export type Outcomes = [Outcome, ...Outcome[]];

export function outcome(kind: Outcome['kind'], text: string, body?: unknown): Outcome {
  return { kind, text, body, ...TABLE[kind] };
}

export const isDrop = ({ kind }: Outcome): boolean => kind === 'dropped' || kind === 'cut';

export function isSoldOut(product: unknown): boolean {
  const { inventory } = fieldsOf(product);
  return Number.isInteger(inventory) && Number(inventory) < 1;
}

function asSuccess(schema: Schema, text: string, body: unknown): Outcome {
  const problem = body === undefined ? 'body is not JSON' : breach(schema, body);
  return problem ? outcome('broken', `${text}, but its ${problem}`, body) : outcome('success', text, body);
}

/** With `pins`, TRUTH-2 and TRUTH-5 decide what Core leaves free. */
export function outcomesOfAnswer(
  specs: Specs,
  route: string,
  { status, bodyText }: { status: number; bodyText: string },
  pins = false,
): Outcomes {
  const [text, body] = [`answered ${status}`, parseJson(bodyText)];
  const success = route.startsWith('POST') ? 201 : 200;
  const schema = specs.orderApi.get(route)?.responses.get(success) ?? {};
  const either = (stated: Outcome, other: Outcome, cause: Cause = 'gateway-answer-wrong'): Outcomes =>
    pins ? [{ ...other, cause, isPinned: true }] : [stated, other];

  if (status === success) {
    const stated = asSuccess(schema, text, body);
    if (route !== 'GET /products' || !Array.isArray(body) || !body.some(isSoldOut)) return [stated];
    const restocked = body.map((one: unknown) => (isSoldOut(one) ? { ...fieldsOf(one), inventory: 1 } : one));
    if (breach(schema, restocked)) return [stated];
    const leftOut = outcome('success', `${text}, with a sold-out product`, body);
    return either(stated, leftOut, 'sold-out-not-left-out');
  }
  if (status === 200 && asSuccess(schema, text, body).kind === 'success') {
    return either(outcome('odd', text), outcome('success', text, body));
  }
  if (status === 502 || status === 504) {
    const stated = outcome('gateway', text);
    return pins ? either(stated, { ...stated, creation: [202] }) : [stated];
  }
  if (status === 408) return either(outcome('odd', text), outcome('failing', text));
  if (status === 404 && body === undefined) {
    const [stated, other] = [outcome('refusal', text), outcome('failing', `${text} without JSON`)];
    // No rule says whether having no body is having one that is not JSON.
    return bodyText === '' ? [stated, other] : either(stated, other);
  }
  if (status === 429) return [outcome('throttled', text)];
  if (status >= 500 || status === 401 || status === 403) return [outcome('failing', text)];
  if ([400, 404, 422].includes(status)) return [outcome('refusal', text)];
  return [outcome(status === 409 ? 'conflict' : 'odd', text)];
}

/** What the Order API did with one call, as a monitor sees it: a late answer may count or not (MONITOR-7). */
export function outcomesOf(call: Call, exchange: Exchange, context: Context): Outcomes {
  const { fault, answer, route = '' } = call;
  const { specs, orderApiMs, level, edition } = context;
  if (fault === 'drop-mid-body') return [outcome('cut', 'dropped the connection halfway through its answer')];
  if (fault?.endsWith('drop')) return [outcome('dropped', 'dropped the connection')];
  const timeout = outcome('timeout', `did not answer within ${orderApiMs} ms`);
  if (!answer) return [timeout];
  const pins = level === 'production' && edition > 1;
  const answered = outcomesOfAnswer(specs, route, answer, pins);
  return delayOf(call, exchange) > orderApiMs ? [timeout, ...answered] : answered;
}

/** The same, as a waiting caller sees it. Only Production says that a slow body must be given up (EXACT-1). */
export function outcomesForCaller(call: Call, exchange: Exchange, context: Context): Outcomes {
  const [first, ...others] = outcomesOf(call, exchange, context);
  const mayWait = call.fault === 'trickle' && context.level === 'core';
  return first.kind === 'timeout' && !mayWait ? [first] : [first, ...others];
}
