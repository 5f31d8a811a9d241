// One console line for each thing that reaches the sandbox.
import { stringify as stringifyQuery } from 'node:querystring';
import { colors } from '../support/colors';
import { oneLine } from '../support/text';
import type { CapturedRecord } from './kafka/capture-broker';
import type { Call } from './order-api/types';
import type { Sandbox } from './sandbox';

const shown = (text: string): string => oneLine(text, 300);

function describeCall(call: Call): string {
  const query = stringifyQuery(call.query);
  const request = shown(`${call.method} ${call.path}${query && `?${query}`} ${call.bodyText}`.trim());
  const outcome = [
    call.answer ? String(call.answer.status) : 'no answer',
    call.storedId !== undefined && `stored as ${call.storedId}`,
    call.fault && colors.yellow(`fault: ${call.fault}`),
    call.violations.length > 0 && colors.red(`breaks the contract: ${shown(call.violations.join('; '))}`),
  ];
  return `${colors.cyan('Order API')} ${request} → ${outcome.filter(Boolean).join(', ')}`;
}

function describeRecord({ topic, value, key, headers, acks }: CapturedRecord): string {
  const details = [
    `acks ${acks === -1 ? 'all' : acks}`,
    key && `key ${key.toString()}`,
    headers.length > 0 ? `headers ${headers.map((header) => header.key).join(' ')}` : 'no headers',
  ];
  const text = shown(`${topic} ${value?.toString() ?? 'null'}`);
  return `${colors.magenta('Kafka')}     ${text} ${colors.dim(`(${shown(details.filter(Boolean).join(', '))})`)}`;
}

export function narrate({ orderApi, kafka }: Sandbox, print: (line: string) => void): void {
  // A call that hangs is told at once, since it may never settle, unless a gateway will answer for it.
  const awaited = new WeakSet<Call>();
  orderApi.on('call', (call) => {
    if (call.fault === 'delay' || (!call.answer && orderApi.manners.gatewayTimeoutMs)) awaited.add(call);
    else print(describeCall(call));
  });
  orderApi.on('settled', (call) => {
    if (awaited.has(call)) print(describeCall(call));
  });
  kafka.on('record', (record) => print(describeRecord(record)));
  kafka.on('limit', (name) =>
    print(`${colors.magenta('Kafka')}     the capture broker does not support ${shown(name)}`),
  );
}
