const { CONFIG, HEALTH, ORDER_API, PRODUCER } = require('../files');
const { before, patch } = require('../patch');

const setting = (name, code) =>
  before(CONFIG, 'const text = textOf(name, env);', `if (name === '${name}') return ${code};`);

module.exports = [
  {
    id: 'topic-hard-coded',
    mistake: 'Records go to product-queries, whatever KAFKA_TOPIC says.',
    rule: 'LAUNCH-1',
    patches: [setting('KAFKA_TOPIC', "'product-queries'")],
    checks: ['events/record-is-the-first-product'],
  },
  {
    id: 'first-broker-only',
    mistake: 'Only the first address of KAFKA_BOOTSTRAP_SERVERS is tried.',
    rule: 'LAUNCH-1',
    patches: [patch(PRODUCER, 'SERVERS.map(', 'SERVERS.slice(0, 1).map(')],
    checks: ['launch/default-topic-and-broker-list'],
  },
  {
    id: 'health-needs-the-order-api',
    mistake: 'GET /health answers 503 while the Order API cannot be reached.',
    rule: 'LAUNCH-2',
    patches: [
      before(ORDER_API, 'const answered =', "this.away = outcome.kind === 'refused';"),
      before(
        HEALTH,
        "return { status: 'alive' };",
        "if (this.orderApi.away) throw new (require('../errors/failure').Failure)('order-api-down', 'Not healthy.');",
      ),
    ],
    checks: ['launch/health-without-the-order-api'],
  },
  {
    id: 'wrong-api-key-variable',
    mistake: 'The key is read from ORDER_API_API_KEY, with a made-up default, not from ORDER_API_KEY.',
    rule: 'CREATE-1',
    patches: [setting('ORDER_API_KEY', "env.ORDER_API_API_KEY ?? 'default-api-key'")],
    checks: ['input/create-product/valid', 'input/create-order/valid'],
  },
  {
    id: 'order-api-timeout-hard-coded',
    mistake: 'The Order API gets 1000 ms, whatever ORDER_API_TIMEOUT_MS says.',
    rule: 'ERROR-4',
    patches: [setting('ORDER_API_TIMEOUT_MS', '1000')],
    checks: ['read/orders/times-out'],
  },
  {
    id: 'publish-timeout-hard-coded',
    mistake: 'The broker gets 2000 ms, whatever KAFKA_PUBLISH_TIMEOUT_MS says.',
    rule: 'EVENT-5',
    patches: [setting('KAFKA_PUBLISH_TIMEOUT_MS', '2000')],
    checks: ['events/answer-waits-for-a-slow-ack'],
  },
];
