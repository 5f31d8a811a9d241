// EVENT-1 to EVENT-5: what reached the broker, and the answer when the broker is slow, failing or away.
import { isDeepStrictEqual } from 'node:util';
import type { CapturedRecord } from '../../sandbox/kafka/capture-broker';
import { clip } from '../../support/text';
import { fatal, finding, type RawFinding } from '../findings';
import { type Fields, fieldsOf, parseJson, pick, show } from '../json';
import { breach } from '../spec/schema';
import { inMs } from '../stage/clock';
import { describeAnswer, type Exchange } from '../stage/exchange';
import { SEARCH } from '../stage/request';
import type { Context } from './context';
import { expectationOf } from './expectation';

const EVENT_FIELDS = ['id', 'name', 'inventory'];

export function describeRecord({ value }: CapturedRecord): string {
  return value ? clip(value.toString()) : 'a record with no value';
}

/** Whether the service could have had an acknowledgement when it answered. */
function wasAcknowledged({ records, answer }: Exchange): boolean {
  return records.some(
    ({ outcome, acks, settledAtMs = Infinity }) =>
      outcome === 'acknowledged' && acks !== 0 && settledAtMs <= (answer?.atMs ?? 0),
  );
}

function* judgeRecord(record: CapturedRecord, wanted: Fields, context: Context): Generator<RawFinding> {
  const { topic, specs } = context;
  if (record.topic !== topic)
    yield* finding('topic-ignored', { expected: `the topic ${topic}`, found: record.topic });
  const headers = record.headers.map(({ key, value }) => `${key}: ${value?.toString() ?? 'null'}`).join(', ');
  if (headers) yield* finding('record-has-headers', { expected: 'no headers', found: clip(headers) });

  const value = parseJson(record.value);
  const problem = value === undefined ? 'it is not JSON in UTF-8' : breach(specs.event, value, 'value');
  if (!problem && isDeepStrictEqual(pick(value, EVENT_FIELDS), wanted)) return;
  const isOther = !problem && fieldsOf(value).id !== wanted.id && fieldsOf(value).name !== wanted.name;
  const found = problem ? `${problem}: ${describeRecord(record)}` : describeRecord(record);
  const cause = isOther ? 'wrong-product-published' : 'record-value-wrong';
  yield* finding(cause, { expected: show(wanted), found });
}

export function judgeRecords(exchange: Exchange, context: Context): RawFinding[] {
  const { records, answer, request, reading, conditions, calls, sentAtMs } = exchange;
  const [first] = records;
  const isSearch = request.operation === SEARCH && !reading.problem && calls.length > 0;
  const product = isSearch ? expectationOf(exchange, context).publishes : undefined;
  if (!product) {
    const expected = `no record for this ${answer?.status ?? ''} to ${request.operation}`;
    return first ? finding('unwanted-record', { expected, found: describeRecord(first) }) : [];
  }

  const wanted = pick(product, EVENT_FIELDS);
  const findings = records.flatMap((record) => [...judgeRecord(record, wanted, context)]);
  // A producer that meets trouble may send the same record twice.
  if ((conditions.kafka ? new Set(records.map(describeRecord)).size : records.length) > 1) {
    const transient = (records.at(-1)?.receivedAtMs ?? 0) - sentAtMs > context.slackMs;
    const found = `${records.length}`;
    findings.push(...finding('too-many-records', { expected: 'one record', found, transient }));
  }
  if (answer?.status !== 200 || wasAcknowledged(exchange)) return findings;
  if (!first) return finding('record-missing', { expected: `the record ${show(wanted)}`, found: 'none' });
  const found = first.acks === 0 ? 'acks=0, which asks for no acknowledgement' : 'the 200 came first';
  const expected = 'the acknowledgement, then the 200';
  return [...findings, ...finding('answer-before-ack', { expected, found })];
}

/** `startMs` is when the Order API answered. */
export function judgePublication(exchange: Exchange, startMs: number, context: Context): RawFinding[] {
  const { publishMs, slackMs } = context;
  const { answer, conditions, endedAtMs = 0 } = exchange;
  const found = `${describeAnswer(exchange)}, ${inMs(endedAtMs - startMs)} after the Order API's answer`;
  if (endedAtMs - startMs > publishMs + slackMs || !answer) {
    const expected = `an answer within ${publishMs} ms, with ${slackMs} ms of slack`;
    return fatal('publish-timeout-ignored', { expected, found, transient: true });
  }
  const { status } = answer;
  if (conditions.kafka === 'slow') {
    const expected = `200, because the broker acknowledges within ${publishMs} ms`;
    const cause = ({ 503: 'publish-timeout-ignored', 429: 'order-api-timeout-ignored' } as const)[status];
    return status === 200 ? [] : fatal(cause ?? 'search-fails', { expected, found, transient: true });
  }
  // A record that was tried again may have been acknowledged, but an earlier failure also allows a 503.
  if (status === 503 || (status === 200 && wasAcknowledged(exchange))) return [];
  const expected = '503, because the broker did not acknowledge the record';
  return fatal('publish-failure-not-503', { expected, found, status, transient: status === 429 });
}
