const { before, patch } = require('../patch');

module.exports = [
  {
    id: 'idempotency-key-not-a-uuid',
    mistake: 'The Idempotency-Key is random, but no UUID.',
    rule: 'CREATE-1',
    patches: [patch('creations.js', 'randomUUID() }', "randomUUID().replaceAll('-', '') }")],
    checks: ['input/create-order/valid'],
  },
  {
    id: 'key-made-from-the-body',
    mistake: 'The key is derived from the body, so a second order of the same thing is lost.',
    rule: 'CREATE-2',
    patches: [
      patch('creations.js', '{ randomUUID }', '{ createHash }'),
      before(
        'creations.js',
        'const creation =',
        "const digest = createHash('sha256').update(JSON.stringify(fields)).digest('hex');",
      ),
      patch('creations.js', 'randomUUID() }', '`00000000-0000-4000-8000-${digest.slice(0, 12)}` }'),
    ],
    checks: ['creation/create-order/same-fields-twice'],
  },
  {
    id: 'new-key-for-each-retry',
    mistake: 'Each retry has a new key, so an order that was stored but answered late is doubled.',
    rule: 'CREATE-2',
    patches: [
      patch(
        'monitors.js',
        'attemptCreation(creation)',
        'attemptCreation({ ...creation, key: crypto.randomUUID() })',
      ),
    ],
    checks: ['orders/late-answer-creates-once'],
  },
  {
    id: 'callers-key-forwarded',
    mistake: "A caller's Idempotency-Key is sent on as it is, UUID or not.",
    rule: 'CREATE-1',
    patches: [
      patch('creations.js', 'randomUUID() }', "request.headers['idempotency-key'] ?? randomUUID() }"),
    ],
    checks: ['creation/create-order/callers-idempotency-key'],
  },
];
