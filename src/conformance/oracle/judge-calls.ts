// The candidate's calls to the Order API.
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../sandbox/order-api/simulator';
import type { Cause } from '../defects';
import { clip, fieldsOf, pick, show } from '../json';
import type { Probe } from '../probe';
import { type Exchange, isCreation, keyOf } from '../stage/exchange';
import { SEARCH } from '../stage/request';
import { isDrop, outcomeOf } from './outcome';

type Problem = [cause: Cause, expected: string, found: string];

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const FILTERS = ['type', 'from-date', 'to-date'];

function* searchProblems({ reading: { input } }: Exchange, call: Call): Generator<Problem> {
  const describe = (route: string, query: unknown, pageSize: unknown): string =>
    `${route} with the query ${show(query)} and the header pageSize ${show(pageSize)}`;
  const [wanted, sent] = [pick(input, FILTERS), pick(call.query, FILTERS)];
  const isRight = call.route === 'GET /products' && isDeepStrictEqual(sent, wanted);
  if (isRight && Number(call.headers.pagesize) === input.pageSize && call.violations.length === 0) return;
  const found = describe(`${call.method} ${call.path}`, call.query, call.headers.pagesize);
  yield ['search-call-wrong', describe('GET /products', wanted, input.pageSize), found];
}

function* ordersProblems({ reading: { input } }: Exchange, call: Call): Generator<Problem> {
  const isLookup = call.route === 'GET /orders/{id}' && Number(call.path.split('/').at(-1)) === input.orderId;
  if (call.violations.length === 0 && (isLookup || call.route === 'GET /orders')) return;
  const expected = input.orderId === undefined ? '' : ` or GET /orders/${show(input.orderId)}`;
  yield ['orders-call-wrong', `GET /orders${expected}`, `${call.method} ${call.path}`];
}

function* creationProblems(probe: Probe, exchange: Exchange, call: Call): Generator<Problem> {
  const {
    request,
    reading,
    calls: [first = call],
  } = exchange;
  const { authenticate, 'content-type': mediaType = 'no media type' } = call.headers;
  const key = keyOf(call);
  if (authenticate !== probe.stage.drawn.apiKey) {
    yield [
      'api-key-not-sent',
      'Authenticate: the value of ORDER_API_KEY',
      `Authenticate: ${show(authenticate)}`,
    ];
  }
  if (call !== first && (key !== keyOf(first) || !isDeepStrictEqual(call.body, first.body))) {
    const describe = (one: Call): string => `the key ${show(keyOf(one))} and the body ${clip(one.bodyText)}`;
    yield ['retry-differs', describe(first), describe(call)];
    return;
  }
  const sharesKey = (other: Exchange): boolean =>
    other !== exchange && other.calls.some((one) => keyOf(one) === key && one.seq < first.seq);
  if (!UUID.test(key ?? '')) yield ['idempotency-key-invalid', 'a UUID', `Idempotency-Key: ${show(key)}`];
  else if (!request.headers['idempotency-key'] && probe.stage.traffic.exchanges.some(sharesKey)) {
    yield ['idempotency-key-reused', 'a new key', `${show(key)}, which an earlier request had`];
  }

  const known = Object.keys(fieldsOf(call.body)).filter((name) => !reading.unknown.includes(name));
  const isJson = /^application\/json\s*(;|$)/i.test(mediaType);
  if (
    call.route !== request.operation ||
    !isJson ||
    !isDeepStrictEqual(pick(call.body, known), reading.input)
  ) {
    const found = `${call.method} ${call.path} with ${clip(call.bodyText)} as ${mediaType}`;
    yield ['creation-call-wrong', `${request.operation} with ${show(reading.input)} as JSON`, found];
  }
}

function* problemsOf(probe: Probe, exchange: Exchange, call: Call): Generator<Problem> {
  if (exchange.calls.some(({ answer }) => answer?.headers.location?.endsWith(call.path))) {
    yield ['redirect-followed', 'no call to the new location', `${call.method} ${call.path}`];
    return;
  }
  const { query } = exchange.request;
  const passedOn = exchange.reading.unknown.filter(
    (name) => Object.hasOwn(fieldsOf(call.body), name) || (name in query && call.query[name] === query[name]),
  );
  if (passedOn.length > 0) {
    yield ['unknown-input-passed-on', 'only known inputs in the call', `${passedOn.join(', ')} as well`];
  }
  if (isCreation(exchange)) yield* creationProblems(probe, exchange, call);
  else if (exchange.request.operation === SEARCH) yield* searchProblems(exchange, call);
  else yield* ordersProblems(exchange, call);
}

/** Says whether any call was wrong. */
export function judgeCalls(probe: Probe, exchange: Exchange): boolean {
  const problems = exchange.calls.flatMap((call) => [...problemsOf(probe, exchange, call)]);
  for (const [cause, expected, found] of problems) probe.fail(cause, { expected, found });
  return problems.length > 0;
}

/** Without a monitor, a call may be sent again only after a dropped connection, and while the caller waits. */
export function judgeResends(probe: Probe, exchange: Exchange): void {
  const { calls, answer, endedAtMs = Infinity } = exchange;
  if (answer?.status === 202) return;
  for (const [index, call] of calls.entries()) {
    const earlier = calls.slice(0, index).findLast(({ route }) => route === call.route);
    if (!earlier) continue;
    const outcome = outcomeOf(earlier, exchange, probe.stage);
    const isAfterwards = call.receivedAtMs > endedAtMs + probe.stage.limits.slackMs;
    if (isDrop(outcome) && !isAfterwards) continue;
    probe.stop('call-sent-again', {
      expected: `no further call after the Order API ${outcome.text}`,
      found: `${calls.length} calls${isAfterwards ? ', the last after the caller had its answer' : ''}`,
    });
  }
}
