import { monitorOf, useBff } from '../../support/bff';

const bff = useBff();
const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;

it('with no SDK, tracestate goes along to every attempt', async () => {
  const headers = { traceparent, tracestate: 'shop=a1,edge=b2' };
  bff.orderApi.script({ on: 'POST /orders', times: 1, fault: 'answer', status: 409 });
  await bff.ending(monitorOf(await bff.order().set(headers)));
  expect(bff.orderApi.calls()).toMatchObject([{ headers }, { headers }]);
});

it.each([
  [{ traceparent, tracestate: 'shop=a1 , Not A Member, edge=b2' }, 'shop=a1,edge=b2'],
  [{ traceparent, tracestate: `shop=${'a'.repeat(600)}` }, undefined],
  [{ traceparent: 'x', tracestate: 'shop=a1' }, undefined],
])('only a valid tracestate is passed on (%#)', async (headers, passedOn) => {
  await bff.search().set(headers).expect(200);
  expect(bff.orderApi.calls()[0].headers.tracestate).toBe(passedOn);
});
