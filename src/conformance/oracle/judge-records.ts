// EVENT-1 to EVENT-4: what reached the broker.
import { isDeepStrictEqual } from 'node:util';
import type { CapturedRecord } from '../../sandbox/kafka/capture-broker';
import { clip, type Fields, fieldsOf, parseJson, pick, show } from '../json';
import type { Probe } from '../probe';
import { breach } from '../spec/schema';
import { nowMs, waitFor } from '../stage/clock';
import type { Exchange } from '../stage/exchange';
import { SEARCH } from '../stage/request';
import { expectationOf } from './expectation';
import { acknowledgedInTime } from './judge-publication';

const EVENT_FIELDS = ['id', 'name', 'inventory'];

export function describeRecord({ value }: CapturedRecord): string {
  return value ? clip(value.toString()) : 'a record with no value';
}

function judgeRecord(probe: Probe, record: CapturedRecord, product: Fields): void {
  const { drawn, setup } = probe.stage;
  if (record.topic !== drawn.topic) {
    probe.fail('topic-ignored', { expected: `the topic ${drawn.topic}`, found: record.topic });
  }
  if (record.headers.length > 0) {
    const found = record.headers.map(({ key, value }) => `${key}: ${value?.toString() ?? 'null'}`).join(', ');
    probe.fail('record-has-headers', { expected: 'no headers', found: clip(found) });
  }
  const value = parseJson(record.value);
  const wanted = pick(product, EVENT_FIELDS);
  const problem = value === undefined ? 'it is not JSON in UTF-8' : breach(setup.specs.event, value, 'value');
  if (!problem && isDeepStrictEqual(pick(value, EVENT_FIELDS), wanted)) return;
  const isOther = !problem && fieldsOf(value).id !== wanted.id && fieldsOf(value).name !== wanted.name;
  const found = problem ? `${problem}: ${describeRecord(record)}` : describeRecord(record);
  probe.fail(isOther ? 'wrong-product-published' : 'record-value-wrong', { expected: show(wanted), found });
}

/** Where the broker is slow on purpose, a record that follows its 200 must not be taken for none at all. */
export async function awaitLateRecords({ exchanges, stage }: Probe): Promise<void> {
  const isOwed = (exchange: Exchange): boolean =>
    exchange.conditions.kafka === 'slow' &&
    exchange.request.operation === SEARCH &&
    exchange.answer?.status === 200 &&
    exchange.records.length === 0;
  const deadlineMs = nowMs() + stage.limits.publishMs;
  await waitFor(
    () => !exchanges.some(isOwed),
    () => deadlineMs,
    stage.signal,
  );
}

export function judgeRecords(probe: Probe, exchange: Exchange): void {
  const { records, answer, request, reading, conditions, calls } = exchange;
  const [first] = records;
  const isSearch = request.operation === SEARCH && !reading.problem && calls.length > 0;
  const product = isSearch ? expectationOf(exchange, probe.stage).publishes : undefined;
  if (!product) {
    const expected = `no record for this ${answer?.status ?? ''} to ${request.operation}`;
    if (first) probe.fail('unwanted-record', { expected, found: describeRecord(first) });
    return;
  }

  for (const record of records) judgeRecord(probe, record, product);
  // A producer that meets trouble may send the same record twice.
  const distinct = conditions.kafka ? new Set(records.map(describeRecord)).size : records.length;
  const spreadMs = (records.at(-1)?.receivedAtMs ?? 0) - exchange.sentAtMs;
  const timing = spreadMs > probe.stage.limits.slackMs;
  if (distinct > 1)
    probe.fail('too-many-records', { expected: 'one record', found: `${records.length}`, timing });

  if (answer?.status !== 200 || acknowledgedInTime(exchange)) return;
  if (!first)
    probe.fail('record-missing', {
      expected: `the record ${show(pick(product, EVENT_FIELDS))}`,
      found: 'none',
    });
  else {
    const found = first.acks === 0 ? 'acks=0, which asks for no acknowledgement' : 'the 200 came first';
    probe.fail('answer-before-ack', { expected: 'the acknowledgement, then the 200', found });
  }
}
