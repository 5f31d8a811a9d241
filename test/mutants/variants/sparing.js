const {
  ADAPTER,
  BODY,
  CONSTRAINTS,
  CREATION_INPUT,
  FAILURE,
  HEALTH,
  LISTING,
  MAPPING,
  MONITOR,
  ORDER_API,
  REPLY,
  RETRY,
  SCHEDULE,
  TRANSPORT,
} = require('../files');
const { before, patch } = require('../patch');

const INTEGER_FIELD = String.raw`/"(inventory|productid|count)"\s*:\s*-?\d+[.eE]/`;

/** It refuses all that it may, and does as little as it may, as late as it may. */
module.exports = {
  id: 'sparing',
  choices: [
    {
      freedom: 'message wording',
      choice: 'Every message is "No."',
      patches: [patch(FAILURE, 'super(message)', "super('No.')")],
    },
    {
      freedom: 'sequential or random monitor ids',
      choice: 'Monitor ids count up from 0.',
      patches: [
        before(
          MONITOR,
          'return 2 ** 52',
          'return (globalThis.lastMonitorId = (globalThis.lastMonitorId ?? -1) + 1);',
        ),
      ],
    },
    {
      freedom: 'equivalent spellings of the `Link` header',
      choice: 'The Link has spaces and quotes.',
      patches: [patch(REPLY, ';rel=related;title=monitor', '; rel="related"; title="monitor"')],
    },
    {
      freedom: 'whether reads carry `Authenticate`',
      choice: 'Reads carry no key.',
      patches: [
        before(ORDER_API, 'const request = {', 'if (body === undefined) delete headers.Authenticate;'),
      ],
    },
    {
      freedom: 'whether ORDERS-2 uses the list or the single-order route',
      choice: 'One order is picked from the list.',
      patches: [
        patch(
          LISTING,
          'await this.orderApi.findOrder(id, trace)',
          '(await this.orderApi.listOrders(trace)).find((one) => one.id === id)',
        ),
      ],
    },
    {
      freedom:
        'whether a blank name or a `count` or `productid` below 1 is refused locally with 400 or passed on',
      choice: 'They are refused.',
      patches: [
        before(
          BODY,
          'const repeated =',
          "if (/^\\s*$/.test(body.name) || body.count < 1 || body.productid < 1) throw invalidRequest('Blank.');",
        ),
      ],
    },
    {
      freedom: 'integers spelt `5.0`, `1e2` in a body, or `007`, `+5`, `-1` elsewhere',
      choice: 'They are refused.',
      patches: [
        before(BODY, 'const body =', `if (${INTEGER_FIELD}.test(text)) throw invalidRequest('Not plain.');`),
        patch(CONSTRAINTS, '^[-+]?\\d+$', '^(0|[1-9]\\d*)$'),
      ],
    },
    {
      freedom: "the media type of the Order API's answers",
      choice: 'A body counts only if it is sent as application/json.',
      patches: [
        before(
          ADAPTER,
          'status = statusCode;',
          "if (!/^application\\/json/.test(headers['content-type'])) chunks.push(Buffer.from('?'));",
        ),
      ],
    },
    {
      freedom: 'all that only Production states',
      choice:
        "No Error-Code, no /ready, no caller's key, no follow-up of a 409, 32-bit inputs, and a fixed Retry-After.",
      patches: [
        patch(FAILURE, "'Error-Code': this.code, ", ''),
        patch(HEALTH, "@Get('ready')", ''),
        patch(CREATION_INPUT, "single(request.raw.headersDistinct['idempotency-key'])", 'undefined'),
        patch(MAPPING, 'outcome.status === 409', 'false'),
        patch(CONSTRAINTS, 'Number.MAX_SAFE_INTEGER', '2 ** 31 - 1'),
        patch(
          FAILURE,
          'this.details.retryAfterSeconds ?? (this.status === 429 ? 1',
          '(this.status === 429 ? 60',
        ),
      ],
    },
    {
      choice: 'A dropped call is not sent again, and a dropped creation gets 503.',
      patches: [
        patch(TRANSPORT, 'retries: 1', 'retries: 0'),
        patch(MAPPING, " || outcome.kind === 'dropped'", ''),
      ],
    },
    {
      choice: 'The pause before each retry is 2.9 seconds.',
      patches: [before(SCHEDULE, 'const brisk =', 'return { pauseMs: 2900, askedMs: 0 };')],
    },
    {
      choice: 'A monitor gives up after 10 seconds.',
      patches: [patch(RETRY, 'this.config.MONITOR_DEADLINE_MS', '10_000')],
    },
    {
      choice: 'Timestamps have microseconds and no zone.',
      patches: [patch(FAILURE, '.toISOString()', ".toISOString().replace('Z', '000')")],
    },
  ],
};
