const { before, declare, patch } = require('../patch');
const { showCallersHeaders } = require('../shared-patches');

const REVERSED_AND_SPACED = `(_, part) =>
  part?.constructor === Object ? Object.fromEntries(Object.entries(part).reverse()) : part, 2`;

const SEND_UNTIL_DEADLINE = `async function deliver(connection, message) {
  for (const untilMs = Date.now() + publishTimeoutMs; ; await sleep(100)) {
    try {
      return await deliverOnce(connection, message);
    } catch (error) {
      if ((error.cause ?? error).name !== 'KafkaJSProtocolError' || Date.now() + 100 > untilMs) throw error;
    }
  }
}`;

const RESEND_FIVE_TIMES = `async function send(call) {
  const signal = AbortSignal.timeout(settings.orderApiTimeoutMs);
  let trouble = 'refused';
  for (let tries = 0; tries < 6; tries += 1) {
    const answer = await sendOnce(call, signal);
    if (!answer.trouble || signal.aborted) return answer;
    if (answer.trouble === 'dropped') trouble = 'dropped';
  }
  return { trouble };
}`;

/** It gives a call up at the timeout, tries again as often and as soon as it may, and shows all that it may. */
module.exports = {
  id: 'eager',
  choices: [
    {
      freedom: 'extra response headers',
      choice: 'Every answer has a Server, a cookie and a Vary.',
      patches: [
        patch(
          'server.js',
          'writeHead(status, headers)',
          "writeHead(status, { ...headers, Server: 'bff/1.0', 'Set-Cookie': 'seen=1', Vary: 'Accept' })",
        ),
      ],
    },
    {
      freedom: '`categories` absent or `[]`',
      choice: 'The record has "categories": [].',
      patches: [
        patch(
          'events.js',
          'stringify({ id, name, inventory',
          'stringify({ id, name, inventory, categories: []',
        ),
      ],
    },
    {
      freedom: 'key order and spacing in JSON',
      choice: 'Answers, calls and records are indented, with their keys reversed.',
      patches: [
        patch('server.js', 'stringify(body)', `stringify(body, ${REVERSED_AND_SPACED})`),
        patch('order-api.js', 'stringify(fields)', `stringify(fields, ${REVERSED_AND_SPACED})`),
        patch('events.js', 'categories: [] })', `categories: [] }, ${REVERSED_AND_SPACED})`),
      ],
    },
    {
      freedom: 'equivalent spellings of the `Link` header',
      choice: 'The Link is absolute, with its parameters swapped.',
      patches: [
        patch('creations.js', '`</monitor/', '`<http://${request.headers.host}/monitor/'),
        patch('creations.js', 'rel=related;title=monitor', 'title=monitor ; REL=related'),
      ],
    },
    {
      freedom: 'sequential or random monitor ids',
      choice: 'Monitor ids are random, and have 19 digits.',
      patches: [
        patch(
          'monitors.js',
          'monitors.size + 1',
          "String(2n ** 62n + (require('node:crypto').randomBytes(8).readBigUInt64BE() >> 2n))",
        ),
        patch('monitors.js', 'monitors.get(', 'monitors.get(idText) ?? monitors.get('),
      ],
    },
    {
      freedom: "the record's key, partition, compression, and `acks` of 1 or all",
      choice: "The product's id is the key and picks the partition; gzip; acks of 1.",
      patches: [
        patch('events.js', '{ value:', '{ key: String(id), value:'),
        patch('events.js', 'acks: -1', 'acks: 1, compression: 1'),
      ],
    },
    {
      freedom: 'whether a rejected record is tried again within the time allowed',
      choice: 'It is, until the time is up.',
      patches: [
        patch('events.js', 'function deliver(', 'function deliverOnce('),
        declare('events.js', 'async function deadline', SEND_UNTIL_DEADLINE),
      ],
    },
    {
      freedom: "whether a 200 with a valid body counts as a creation's success",
      choice: 'It does.',
      patches: [patch('order-api.js', 'status !== 201', 'status !== 201 && status !== 200')],
    },
    {
      freedom:
        'whether a 408, or a 404 with a body that is not JSON, is treated as ERROR-4 says or like a 503',
      choice: 'Like a 503.',
      patches: [
        patch(
          'order-api.js',
          '({ status }) => status >= 500',
          '({ status, text }) => status === 408 || (status === 404 && parseJson(text) === undefined) || status >= 500',
        ),
        patch('order-api.js', 'answer.status === 404 ?', 'answer.status === 404 && !isOutage(answer) ?'),
      ],
    },
    {
      freedom: 'whether a product with an `inventory` below 1 gives 502 or is left out',
      choice: 'It is left out.',
      patches: [
        patch('search.js', 'inventory: isInventory', 'inventory: (n) => isInteger(n) && n <= 101'),
        patch('search.js', 'products.slice(', 'products.filter(({ inventory }) => inventory >= 1).slice('),
      ],
    },
    {
      choice: "A gateway's 502 or 504 to a creation gets 202, and a 409 gets 502.",
      patches: [patch('order-api.js', 'status === 409', '[502, 504].includes(status)')],
    },
    {
      choice: 'A dropped or refused call is sent five times more, and a dropped creation gets 202.',
      patches: [
        patch(
          'transport.js',
          `send({ method, path, headers, body }) {
  const signal = AbortSignal.timeout(settings.orderApiTimeoutMs);`,
          'sendOnce({ method, path, headers, body }, signal) {',
        ),
        declare('transport.js', 'module.exports', RESEND_FIVE_TIMES),
      ],
    },
    {
      choice: 'The first retry follows at once, and the others 100 ms apart.',
      patches: [
        patch(
          'monitors.js',
          'while (!monitor.response)',
          'for (let pauseMs = 0; !monitor.response; pauseMs = 100)',
        ),
        patch('monitors.js', 'sleep(PAUSE_MS)', 'sleep(pauseMs)'),
      ],
    },
    {
      choice: "A monitor shows the caller's headers, less Authorization and Cookie.",
      patches: showCallersHeaders(['authorization', 'cookie']),
    },
    {
      choice: 'After a failed publication, searches fail at once for a second.',
      patches: [
        patch('events.js', 'let current;', 'let current;\nlet failedAtMs = 0;'),
        before('events.js', 'discard(connection);', 'failedAtMs = Date.now();'),
        before(
          'events.js',
          'const message =',
          "if (Date.now() < failedAtMs + 1000) throw new HttpError(503, 'Kafka is away.');",
        ),
      ],
    },
  ],
};
