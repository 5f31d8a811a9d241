import { explain } from '../../src/teach/explain';

jest.mock('../../src/service/errors/failures', () => {
  const actual = jest.requireActual('../../src/service/errors/failures');
  const own = { status: 451, rule: 'ERROR-1', cause: 'The product may not be sold here' };
  return { ...actual, FAILURES: { ...actual.FAILURES, 'product-embargoed': own } };
});

async function said(subject?: string, json?: boolean) {
  let text = '';
  await explain(subject, { json }, (line) => (text += line));
  return text;
}

it("a team's own failure is listed and explained without a lesson", async () => {
  expect(await said()).toContain('product-embargoed');
  expect(await said('451')).toContain('The product may not be sold here');
  expect(await said('product-embargoed')).toMatch(/451 [^]*may not be sold here[^]*no lesson/);
  expect(JSON.parse(await said('product-embargoed', true))).toEqual({
    code: 'product-embargoed',
    status: 451,
    cause: 'The product may not be sold here',
    rule: 'ERROR-1',
  });
});
