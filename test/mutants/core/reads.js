const { LISTING, ORDER_API, ORDER_INPUT, SEARCH } = require('../files');
const { before, patch } = require('../patch');

module.exports = [
  {
    id: 'type-has-a-default',
    mistake: 'A search with no type asks the Order API for gadgets.',
    rule: 'SEARCH-1',
    patches: [patch(ORDER_API, "&` : '')", "&` : 'type=gadget&')")],
    checks: ['search/without-a-type'],
  },
  {
    id: 'page-not-cut',
    mistake: 'The Order API is trusted to honour pageSize.',
    rule: 'SEARCH-2',
    patches: [patch(SEARCH, '.slice(0, filter.pageSize)', '')],
    checks: ['search/page-size-one-short'],
  },
  {
    id: 'extra-product-fields-shown',
    mistake: "Extra fields of the Order API's products reach the caller.",
    rule: 'SEARCH-2',
    patches: [patch(SEARCH, '.map(fiveFields)', '')],
    checks: ['answer/search/extra-fields'],
  },
  {
    id: 'last-day-is-outside',
    mistake: 'A product created on to-date is taken to be outside the range.',
    rule: 'SEARCH-2',
    patches: [patch(SEARCH, '> filter.toDate', '>= filter.toDate')],
    checks: ['search/both-ends-are-inside'],
  },
  {
    id: 'strangers-dropped',
    mistake: 'Products of another type are dropped in silence, not answered with 502.',
    rule: 'SEARCH-3',
    patches: [
      patch(
        SEARCH,
        'await this.orderApi.findProducts(filter, trace)',
        '(await this.orderApi.findProducts(filter, trace)).filter(({ type }) => !filter.type || type === filter.type)',
      ),
    ],
    checks: ['search/other-type-in-the-middle'],
  },
  {
    id: 'only-the-page-is-checked',
    mistake: 'Products are cut to pageSize before they are checked.',
    rule: 'ERROR-4',
    patches: [patch(SEARCH, 'product of received', 'product of received.slice(0, filter.pageSize)')],
    checks: ['search/day-after-past-the-page'],
  },
  {
    id: 'fulfilled-not-translated',
    mistake: "The Order API's fulfilled is shown as it is.",
    rule: 'ORDERS-1',
    patches: [patch(LISTING, "? 'completed'", '? status')],
    checks: ['orders/list-translates-fulfilled'],
  },
  {
    id: 'missing-order-502',
    mistake: "The Order API's 404 for an unknown order becomes 502, not an empty array.",
    rule: 'ORDERS-2',
    patches: [patch(ORDER_API, 'outcome.status === 404', 'false')],
    checks: ['orders/lookup-finds-nothing'],
  },
  {
    id: 'order-id-zero-lists-all',
    mistake: 'An orderId of 0 is taken for no orderId.',
    rule: 'ORDERS-2',
    patches: [patch(ORDER_INPUT, ': Number(orderId)', ': Number(orderId) || undefined')],
    checks: ['orders/lookup-of-zero'],
  },
  {
    id: 'page-size-shared',
    mistake: "pageSize is kept in a field that all requests share, so one search is cut to another's.",
    rule: 'SEARCH-2',
    patches: [
      before(SEARCH, 'const received =', 'this.pageSize = filter.pageSize;'),
      patch(SEARCH, 'filter.pageSize).map', 'this.pageSize).map'),
    ],
    checks: ['search/page-sizes-side-by-side'],
  },
];
