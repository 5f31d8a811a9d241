// Short ways to write a history in a test.
import type { Event, Exchange } from './history';

const exchange = { replica: 0, startMs: 0, endMs: 1 };

export const asked = (mark: number, status: Exchange['status'], more = {}): Event<'creation'> => ({
  type: 'creation',
  ...exchange,
  mark,
  keyed: false,
  status,
  ...more,
});

export const order = (mark: number, id: number, atMs = 0): Event => ({ type: 'order', mark, id, atMs });

export const listed = (mark: number): Event => ({ type: 'listed', mark, state: 'unknown' });

export const attempt = (mark: number, key: string, more = {}): Event => ({
  type: 'attempt',
  mark,
  key,
  replica: 0,
  atMs: 0,
  ...more,
});

export const polled = (monitor: number, status: Exchange['status'], more = {}): Event => ({
  type: 'poll',
  ...exchange,
  monitor,
  status,
  ...more,
});

export const pending = (monitor: number, mark: number, more = {}): Event =>
  polled(monitor, 200, { view: { request: { body: { count: mark } } }, ...more });

export const ended = (monitor: number, mark: number, id: number, more = {}): Event => {
  const response = { statusCode: 201, body: { id } };
  return polled(monitor, 200, { view: { request: { body: { count: mark } }, response }, ...more });
};

export const failed = (monitor: number, mark: number, statusCode: number, outcome?: string): Event => {
  const response = {
    statusCode,
    body: {},
    headers: outcome ? [{ name: 'Creation-Outcome', value: outcome }] : [],
  };
  return polled(monitor, 200, { view: { request: { body: { count: mark } }, response } });
};

export const searched = (productId: number, status: Exchange['status'], more = {}): Event => ({
  type: 'search',
  ...exchange,
  productId,
  status,
  ...more,
});
