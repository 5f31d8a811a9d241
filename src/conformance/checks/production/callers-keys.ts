// DURABLE-4, on one process.
import { slug } from '../../derived/names';
import { fieldsOf, parseJson, show } from '../../json';
import { judgeCalls } from '../../oracle/judge-calls';
import { demand, type Probe } from '../../probe';
import type { Exchange } from '../../stage/exchange';
import type { OrderApiFault } from '../../stage/given';
import type { Draft } from '../../stage/request';
import { allOf } from '../together';
import { ask, demandNoCall, ORDER, PRODUCT, type Wanted } from './tools/ask';
import { checksIn } from './tools/define';
import { ACCEPTED, freshKey, keyed, REUSED } from './tools/keys';
import { defer, demandCreatedOnce, endOf, idOf } from './tools/monitors';

const AFRESH: Wanted = [[201, 202], 'failure-replayed', 'the Order API works again'];
const LONGEST_KEY = 255;

const keyCheck = checksIn('key', { covers: ['DURABLE-4'] });

async function inTurn(probe: Probe, drafts: Draft[], wanted = ACCEPTED): Promise<Exchange[]> {
  const sent: Exchange[] = [];
  for (const draft of drafts) sent.push(await ask(probe, draft, wanted));
  return sent;
}

function demandOneMonitor(probe: Probe, sent: Exchange[]): void {
  const ids = new Set(sent.flatMap(({ monitor }) => monitor?.id ?? []));
  demand(probe, ids.size <= 1, 'key-not-honoured', { expected: 'one monitor', found: show([...ids]) });
}

async function repeated(probe: Probe, route: Draft): Promise<void> {
  const key = freshKey();
  const draft = keyed(key, route);
  const first = await ask(probe, draft, ACCEPTED);
  const fields = fieldsOf(parseJson(first.request.body));
  probe.judge({ ...first, reading: { ...first.reading, input: fields } }, judgeCalls);
  const respelt = Object.fromEntries([...Object.entries(fields).reverse(), ['unlisted', key]]);
  const others = [draft, keyed(`"${key}"`, route), { ...draft, rawBody: JSON.stringify(respelt, null, 2) }];
  await demandCreatedOnce(probe, [first, ...(await inTurn(probe, others))], 'key-not-honoured');
}

async function withOtherFields(probe: Probe, route: Draft): Promise<void> {
  const { name, otherType, inventory, count, order } = probe.data;
  const changes =
    route === ORDER
      ? [{ count: count + 1 }, { productid: order }]
      : [{ name: name.toUpperCase() }, { type: otherType }, { inventory: inventory + 1 }];
  const draft = keyed(freshKey(), route);
  const first = await ask(probe, draft, ACCEPTED);
  await idOf(probe, first, 'key-not-honoured');
  const drafts = changes.map((change) => ({ ...draft, with: change }));
  for (const refused of await inTurn(probe, drafts, REUSED))
    demandNoCall(probe, refused, 'key-reuse-not-422');
  await demandCreatedOnce(probe, [first, await ask(probe, draft, ACCEPTED)], 'key-not-honoured');
}

async function crowd(probe: Probe, fault: OrderApiFault): Promise<void> {
  const draft = keyed();
  probe.given({ orderApi: [fault] });
  const sent = await allOf([1, 2, 3, 4].map(() => ask(probe, draft, ACCEPTED, { together: true })));
  probe.given({});
  demandOneMonitor(probe, sent);
  await demandCreatedOnce(probe, sent, 'key-not-honoured');
}

async function throughMonitor(probe: Probe): Promise<void> {
  const draft = keyed();
  const sent = [await defer(probe, {}, draft), await ask(probe, draft, ACCEPTED)];
  await ask(probe, { ...draft, with: { count: probe.data.count + 1 } }, REUSED);
  probe.given({});
  await demandCreatedOnce(probe, sent, 'key-not-honoured');
  sent.push(await ask(probe, draft, ACCEPTED));
  demandOneMonitor(probe, sent);
  await demandCreatedOnce(probe, sent, 'key-not-honoured');
}

