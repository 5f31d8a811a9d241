const { CREATIONS, MONITOR, MONITOR_ROUTE, ORDER_API, REPLY, RETRY, WORKER } = require('../files');
const { before, patch } = require('../patch');

const { showCallersHeaders } = require('../callers-headers');

const ON_FAILURE = "if (attempt.state === 'failed')";

module.exports = [
  {
    id: 'no-monitor-link',
    mistake: 'The 202 has no Link to its monitor.',
    rule: 'MONITOR-1',
    patches: [patch(REPLY, ".header('Link',", ".header('Location',")],
    checks: ['orders/late-answer-creates-once', 'products/late-answer-creates-once'],
  },
  {
    id: 'accepted-with-a-body',
    mistake: "The 202 has the monitor's id as its body.",
    rule: 'MONITOR-1',
    patches: [patch(REPLY, '.send();', '.send({ id: creation.monitorId });')],
    checks: ['orders/late-answer-creates-once'],
  },
  {
    id: 'pending-response-null',
    mistake: 'A monitor that has not ended shows "response": null.',
    rule: 'MONITOR-2',
    patches: [patch(MONITOR, '? { request }', '? { request, response }')],
    checks: ['monitor/create-order/shows-its-request'],
  },
  {
    id: 'retries-only-when-polled',
    mistake: 'A monitor is retried only once someone has polled it.',
    rule: 'MONITOR-3',
    patches: [
      before(MONITOR_ROUTE, 'return viewOf(', '(this.store.polled ??= new Set()).add(id);'),
      before(RETRY, 'const deadlineAtMs =', 'if (!this.store.polled?.has(monitor.id)) return undefined;'),
    ],
    checks: ['orders/late-answer-creates-once'],
  },
  {
    id: 'retries-one-at-a-time',
    mistake: 'One worker makes all retries, so one that hangs holds up the rest.',
    rule: 'MONITOR-3',
    patches: [patch(WORKER, 'this.config.MONITOR_CONCURRENCY -', '1 -')],
    checks: ['monitor/hanging-retries-hold-nobody-up'],
  },
  {
    id: 'three-retries-only',
    mistake: 'A monitor gives up after three retries, well within its first 10 seconds.',
    rule: 'MONITOR-3',
    patches: [patch(RETRY, '>= deadlineAtMs', '>= deadlineAtMs || monitor.attempts > 3')],
    checks: ['monitor/create-order/keeps-trying-for-10-seconds'],
  },
  {
    id: 'monitor-never-reaches-201',
    mistake: 'A retry succeeds, but the monitor goes on showing no response.',
    rule: 'MONITOR-4',
    patches: [patch(RETRY, 'this.end(monitor, createdResponse(attempt.id))', 'undefined')],
    checks: ['orders/late-answer-creates-once'],
  },
  {
    id: 'ended-monitor-changes',
    mistake: "An ended monitor's error gets a new timestamp at each poll.",
    rule: 'MONITOR-4',
    patches: [
      before(
        MONITOR,
        'const request = {',
        'response &&= response.replace(/(?<="timestamp":")[^"]+/, new Date().toISOString());',
      ),
    ],
    checks: ['monitor/create-order/ends-after-422'],
  },
  {
    id: 'monitor-ends-on-5xx',
    mistake: 'A 5xx to a retry ends the monitor.',
    rule: 'MONITOR-3',
    patches: [patch(RETRY, ON_FAILURE, 'if (attempt.failure)')],
    checks: ['monitor/create-product/tries-again-after-500'],
  },
  {
    id: 'unknown-monitor-200',
    mistake: 'An unknown monitor answers 200, as if it were pending.',
    rule: 'MONITOR-5',
    patches: [
      before(
        MONITOR_ROUTE,
        'if (monitor?.subject',
        "if (!monitor) return { request: { method: 'POST', body: {}, headers: [] } };",
      ),
    ],
    checks: ['monitor/unknown'],
  },
  {
    id: 'unknown-monitor-400',
    mistake: 'An unknown monitor answers 400.',
    rule: 'MONITOR-5',
    patches: [patch(MONITOR_ROUTE, "'unknown-monitor'", "'invalid-request'")],
    checks: ['monitor/unknown'],
  },
  {
    id: 'monitor-shows-api-key',
    mistake: "A monitor shows its call's headers, Authenticate among them.",
    rule: 'MONITOR-6',
    patches: [
      patch(
        MONITOR,
        'unknown, headers: []',
        "unknown, headers: [{ name: 'Authenticate', value: process.env.ORDER_API_KEY }]",
      ),
    ],
    checks: ['orders/late-answer-creates-once'],
  },
  {
    id: 'monitor-shows-cookie',
    mistake: "A monitor shows the caller's headers, less Authorization but with Cookie.",
    rule: 'MONITOR-6',
    patches: showCallersHeaders(['authorization']),
    checks: ['monitor/create-product/shows-its-request'],
  },
  {
    id: 'no-retries-after-a-drop',
    mistake: 'A dropped connection gets a 202, but only a timeout starts the retries.',
    rule: 'MONITOR-3',
    patches: [
      before(
        ORDER_API,
        'return creationResult(',
        "if (outcome.kind === 'dropped') (this.dropped ??= new Set()).add(idempotencyKey);",
      ),
      before(
        RETRY,
        'const deadlineAtMs =',
        'if (this.orderApi.dropped?.has(monitor.idempotency_key)) return undefined;',
      ),
    ],
    checks: ['creation/create-order/dropped-twice'],
  },
  {
    id: 'monitor-retries-a-408',
    mistake: "The Order API's 408 to a retry is taken for a timeout, and tried again.",
    rule: 'ERROR-4',
    patches: [
      patch(RETRY, ON_FAILURE, "if (attempt.state === 'failed' && !attempt.failure.message.includes('408'))"),
    ],
    checks: ['monitor/create-product/ends-after-408'],
  },
  {
    id: 'accepted-after-a-retry',
    mistake: 'A creation that times out is tried once more before its 202 is sent.',
    rule: 'MONITOR-1',
    patches: [
      before(
        CREATIONS,
        "if (attempt.state === 'created')",
        "if (attempt.state === 'unanswered') await this.orderApi.create(request, caller);",
      ),
    ],
    checks: ['monitor/create-order/shows-its-request'],
  },
  {
    id: 'pauses-double',
    mistake: 'The pauses are 1, 2 and then 4 seconds, within the first 10.',
    rule: 'MONITOR-3',
    patches: [patch(RETRY, 'nowMs + pauseMs', 'nowMs + 500 * 2 ** monitor.attempts')],
    checks: ['monitor/create-product/keeps-trying-for-10-seconds'],
  },
  {
    id: 'one-attempt-after-the-end',
    mistake: 'A retry that was already scheduled is still made after the monitor has ended.',
    rule: 'MONITOR-4',
    patches: [
      before(
        RETRY,
        'this.metrics.monitorEnded(',
        'setTimeout(() => this.orderApi.create(requestOf(monitor), traceOfMonitor(monitor)), 2500);',
      ),
    ],
    checks: ['orders/late-answer-creates-once'],
  },
];
