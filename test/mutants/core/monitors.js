const { before, declare, patch } = require('../patch');
const { keepCallsOpen, RETRY, showCallersHeaders } = require('../shared-patches');

module.exports = [
  {
    id: 'no-monitor-link',
    mistake: 'The 202 has no Link to its monitor.',
    rule: 'MONITOR-1',
    patches: [patch('creations.js', 'Link:', 'Location:')],
    checks: ['orders/late-answer-creates-once', 'products/late-answer-creates-once'],
  },
  {
    id: 'accepted-with-a-body',
    mistake: "The 202 has the monitor's id as its body.",
    rule: 'MONITOR-1',
    patches: [patch('creations.js', 'status: 202,', 'status: 202, body: { id },')],
    checks: ['orders/late-answer-creates-once'],
  },
  {
    id: 'pending-response-null',
    mistake: 'A monitor that has not ended shows "response": null.',
    rule: 'MONITOR-2',
    patches: [
      patch(
        'monitors.js',
        'body: monitor }',
        'body: { request: monitor.request, response: monitor.response ?? null } }',
      ),
    ],
    checks: ['monitor/create-order/shows-its-request'],
  },
  {
    id: 'retries-only-when-polled',
    mistake: 'A monitor is retried only once someone has polled it.',
    rule: 'MONITOR-3',
    patches: [
      declare('monitors.js', 'async function followUp', 'const polled = new Set();'),
      before('monitors.js', 'return { status: 200', 'polled.add(monitor);'),
      patch('monitors.js', RETRY, `if (polled.has(monitor)) ${RETRY}`),
    ],
    checks: ['orders/late-answer-creates-once'],
  },
  {
    id: 'retries-one-at-a-time',
    mistake: 'One worker makes all retries, so one that hangs holds up the rest.',
    rule: 'MONITOR-3',
    patches: [
      declare('monitors.js', 'async function followUp', 'let turn = Promise.resolve();'),
      patch(
        'monitors.js',
        'await attemptCreation(creation)',
        'await (turn = turn.then(() => attemptCreation(creation)))',
      ),
    ],
    checks: ['monitor/hanging-retries-hold-nobody-up'],
  },
  {
    id: 'three-retries-only',
    mistake: 'A monitor gives up after three retries, well within its first 10 seconds.',
    rule: 'MONITOR-3',
    patches: [
      patch(
        'monitors.js',
        'while (!monitor.response)',
        'for (let retries = 0; retries < 3 && !monitor.response; retries += 1)',
      ),
      patch(
        'monitors.js',
        `${RETRY}\n  }`,
        `${RETRY}\n  }\n  monitor.response ??= responseTo({ state: 'failed', error: new HttpError(503, 'No retry got through.') });`,
      ),
    ],
    checks: ['monitor/create-order/keeps-trying-for-10-seconds'],
  },
  {
    id: 'monitor-never-reaches-201',
    mistake: 'A retry succeeds, but the monitor goes on showing no response.',
    rule: 'MONITOR-4',
    patches: [
      patch(
        'monitors.js',
        RETRY,
        `const attempt = await attemptCreation(creation);
    if (attempt.state === 'created') return;
    monitor.response = responseTo(attempt);`,
      ),
    ],
    checks: ['orders/late-answer-creates-once'],
  },
  {
    id: 'ended-monitor-changes',
    mistake: "An ended monitor's error gets a new timestamp at each poll.",
    rule: 'MONITOR-4',
    patches: [
      before(
        'monitors.js',
        'return { status: 200',
        'if (monitor.response?.body.timestamp) monitor.response.body.timestamp = new Date().toISOString();',
      ),
    ],
    checks: ['monitor/create-order/ends-after-422'],
  },
  {
    id: 'monitor-ends-on-5xx',
    mistake: 'A 5xx to a retry ends the monitor.',
    rule: 'MONITOR-3',
    patches: [patch('monitors.js', "state === 'failed'", 'error')],
    checks: ['monitor/create-product/tries-again-after-500'],
  },
  {
    id: 'unknown-monitor-200',
    mistake: 'An unknown monitor answers 200, as if it were pending.',
    rule: 'MONITOR-5',
    patches: [
      patch(
        'monitors.js',
        "throw new HttpError(404, 'There is no such monitor.');",
        "return { status: 200, body: { request: { method: 'POST', body: {}, headers: [] } } };",
      ),
    ],
    checks: ['monitor/unknown'],
  },
  {
    id: 'unknown-monitor-400',
    mistake: 'An unknown monitor answers 400.',
    rule: 'MONITOR-5',
    patches: [patch('monitors.js', 'HttpError(404', 'HttpError(400')],
    checks: ['monitor/unknown'],
  },
  {
    id: 'monitor-shows-api-key',
    mistake: "A monitor shows its call's headers, Authenticate among them.",
    rule: 'MONITOR-6',
    patches: [
      patch(
        'monitors.js',
        'fields, headers: []',
        "fields, headers: [{ name: 'Authenticate', value: process.env.ORDER_API_KEY }]",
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
      patch('order-api.js', "{ state: 'unanswered' }", "{ state: 'unanswered', trouble }"),
      patch('creations.js', 'startMonitor(creation)', 'startMonitor(creation, attempt)'),
      patch('monitors.js', 'startMonitor(creation)', 'startMonitor(creation, { trouble })'),
      patch(
        'monitors.js',
        'followUp(monitor, creation);',
        "if (trouble === 'timed-out') followUp(monitor, creation);",
      ),
    ],
    checks: ['creation/create-order/dropped-twice'],
  },
  {
    id: 'monitor-retries-a-408',
    mistake: 'Not only a 408 to a retry is tried again, which is allowed, but any unexpected 4xx.',
    rule: 'ERROR-4',
    patches: [
      patch(
        'monitors.js',
        "state === 'failed'",
        "state === 'failed' && !/status 4\\d\\d/.test(error.message)",
      ),
    ],
    checks: ['monitor/create-order/ends-after-410'],
  },
  {
    id: 'accepted-after-a-retry',
    mistake: 'A creation that times out is tried once more before its 202 is sent.',
    rule: 'MONITOR-1',
    patches: [before('creations.js', 'const id =', 'await attemptCreation(creation);')],
    checks: ['monitor/create-order/shows-its-request'],
  },
  {
    id: 'pauses-double',
    mistake: 'The pauses are 1, 2 and then 4 seconds, within the first 10.',
    rule: 'MONITOR-3',
    patches: [
      patch(
        'monitors.js',
        'while (!monitor.response)',
        'for (let pauseMs = 1000; !monitor.response; pauseMs *= 2)',
      ),
      patch('monitors.js', 'sleep(PAUSE_MS)', 'sleep(pauseMs)'),
    ],
    checks: ['monitor/create-product/keeps-trying-for-10-seconds'],
  },
  {
    id: 'one-attempt-after-the-end',
    mistake: 'A retry that was already scheduled is still made after the monitor has ended.',
    rule: 'MONITOR-4',
    patches: [
      patch(
        'monitors.js',
        'followUp(monitor, creation);',
        'followUp(monitor, creation).then(() => setTimeout(attemptCreation, 2500, creation));',
      ),
    ],
    checks: ['orders/late-answer-creates-once'],
  },
  {
    id: 'call-open-for-ever',
    mistake: "A creation's call stays open after the 202, and is never given up.",
    rule: 'MONITOR-7',
    patches: keepCallsOpen(100_000),
    checks: ['monitor/open-calls-are-given-up'],
  },
  {
    id: 'retry-has-no-timeout',
    mistake: 'The first call is given up at the timeout, but a retry never is.',
    rule: 'MONITOR-7',
    patches: [
      patch('monitors.js', 'attemptCreation(creation)', 'attemptCreation({ ...creation, isRetry: true })'),
      patch('order-api.js', 'fields, key })', 'fields, key, isRetry })'),
      patch('order-api.js', "method: 'POST',", "method: 'POST', isRetry,"),
      patch('transport.js', 'headers, body })', 'headers, body, isRetry })'),
      patch('transport.js', 'signal, agent', 'signal: isRetry ? undefined : signal, agent'),
    ],
    checks: ['monitor/open-calls-are-given-up'],
  },
  {
    id: 'late-answer-stops-the-retries',
    mistake: 'A call stays open, and its late answer stops the retries but does not end the monitor.',
    rule: 'MONITOR-3',
    patches: keepCallsOpen(20, 'if (responseTo(await call)) return;'),
    checks: ['monitor/create-order/first-call-answered-late'],
  },
];
