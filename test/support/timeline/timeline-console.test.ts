import { timelineLines } from '../../../src/support/timeline/timeline-console';
import type { TimelineEvent } from '../../../src/support/timeline/timeline';

const request: TimelineEvent = { atMs: 0, from: 'client', to: 'bff', kind: 'request', label: 'POST /orders' };

it('draws each event between its lanes, in time order', () => {
  const events: TimelineEvent[] = [
    { atMs: 12_345, from: 'bff', to: 'client', kind: 'response', label: 'Accepted', status: 202 },
    { ...request, body: '{\n  "count": 2\n}' },
    { atMs: 4.4, from: 'bff', to: 'kafka', kind: 'record', label: 'record' },
    { atMs: 5, from: 'order-api', to: 'order-api', kind: 'fault', label: 'hangs' },
    { atMs: 6, from: 'order-api', to: 'bff', kind: 'fault', label: 'drops' },
  ];

  expect(timelineLines(events, { color: false })).toEqual([
    '      Client     BFF   Order API  Kafka',
    '    0 ms ├───────>│        │        │  POST /orders { "count": 2 }',
    '    4 ms │        ├────────────────>│  record',
    '    5 ms │        │        ×        │  hangs',
    '    6 ms │        │×───────┤        │  drops',
    '  12.3 s │<╌╌╌╌╌╌╌┤        │        │  202 Accepted',
  ]);
});

it('keeps the start and the end of a long exchange, and counts the rest', () => {
  const events = Array.from({ length: 50 }, (_, atMs) => ({ ...request, atMs, label: `#${atMs}` }));

  const labels = timelineLines(events, { color: false, maxRows: 5 }).map((line) => line.slice(39));

  expect(labels.slice(1)).toEqual(['#0', '#1', '46 more events', '#48', '#49']);
});

it('prints headers and body on request, within the width', () => {
  const event = { ...request, headers: [{ name: 'Error-Code', value: 'down' }], body: 'x'.repeat(50) };

  const lines = timelineLines([event], { color: false, details: true, width: 80 });

  expect(lines.slice(2).map((line) => line.slice(41))).toEqual([
    'Error-Code: down',
    'x'.repeat(39),
    'x'.repeat(11),
  ]);
});
