const { before, declare, patch } = require('../patch');

module.exports = [
  {
    id: 'type-has-a-default',
    mistake: 'A search with no type asks the Order API for gadgets.',
    rule: 'SEARCH-1',
    patches: [
      patch('search.js', "if (type) query.set('type', type);", "query.set('type', type ?? 'gadget');"),
    ],
    checks: ['search/without-a-type'],
  },
  {
    id: 'page-not-cut',
    mistake: 'The Order API is trusted to honour pageSize.',
    rule: 'SEARCH-2',
    patches: [patch('search.js', '.slice(0, filter.pageSize)', '')],
    checks: ['search/page-size-one-short'],
  },
  {
    id: 'extra-product-fields-shown',
    mistake: "Extra fields of the Order API's products reach the caller.",
    rule: 'SEARCH-2',
    patches: [
      patch(
        'order-api.js',
        'items.map((item) => checkItem(item, shape))',
        'items.filter((item) => checkItem(item, shape))',
      ),
    ],
    checks: ['answer/search/extra-fields'],
  },
  {
    id: 'last-day-is-outside',
    mistake: 'A product created on to-date is taken to be outside the range.',
    rule: 'SEARCH-2',
    patches: [patch('search.js', 'createdOn > to', 'createdOn >= to')],
    checks: ['search/both-ends-are-inside'],
  },
  {
    id: 'strangers-dropped',
    mistake: 'Products of another type are dropped in silence, not answered with 502.',
    rule: 'SEARCH-3',
    patches: [
      patch(
        'search.js',
        'await findProducts(filter)',
        '(await findProducts(filter)).filter(({ type }) => !filter.type || type === filter.type)',
      ),
    ],
    checks: ['search/other-type-in-the-middle'],
  },
  {
    id: 'only-the-page-is-checked',
    mistake: 'Products are cut to pageSize before they are checked.',
    rule: 'ERROR-4',
    patches: [patch('order-api.js', 'items.map(', 'items.slice(0, headers?.pageSize).map(')],
    checks: ['search/day-after-past-the-page', 'search/broken-product-past-the-page'],
  },
  {
    id: 'fulfilled-not-translated',
    mistake: "The Order API's fulfilled is shown as it is.",
    rule: 'ORDERS-1',
    patches: [patch('orders.js', "'completed'", "'fulfilled'")],
    checks: ['orders/list-translates-fulfilled'],
  },
  {
    id: 'missing-order-502',
    mistake: "The Order API's 404 for an unknown order becomes 502, not an empty array.",
    rule: 'ORDERS-2',
    patches: [patch('order-api.js', 'answer.status === 404 ? undefined : ', '')],
    checks: ['orders/lookup-finds-nothing'],
  },
  {
    id: 'order-id-zero-lists-all',
    mistake: 'An orderId of 0 is taken for no orderId.',
    rule: 'ORDERS-2',
    patches: [patch('orders.js', 'id === undefined', '!id')],
    checks: ['orders/lookup-of-zero'],
  },
  {
    id: 'page-size-shared',
    mistake: "pageSize is kept in a field that all requests share, so one search is cut to another's.",
    rule: 'SEARCH-2',
    patches: [
      declare('search.js', 'async function search', 'let pageSize;'),
      before('search.js', 'const products =', 'pageSize = filter.pageSize;'),
      patch('search.js', 'slice(0, filter.pageSize)', 'slice(0, pageSize)'),
    ],
    checks: ['search/page-sizes-side-by-side'],
  },
];
