import { ALL_TIME, aProduct, expectFailure, useBff } from '../../support/bff';

const bff = useBff();
const JUNE = { 'from-date': '2024-06-01', 'to-date': '2024-06-30' };

it('SEARCH-1: passes on the type, the dates and the page size, and nothing unknown (INPUT-7)', async () => {
  await bff.search({ ...JUNE, type: 'book', colour: 'red' }, '3').expect(200);
  const [call] = bff.orderApi.calls();
  expect(call).toMatchObject({ route: 'GET /products', headers: { pagesize: '3' }, violations: [] });
  expect(call.query).toEqual({ ...JUNE, type: 'book' });
});

it('SEARCH-1: sends no type when none is asked for', async () => {
  await bff.search().expect(200);
  expect(bff.orderApi.calls()[0].query).toEqual(ALL_TIME);
});

it('SEARCH-2: keeps the order, the five fields and the page', async () => {
  bff.orderApi.answerNext(
    'GET /products',
    [9, 2, 5].map((id) => aProduct({ id, cost: 3 })),
  );
  await bff.search({}, '2').expect(200, [aProduct({ id: 9 }), aProduct({ id: 2 })]);
});

it('SEARCH-2: no products is an empty array, and no event (EVENT-1)', async () => {
  bff.orderApi.answerNext('GET /products', []);
  await bff.search().expect(200, []);
  expect(bff.records()).toEqual([]);
});

it('SEARCH-3: both ends of the range are inside', async () => {
  const products = [aProduct({ createdOn: '2024-06-01' }), aProduct({ createdOn: '2024-06-30' })];
  bff.orderApi.answerNext('GET /products', products);
  await bff.search(JUNE).expect(200, products);
});

it.each([
  [{ type: 'food' }, 'filter-violated'],
  [{ createdOn: '2024-05-31' }, 'filter-violated'],
  [{ createdOn: '2024-07-01' }, 'filter-violated'],
  [{ createdOn: '2024-06-31' }, 'invalid-answer'],
  [{ inventory: 102 }, 'invalid-answer'],
  [{ name: undefined }, 'invalid-answer'],
])(
  'SEARCH-3, ERROR-4: a product with %j is 502 and publishes nothing, also past the page',
  async (stray, code) => {
    bff.orderApi.answerNext('GET /products', [aProduct(), aProduct(stray)]);
    expectFailure(await bff.search({ ...JUNE, type: 'gadget' }, '1'), 502, code);
    expect(bff.records()).toEqual([]);
  },
);
