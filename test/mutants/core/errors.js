const { ADAPTER, CONTRACT, FAILURE, FILTER, MAPPING, MONITOR, ORDER_API, RETRY_AFTER } = require('../files');
const { before, patch } = require('../patch');

module.exports = [
  {
    id: 'error-body-has-a-code',
    mistake: 'The error body has a fifth field.',
    rule: 'ERROR-1',
    patches: [patch(FAILURE, "'Error', message }", "'Error', message, code: this.code }")],
    checks: ['monitor/unknown', 'read/orders/answers-500'],
  },
  {
    id: 'throttle-with-a-body',
    mistake: 'A 429 carries the usual error body.',
    rule: 'ERROR-2',
    patches: [patch(FILTER, 'failure.status === 429 ? undefined : ', '')],
    checks: ['read/search/throttled-for-seconds'],
  },
  {
    id: 'retry-after-unbounded',
    mistake: "The Order API's Retry-After is passed on, however long.",
    rule: 'ERROR-2',
    patches: [patch(RETRY_AFTER, 'MAX_SECONDS = 60', 'MAX_SECONDS = Infinity')],
    checks: ['read/orders/throttled-for-an-hour'],
  },
  {
    id: 'connection-error-shown',
    mistake: "The message quotes the HTTP client's error, address and all.",
    rule: 'ERROR-3',
    patches: [patch(MAPPING, "'The Order API cannot be reached.'", 'outcome.detail')],
    checks: ['read/orders/connection-refused'],
  },
  {
    id: 'refusal-quoted-whole',
    mistake: "The Order API's refusal is quoted with any secret or stack trace in it.",
    rule: 'ERROR-3',
    patches: [patch(MAPPING, 'refusalReason(outcome.body, secrets)', 'outcome.body')],
    checks: ['leaks/create-order/api-key-in-a-400', 'leaks/create-product/stack-trace-in-a-400'],
  },
  ...[
    [503, 'order-api-down'],
    [400, 'creation-refused'],
    [429, 'read-timed-out'],
  ].map(([status, code]) => ({
    id: `creation-timeout-${status}`,
    mistake: `A creation that times out gets ${status}, not 202 and a monitor.`,
    rule: 'ERROR-4',
    patches: [
      before(
        MAPPING,
        "if (outcome.kind === 'timed-out' ||",
        `if (outcome.kind === 'timed-out') return { state: 'failed', failure: new Failure('${code}', 'Too slow.') };`,
      ),
    ],
    checks: ['orders/late-answer-creates-once', 'products/late-answer-creates-once'],
  })),
  {
    id: 'read-timeout-503',
    mistake: 'A read that times out gets 503, not 429.',
    rule: 'ERROR-4',
    patches: [patch(MAPPING, "'read-timed-out'", "'order-api-down'")],
    checks: ['read/search/times-out'],
  },
  {
    id: 'any-2xx-is-created',
    mistake: 'Any 2xx from the Order API is taken for its 201.',
    rule: 'ERROR-4',
    patches: [patch(MAPPING, 'outcome.status === 201', 'outcome.status < 300')],
    checks: ['creation/create-order/answers-200'],
  },
  {
    id: 'denied-key-blames-the-caller',
    mistake: "The Order API's 401 or 403 to a creation becomes the caller's 400.",
    rule: 'ERROR-4',
    patches: [patch(MAPPING, '[400, 404, 422]', '[400, 401, 403, 404, 422]')],
    checks: ['creation/create-product/answers-401', 'creation/create-order/answers-403'],
  },
  {
    id: 'resends-after-5xx',
    mistake: 'A call that got a 5xx is sent again while the caller waits.',
    rule: 'ERROR-4',
    patches: [
      patch(
        ORDER_API,
        'const outcome = await this.transport.send(call);',
        'let outcome = await this.transport.send(call); if (outcome.status >= 500) outcome = await this.transport.send(call);',
      ),
    ],
    checks: ['read/search/answers-503', 'creation/create-order/answers-500'],
  },
  {
    id: 'answers-converted',
    mistake: "Values of the wrong type in the Order API's answers are converted, not refused.",
    rule: 'ERROR-4',
    patches: [patch(CONTRACT, 'meta: false', 'meta: false, coerceTypes: true')],
    checks: ['answer/search/inventory-text', 'answer/create-order/id-text'],
  },
  {
    id: 'error-page-for-browsers',
    mistake: "A caller that prefers HTML gets the framework's error page.",
    rule: 'ERROR-1',
    patches: [
      before(
        FILTER,
        'reply.request.failure =',
        "if (reply.request.headers.accept.includes('html')) return void reply.code(failure.status).type('text/html').send('<h1>Error</h1>');",
      ),
    ],
    checks: ['read/errors-for-a-browser'],
  },
  {
    id: 'broken-answer-quoted',
    mistake: 'The 502 quotes an answer that is not JSON, with any secret in it.',
    rule: 'ERROR-3',
    patches: [patch(CONTRACT, "'is not JSON'", '`is not JSON: ${text}`')],
    checks: ['leaks/search/secrets-in-a-broken-answer'],
  },
  {
    id: 'monitor-shows-location',
    mistake: "A monitor shows the Location of the Order API's 201, and so its address.",
    rule: 'ERROR-3',
    patches: [
      before(ADAPTER, 'status = statusCode;', 'globalThis.lastLocation = headers.location;'),
      patch(
        MONITOR,
        '{ id }, headers: []',
        "{ id }, headers: lastLocation ? [{ name: 'Location', value: lastLocation }] : []",
      ),
    ],
    checks: ['leaks/monitor/location-of-a-201'],
  },
  {
    id: 'id-zero-is-missing',
    mistake: "An id of 0 in the Order API's 201 is taken for no id.",
    rule: 'ERROR-4',
    patches: [patch(CONTRACT, 'if (keepsPromise(value))', 'if (keepsPromise(value) && value.id !== 0)')],
    checks: ['answer/create-order/id-zero'],
  },
  {
    id: 'outage-outlasts-its-cause',
    mistake: 'After one refused search, a circuit breaker fails searches for a minute.',
    rule: 'ERROR-4',
    patches: [
      before(
        ORDER_API,
        'const outcome = await this.transport',
        "if (operation === 'GET /products' && Date.now() < this.openUntilMs) return { kind: 'refused' };",
      ),
      before(
        ORDER_API,
        'const answered =',
        "if (outcome.kind === 'refused') this.openUntilMs = Date.now() + 60_000;",
      ),
    ],
    checks: ['read/search/connection-refused'],
  },
];