/** The failure may hide a stored order, so the fresh try must keep the key towards the Order API. */
async function afterFailure(probe: Probe, fault: OrderApiFault, status: number): Promise<void> {
  const draft = keyed();
  probe.given({ orderApi: [fault] });
  const failed = await ask(probe, draft, [status, 'ordinary-work-fails', 'ERROR-4 says so']);
  if (failed.monitor) {
    probe.given({ orderApi: [{ fault: 'answer', status: 422 }] });
    await endOf(probe, failed, 'ordinary-work-fails');
  }
  probe.given({});
  const again = await ask(probe, draft, AFRESH);
  await idOf(probe, again, 'failure-replayed');
  await demandCreatedOnce(probe, [again, { ...again, calls: failed.calls }], 'key-not-honoured');
}

async function distinctKeys(probe: Probe): Promise<void> {
  const stem = freshKey().padEnd(LONGEST_KEY - 1, 'x');
  const keys = [`${stem}a`, `${stem}b`, `${stem}A`, `"${stem}c"`];
  const wanted: Wanted = [[201, 202], 'key-form-wrong', `a key may have ${LONGEST_KEY} characters`];
  const ids: unknown[] = [];
  for (const key of keys) ids.push(await idOf(probe, await ask(probe, keyed(key), wanted), 'keys-confused'));
  const detail = { expected: `${keys.length} ids`, found: show(ids) };
  demand(probe, new Set(ids).size === keys.length, 'keys-confused', detail);
}

/** The rule leaves open whether a key belongs to its route. Either way, an order's id is no product's. */
async function onTwoRoutes(probe: Probe): Promise<void> {
  const key = freshKey();
  await ask(probe, keyed(key, ORDER), ACCEPTED);
  const wanted: Wanted = [[201, 202, 422], 'keys-confused', 'the route is another'];
  const other = await ask(probe, keyed(key, PRODUCT), wanted);
  if (other.answer?.status !== 422) await demandCreatedOnce(probe, [other], 'keys-confused');
}

const FAILURES: [string, OrderApiFault, number][] = [
  ['server-error', { fault: 'store-then-answer', status: 500 }, 503],
  ['broken-answer', { fault: 'store-then-answer', status: 201, rawBody: 'OK' }, 502],
  ['refusal', { fault: 'answer', status: 422 }, 400],
  ['failed-monitor', { fault: 'hang' }, 202],
];

export const KEY_CHECKS = [
  ...[ORDER, PRODUCT].flatMap((route) => [
    keyCheck(
      `${slug(route.to)}/repeated`,
      'The same key and fields, however spelt, lead to the same id',
      (probe) => repeated(probe, route),
    ),
    keyCheck(`${slug(route.to)}/other-fields`, 'The same key with any other field is 422', (probe) =>
      withOtherFields(probe, route),
    ),
  ]),
  keyCheck(
    'side-by-side',
    'Requests under way together with one key lead to one order',
    (probe) => crowd(probe, { fault: 'delay', delayMs: 200 }),
    { exclusive: 'all' },
  ),
  keyCheck(
    'side-by-side-and-late',
    'Requests that time out together with one key share one monitor',
    (probe) => crowd(probe, { fault: 'store-then-hang' }),
    { exclusive: 'all' },
  ),
  keyCheck('through-a-monitor', 'A key leads to its monitor, before and after that ends', throughMonitor, {
    waits: 'briefly',
  }),
  ...FAILURES.map(([name, fault, status]) =>
    keyCheck(
      `afresh-after-${name}`,
      'A failure is tried afresh, under the same key towards the Order API',
      (probe) => afterFailure(probe, fault, status),
      { waits: status === 202 ? 'briefly' : undefined },
    ),
  ),
  keyCheck(
    'longest-keys-differ',
    'Keys of 255 characters that differ in the last are different keys',
    distinctKeys,
  ),
  keyCheck('on-two-routes', 'A key used on another route is refused, or creates something new', onTwoRoutes),
  keyCheck('empty-or-too-long', 'A key of 0 or 256 characters is 400', async (probe) => {
    const drafts = [keyed(''), keyed(freshKey().padEnd(LONGEST_KEY + 1, 'x'))];
    const refused = await inTurn(probe, drafts, [400, 'key-form-wrong', 'a key has 1 to 255 characters']);
    for (const one of refused) demandNoCall(probe, one, 'key-form-wrong');
  }),
];
