import type { CheckResult, Finding, RunResult } from '../../../src/conformance/run-result';
import type { TimelineEvent } from '../../../src/support/timeline/timeline';

const json = [{ name: 'content-type', value: 'application/json' }];
const order = '{"productid":17,"count":2}';
const product = '{"id":17,"name":"Lamp","inventory":4}';
const search = 'GET /findAvailableProducts?type=gadget&from-date=2025-01-01&to-date=2025-03-31';

// prettier-ignore
const TIMED_OUT: TimelineEvent[] = [
  { atMs: 0, from: 'client', to: 'bff', kind: 'request', label: 'POST /orders', headers: json, body: order },
  { atMs: 4, from: 'bff', to: 'order-api', kind: 'request', label: 'POST /orders', headers: json, body: order },
  { atMs: 5, from: 'order-api', to: 'order-api', kind: 'fault', label: 'stores, then hangs' },
  { atMs: 1007, from: 'bff', to: 'client', kind: 'response', label: '503', status: 503, headers: json, body: '{"status":503,"error":"Service Unavailable","message":"timed out"}' },
];

// prettier-ignore
export const SEARCHED: TimelineEvent[] = [
  { atMs: 0, from: 'client', to: 'bff', kind: 'request', label: search, headers: [{ name: 'pageSize', value: '10' }] },
  { atMs: 3, from: 'bff', to: 'order-api', kind: 'request', label: 'GET /products?type=gadget' },
  { atMs: 6, from: 'order-api', to: 'bff', kind: 'response', label: '200', status: 200, headers: json, body: `[${product}]` },
  { atMs: 9, from: 'bff', to: 'kafka', kind: 'record', label: 'product-queries', body: product },
  { atMs: 11, from: 'kafka', to: 'bff', kind: 'ack', label: 'acknowledged' },
  { atMs: 12, from: 'bff', to: 'client', kind: 'response', label: '200', status: 200, headers: json, body: `[${product}]` },
];

export function aFinding(changes: Partial<Finding> = {}): Finding {
  return {
    rule: 'ERROR-4',
    cause: 'creation-timeout',
    summary: 'A creation that times out is not answered 202',
    expected: 'status 202',
    found: 'status 503',
    ...changes,
  };
}

export function aCheck(id: string, changes: Partial<CheckResult> = {}): CheckResult {
  return {
    id,
    title: 'A search publishes its first product',
    level: 'core',
    covers: ['EVENT-1'],
    status: 'passed',
    durationMs: 12.4,
    findings: [],
    timeline: SEARCHED,
    answers: [{ operation: 'GET /findAvailableProducts', status: 200 }],
    log: '',
    rerun: `product-bff conform --cmd "java -jar app.jar" --seed 4711 --only ${id}`,
    ...changes,
  };
}

export function aFailure(id: string, finding: Partial<Finding> = {}, changes: Partial<CheckResult> = {}) {
  return aCheck(id, {
    title: 'An order stored downstream but answered too late is created once',
    covers: ['ERROR-4', 'MONITOR-1'],
    status: 'failed',
    durationMs: 1009,
    findings: [aFinding(finding)],
    timeline: TIMED_OUT,
    answers: [{ operation: 'POST /orders', status: 503 }],
    log: 'WARN OrderClient: read timed out\n',
    ...changes,
  });
}

export function unfinished(id: string, status: 'not-run' | 'error', reason: string) {
  return aCheck(id, { status, reason, covers: ['ORDERS-1'], durationMs: 0, timeline: [], answers: [] });
}

export function aRun(checks: CheckResult[], changes: Partial<RunResult> = {}): RunResult {
  const rules = {
    'ERROR-4': [
      'What the Order API does decides the answer:',
      '',
      '| The Order API… | A read | A creation |',
      '|---|---|---|',
      '| does not answer within `ORDER_API_TIMEOUT_MS` | 429 | 202 |',
      '| refuses the connection | 503 | 503 |',
      '',
      'Extra fields are dropped.',
    ].join('\n'),
    'EVENT-1': 'A search that answers 200 with products publishes one record: the first product.',
    'EVENT-3': 'The record has no headers.',
    'MONITOR-1': 'A 202 is sent without waiting for any retry. It has no body, and a `Link` header.',
    'MONITOR-5': 'An unknown monitor is 404.',
    'ORDERS-1': "`GET /orders` returns the Order API's orders.",
  };
  return {
    verdict: checks.every(({ status }) => status === 'passed') ? 'passed' : 'failed',
    candidate: 'java -jar app.jar',
    level: 'core',
    seed: 4711,
    startedAt: '2025-03-01T10:00:00.000Z',
    durationMs: 31_250.5,
    rules: Object.entries(rules).map(([id, text]) => ({ id, level: 'core', text })),
    operations: [
      { operation: 'GET /findAvailableProducts', statuses: [200, 400, 429, 502, 503] },
      { operation: 'POST /orders', statuses: [201, 202, 400, 502, 503] },
    ],
    checks,
    log: 'Started in 2.1 s\n',
    ...changes,
  };
}

export function many<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Two defects, and a check of every status. */
export function mixedRun(passing = 2): RunResult {
  const header = {
    rule: 'EVENT-3',
    cause: 'record-headers',
    summary: 'A record has headers',
    expected: 'no headers',
    found: '__TypeId__: com.example.ProductMessage',
  };
  const areas = ['search', 'input', 'products', 'errors'];
  return aRun([
    ...many(passing, (index) => aCheck(`${areas[index % areas.length]}/case-${index}`)),
    aCheck('events/no-headers', { status: 'failed', findings: [header] }),
    aFailure('orders/timeout'),
    aFailure('orders/late-answer', { consequence: 'no monitor to poll' }),
    aFailure('monitors/ends', { consequence: 'no monitor to poll' }),
    unfinished('orders/list', 'not-run', 'the run was interrupted'),
    unfinished('orders/single', 'error', 'the sandbox lost its port'),
  ]);
}

export const AWKWARD =
  '</pre></script><img src=x onerror="document.title=1">]]>&amp;\'\x1b]0;title\x07\x1b[2J\x9b31m\r\0\u202e\ud800\uffff';

/** `text` in every place that a candidate or a pack can fill. */
export function runSaying(text: string, changes: Partial<RunResult> = {}): RunResult {
  const event = { ...TIMED_OUT[0], label: text, body: text, headers: [{ name: text, value: text }] };
  const finding = { rule: text, cause: text, summary: text, expected: text, found: text, consequence: text };
  const check = { title: text, log: text, rerun: text, covers: [text], timeline: [event] };
  const answers = [{ operation: text, status: 200 }];
  return aRun(
    [
      aFailure(`${text}/a`, finding, { ...check, answers }),
      unfinished('b', 'not-run', text),
      unfinished('c', 'error', text),
    ],
    { candidate: text, log: text, reason: text, rules: [{ id: text, level: 'core', text }], ...changes },
  );
}
