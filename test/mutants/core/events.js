const { HEALTH, KAFKA, PRODUCER, PUBLISHER, SEARCH, SERIALIZER } = require('../files');
const { before, patch } = require('../patch');

const record = (fields) => patch(SERIALIZER, 'value: JSON.stringify(event)', fields);

module.exports = [
  {
    id: 'every-product-published',
    mistake: 'A search publishes each of its products, not only the first.',
    rule: 'EVENT-1',
    patches: [
      before(
        SEARCH,
        'return page;',
        'for (const { id, name, inventory } of page.slice(1)) await this.publisher.publish({ id, name, inventory });',
      ),
    ],
    checks: ['events/record-is-the-first-product'],
  },
  {
    id: 'published-before-checking',
    mistake: 'The record is published before the products are held to the filters.',
    rule: 'EVENT-1',
    patches: [
      patch(SEARCH, 'for (const product of received) demandMatch(product, filter);', ''),
      before(SEARCH, 'return page;', 'for (const product of received) demandMatch(product, filter);'),
    ],
    checks: ['search/other-type-last'],
  },
  {
    id: 'categories-null',
    mistake: 'The record has "categories": null.',
    rule: 'EVENT-2',
    patches: [record('value: JSON.stringify({ ...event, categories: null })')],
    checks: ['events/record-is-the-first-product'],
  },
  {
    id: 'record-in-latin-1',
    mistake: 'The record is written in Latin-1, not UTF-8.',
    rule: 'EVENT-2',
    patches: [record("value: Buffer.from(JSON.stringify(event), 'latin1')")],
    checks: ['events/record-is-utf-8'],
  },
  {
    id: 'type-id-header',
    mistake: "The record has the __TypeId__ header that Spring's JsonSerializer adds.",
    rule: 'EVENT-3',
    patches: [record("value: JSON.stringify(event), headers: { __TypeId__: 'bff.ProductMessage' }")],
    checks: ['events/record-is-the-first-product'],
  },
  {
    id: 'fire-and-forget',
    mistake: 'The search answers without waiting for the broker.',
    rule: 'EVENT-4',
    patches: [
      patch(SEARCH, 'await this.publisher', 'void this.publisher'),
      patch(SEARCH, 'first.inventory })', 'first.inventory }).catch(() => undefined)'),
    ],
    checks: ['examples/acknowledged-late'],
  },
  {
    id: 'acks-zero',
    mistake: 'The producer asks for no acknowledgement.',
    rule: 'EVENT-4',
    patches: [patch(KAFKA, 'acks: ALL_REPLICAS', 'acks: 0')],
    checks: ['events/record-is-the-first-product'],
  },
  {
    id: 'publish-failure-swallowed',
    mistake: 'A publication that fails is ignored, and the search answers 200.',
    rule: 'EVENT-5',
    patches: [patch(PUBLISHER, 'reject(failure)', 'resolve()')],
    checks: ['events/record-rejected'],
  },
  {
    id: 'health-needs-kafka',
    mistake: 'GET /health answers 503 after a publication has failed.',
    rule: 'EVENT-6',
    patches: [
      before(PUBLISHER, 'this.state.record(', 'this.failure = failure;'),
      before(
        HEALTH,
        "return { status: 'alive' };",
        'if (this.publisher.failure) throw this.publisher.failure;',
      ),
    ],
    checks: ['events/broker-away'],
  },
  {
    id: 'producer-never-reconnects',
    mistake: 'The producer connects once, so searches fail for good after an outage.',
    rule: 'EVENT-6',
    patches: [
      patch(PRODUCER, 'this.current?.intact) return;', 'this.connected) return;'),
      before(PRODUCER, 'for (const connection of this.connections) if', 'this.connected = true;'),
    ],
    checks: ['events/connection-dropped'],
  },
  {
    id: 'record-json-by-template',
    mistake: "The record's JSON is put together as text, with only quotes and backslashes escaped.",
    rule: 'EVENT-2',
    patches: [
      record(
        'value: `{"id":${event.id},"name":"${event.name.replace(/["\\\\]/g, "\\\\$&")}","inventory":${event.inventory}}`',
      ),
    ],
    checks: ['events/record-escapes-control-characters'],
  },
];
