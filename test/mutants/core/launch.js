const { before, patch } = require('../patch');

module.exports = [
  {
    id: 'topic-hard-coded',
    mistake: 'Records go to product-queries, whatever KAFKA_TOPIC says.',
    rule: 'LAUNCH-1',
    patches: [patch('settings.js', 'env.KAFKA_TOPIC ?? ', '')],
    checks: ['events/record-is-the-first-product'],
  },
  {
    id: 'first-broker-only',
    mistake: 'Only the first address of KAFKA_BOOTSTRAP_SERVERS is tried.',
    rule: 'LAUNCH-1',
    patches: [patch('settings.js', "split(',')", "split(',', 1)")],
    checks: ['launch/default-topic-and-broker-list'],
  },
  {
    id: 'health-needs-the-order-api',
    mistake: 'GET /health answers 503 while the Order API cannot be reached.',
    rule: 'LAUNCH-2',
    patches: [
      before(
        'order-api.js',
        "if (answer.trouble === 'timed-out')",
        "module.exports.isAway = answer.trouble === 'refused';",
      ),
      before(
        'server.js',
        "if (operation === 'GET /health')",
        "if (operation === 'GET /health' && require('./order-api').isAway) throw new HttpError(503, 'The Order API is away.');",
      ),
    ],
    checks: ['launch/health-without-the-order-api'],
  },
  {
    id: 'wrong-api-key-variable',
    mistake: 'The key is read from ORDER_API_API_KEY, with a made-up default, not from ORDER_API_KEY.',
    rule: 'CREATE-1',
    patches: [
      patch('settings.js', "required('ORDER_API_KEY')", "env.ORDER_API_API_KEY ?? 'default-api-key'"),
    ],
    checks: ['input/create-product/valid', 'input/create-order/valid'],
  },
  {
    id: 'order-api-timeout-hard-coded',
    mistake: 'The Order API gets 1000 ms, whatever ORDER_API_TIMEOUT_MS says.',
    rule: 'ERROR-4',
    patches: [patch('settings.js', 'Number(env.ORDER_API_TIMEOUT_MS ?? 1000)', '1000')],
    checks: ['launch/long-timeouts'],
  },
  {
    id: 'publish-timeout-hard-coded',
    mistake: 'The broker gets 2000 ms, whatever KAFKA_PUBLISH_TIMEOUT_MS says.',
    rule: 'EVENT-5',
    patches: [patch('settings.js', 'Number(env.KAFKA_PUBLISH_TIMEOUT_MS ?? 2000)', '2000')],
    checks: ['launch/long-timeouts'],
  },
];
