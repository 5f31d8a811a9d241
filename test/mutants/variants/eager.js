const {
  CREATIONS,
  KAFKA,
  MONITOR_ROUTE,
  PRODUCER,
  PUBLISHER,
  REPLY,
  SCHEDULE,
  SEARCH,
  SERIALIZER,
  TRANSPORT,
} = require('../files');
const { before, patch } = require('../patch');
const { showCallersHeaders } = require('../callers-headers');

const REVERSED_AND_SPACED = `(value) => JSON.stringify(value, (_, part) =>
  part?.constructor === Object ? Object.fromEntries(Object.entries(part).reverse()) : part, 2)`;

const SEND_UNTIL_DEADLINE = `for (const untilMs = performance.now() + timeoutMs; ; await sleep(100)) {
  try {
    return await this.within(untilMs - performance.now(), this.connect().then(() => this.current.send(events)));
  } catch (error) {
    if (error.code !== 'publish-rejected' || performance.now() + 100 > untilMs) throw error;
  }
}`;

/** It tries again as often and as soon as it may, and shows all that it may. */
module.exports = {
  id: 'eager',
  choices: [
    {
      freedom: 'extra response headers',
      choice: 'Every answer has a Server, a cookie and a Vary.',
      patches: [
        patch(
          'http/browser-headers.ts',
          "'cache-control': 'no-store',",
          "server: 'bff/1.0', 'set-cookie': 'seen=1', vary: 'Accept',",
        ),
      ],
    },
    {
      freedom: 'key order and spacing in JSON',
      choice: 'Answers, calls and records are indented, with their keys reversed.',
      patches: [
        before(
          'http/http-adapter.ts',
          'fastify.removeAllContentTypeParsers();',
          `fastify.setReplySerializer(${REVERSED_AND_SPACED});`,
        ),
        patch(CREATIONS, 'JSON.stringify(fields)', `(${REVERSED_AND_SPACED})({ ...fields })`),
        patch(SERIALIZER, 'JSON.stringify(event)', `(${REVERSED_AND_SPACED})(event)`),
      ],
    },
    {
      freedom: 'equivalent spellings of the `Link` header',
      choice: 'The Link is absolute, with its parameters swapped.',
      patches: [
        patch(REPLY, '`</monitor/', '`<http://${reply.request.headers.host}/monitor/'),
        patch(REPLY, 'rel=related;title=monitor', 'title=monitor ; REL=related'),
      ],
    },
    {
      freedom: 'sequential or random monitor ids',
      choice: 'Monitor ids are random, and have 19 digits.',
      patches: [
        patch(REPLY, '${creation.monitorId}', '712${creation.monitorId}'),
        before(MONITOR_ROUTE, 'const id =', "idText = idText.replace(/^712(?=\\d{16}$)/, '');"),
      ],
    },
    {
      freedom: "the record's key, partition, compression, and `acks` of 1 or all",
      choice: "The product's id is the key and picks the partition; gzip; acks of 1.",
      patches: [
        patch(SERIALIZER, 'return { value:', 'return { key: String(event.id), value:'),
        patch(KAFKA, 'acks: ALL_REPLICAS', 'acks: 1, compression: 1'),
      ],
    },
    {
      freedom: '`categories` absent or `[]`',
      choice: 'The record has "categories": [].',
      patches: [patch(SEARCH, 'first.inventory }', 'first.inventory, categories: [] }')],
    },
    {
      freedom: 'whether a rejected record is tried again within the time allowed',
      choice: 'It is, until the time is up.',
      patches: [before(PRODUCER, 'await this.within(timeoutMs, this.current?', SEND_UNTIL_DEADLINE)],
    },
    {
      choice: 'A dropped or refused call is sent five times more, and a dropped creation gets 202.',
      patches: [patch(TRANSPORT, 'retries: 1', 'retries: 5')],
    },
    {
      choice: 'The first retry follows at once, and the others 100 ms apart.',
      patches: [before(SCHEDULE, 'const brisk =', 'return { pauseMs: ageMs > 0 ? 100 : 0, askedMs: 0 };')],
    },
    {
      choice: "A monitor shows the caller's headers, less Authorization and Cookie.",
      patches: showCallersHeaders(['authorization', 'cookie']),
    },
    {
      choice: 'After a failed publication, searches fail at once for a second.',
      patches: [
        before(PUBLISHER, 'this.state.record(', 'if (failure) this.failedAtMs = Date.now();'),
        before(
          PUBLISHER,
          'if (this.queuedBytes >=',
          'if (Date.now() < this.failedAtMs + 1000) throw notAcknowledged();',
        ),
      ],
    },
  ],
};
