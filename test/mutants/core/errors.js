const { before, declare, patch } = require('../patch');

module.exports = [
  {
    id: 'error-body-has-a-code',
    mistake: 'The error body has a fifth field.',
    rule: 'ERROR-1',
    patches: [patch('errors.js', '[status], message }', '[status], message, code: `E${status}` }')],
    checks: ['monitor/unknown', 'read/orders/answers-500'],
  },
  {
    id: 'throttle-with-a-body',
    mistake: 'A 429 carries the usual error body.',
    rule: 'ERROR-2',
    patches: [patch('errors.js', 'status === 429 ? undefined : ', '')],
    checks: ['read/search/throttled-for-seconds'],
  },
  {
    id: 'retry-after-unbounded',
    mistake: "The Order API's Retry-After is passed on, however long.",
    rule: 'ERROR-2',
    patches: [
      patch(
        'order-api.js',
        'Math.min(Math.max(Math.ceil(retryAfter) || 1, 1), 60)',
        'Math.max(Math.ceil(retryAfter) || 1, 1)',
      ),
    ],
    checks: ['read/orders/throttled-for-an-hour'],
  },
  {
    id: 'connection-error-shown',
    mistake: "The message quotes the HTTP client's error, address and all.",
    rule: 'ERROR-3',
    patches: [
      patch('transport.js', ": 'dropped' }", ": 'dropped', detail: error.message }"),
      patch('order-api.js', 'throw unreachable();', 'throw new HttpError(503, answer.detail);'),
    ],
    checks: ['read/orders/connection-refused'],
  },
  {
    id: 'refusal-quoted-whole',
    mistake: "The Order API's refusal is quoted with any secret or stack trace in it.",
    rule: 'ERROR-3',
    patches: [
      patch('order-api.js', "'The Order API refused the request.'", '`The Order API said: ${answer.text}`'),
    ],
    checks: ['leaks/create-order/api-key-in-a-400', 'leaks/create-product/stack-trace-in-a-400'],
  },
  {
    id: 'refusal-cleaned-as-text',
    mistake: "Secrets are sought in the text of the Order API's refusal, where JSON's escapes hide them.",
    rule: 'ERROR-3',
    patches: [
      patch(
        'order-api.js',
        "'The Order API refused the request.'",
        "answer.text.includes(process.env.ORDER_API_KEY) || /http:|\\.java/.test(answer.text) ? 'Refused.' : `Refused: ${answer.text}`",
      ),
    ],
    checks: ['dialect/escapes/operations'],
  },
  ...[503, 400, 429].map((status) => ({
    id: `creation-timeout-${status}`,
    mistake: `A creation that times out gets ${status}, not 202 and a monitor.`,
    rule: 'ERROR-4',
    patches: [
      before(
        'order-api.js',
        "if (trouble === 'refused')",
        `if (trouble === 'timed-out') throw ${status === 429 ? 'tryLater(1)' : `new HttpError(${status}, 'The Order API is too slow.')`};`,
      ),
    ],
    checks: ['orders/late-answer-creates-once', 'products/late-answer-creates-once'],
  })),
  {
    id: 'read-timeout-503',
    mistake: 'A read that times out gets 503, not 429.',
    rule: 'ERROR-4',
    patches: [patch('order-api.js', "  if (answer.trouble === 'timed-out') throw tryLater(1);\n", '')],
    checks: ['read/search/times-out'],
  },
  {
    id: 'any-2xx-is-created',
    mistake: 'Any 2xx from the Order API is taken for its 201.',
    rule: 'ERROR-4',
    patches: [patch('order-api.js', 'status !== 201', 'status >= 300')],
    checks: ['creation/create-order/answers-202'],
  },
  {
    id: 'denied-key-blames-the-caller',
    mistake: "The Order API's 401 or 403 to a creation becomes the caller's 400.",
    rule: 'ERROR-4',
    patches: [
      patch('order-api.js', 'status === 429 || isOutage(answer)', 'status === 429 || status >= 500'),
      patch('order-api.js', '[400, 404, 422]', '[400, 401, 403, 404, 422]'),
    ],
    checks: ['creation/create-product/answers-401', 'creation/create-order/answers-403'],
  },
  {
    id: 'resends-after-5xx',
    mistake: 'A call that got a 5xx is sent again while the caller waits.',
    rule: 'ERROR-4',
    patches: [
      patch(
        'transport.js',
        'module.exports = { send };',
        `async function sendWithRetry(call) {
  const answer = await send(call);
  return answer.status >= 500 ? send(call) : answer;
}

module.exports = { send: sendWithRetry };`,
      ),
    ],
    checks: ['read/search/answers-503', 'creation/create-order/answers-500'],
  },
  {
    id: 'answers-converted',
    mistake: "Values of the wrong type in the Order API's answers are converted, not refused.",
    rule: 'ERROR-4',
    patches: [
      before(
        'order-api.js',
        'const field = badField',
        'for (const name in shape) if (shape[name](Number(item?.[name]))) item[name] = Number(item[name]);',
      ),
    ],
    checks: ['answer/search/inventory-text', 'answer/create-order/id-text'],
  },
  {
    id: 'error-page-for-browsers',
    mistake: "A caller that prefers HTML gets the framework's error page.",
    rule: 'ERROR-1',
    patches: [
      before(
        'server.js',
        'if (body !== undefined)',
        `if (status >= 400 && request.headers.accept?.includes('html')) {
    return response.writeHead(status, { 'Content-Type': 'text/html' }).end('<h1>Error</h1>');
  }`,
      ),
    ],
    checks: ['read/errors-for-a-browser'],
  },
  {
    id: 'broken-answer-quoted',
    mistake: 'The 502 quotes an answer that is not JSON, with any secret in it.',
    rule: 'ERROR-3',
    patches: [patch('order-api.js', "'is not JSON'", '`is not JSON: ${text}`')],
    checks: ['leaks/search/secrets-in-a-broken-answer'],
  },
  {
    id: 'monitor-shows-location',
    mistake: "A monitor shows the Location of the Order API's 201, and so its address.",
    rule: 'ERROR-3',
    patches: [
      patch('order-api.js', 'CREATED) }', 'CREATED), location: answer.headers.location }'),
      patch('monitors.js', '{ state, body, error }', '{ state, body, error, location }'),
      patch(
        'monitors.js',
        'body, headers: []',
        "body, headers: location ? [{ name: 'Location', value: location }] : []",
      ),
    ],
    checks: ['leaks/monitor/location-of-a-201'],
  },
  {
    id: 'id-zero-is-missing',
    mistake: "An id of 0 in the Order API's 201 is taken for no id.",
    rule: 'ERROR-4',
    patches: [patch('order-api.js', '{ id: isInteger }', '{ id: (id) => id && isInteger(id) }')],
    checks: ['answer/create-order/id-zero'],
  },
  {
    id: 'outage-outlasts-its-cause',
    mistake: 'After one refused search, a circuit breaker fails searches for a minute.',
    rule: 'ERROR-4',
    patches: [
      declare('order-api.js', 'async function readList', 'const brokenUntilMs = {};'),
      patch(
        'order-api.js',
        'const items = resultOfRead(await get(path, headers));',
        `const [route] = path.split('?');
  if (Date.now() < brokenUntilMs[route]) throw unreachable();
  const answer = await get(path, headers);
  if (answer.trouble === 'refused') brokenUntilMs[route] = Date.now() + 60_000;
  const items = resultOfRead(answer);`,
      ),
    ],
    checks: ['read/search/connection-refused'],
  },
];
