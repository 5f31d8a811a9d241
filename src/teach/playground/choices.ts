// What the playground's menus offer.
import { routes } from '../../sandbox/order-api/contract';
import type { Fault } from '../../sandbox/order-api/types';
import { answers } from '../lessons/lesson';
import type { Request } from '../stage/http';
import { BOOKS, get, post, search, TWO_OF_PRODUCT_1 } from '../stage/requests';
import type { Stage } from '../stage/stage';

interface Operation {
  label: string;
  /** What the text box holds: a creation's body, or a read's query. */
  takes: 'Body' | 'Query';
  example: string;
  request: (text: string) => Request;
}

export interface Behaviour {
  label: string;
  arrange?: (stage: Stage) => Promise<void> | void;
  /** Whether the story needs the service's real timeout for this dependency. */
  slow?: true;
}

const asQuery = (text: string): string => new URLSearchParams(text.trim()).toString();

export const OPERATIONS = {
  order: {
    label: 'POST /orders',
    takes: 'Body',
    example: TWO_OF_PRODUCT_1,
    request: (text) => post('/orders', text),
  },
  product: {
    label: 'POST /products',
    takes: 'Body',
    example: '{"name":"Tin whistle","type":"other","inventory":9}',
    request: (text) => post('/products', text),
  },
  search: {
    label: 'GET /findAvailableProducts',
    takes: 'Query',
    example: BOOKS,
    request: (text) => search(asQuery(text)),
  },
  orders: {
    label: 'GET /orders',
    takes: 'Query',
    example: '',
    request: (text) => get(['/orders', asQuery(text)].filter(Boolean).join('?')),
  },
} satisfies Record<string, Operation>;

function doing(fault: Fault, times?: number): Behaviour['arrange'] {
  return ({ orderApi }) => void orderApi.script({ times, ...fault });
}

/** A success whose body is a proxy's page. */
function garbage({ orderApi }: Stage): void {
  for (const on of routes()) {
    const status = on.startsWith('POST') ? 201 : 200;
    orderApi.script({ on, times: 1, fault: 'store-then-answer', status, rawBody: '<h1>It works!</h1>' });
  }
}

function away(lane: 'order-api' | 'kafka'): Behaviour['arrange'] {
  return async (stage) => {
    await (lane === 'kafka' ? stage.kafka : stage.orderApi).goAway();
    stage.note(lane, 'refuses connections');
  };
}

const FAILS = answers(500, { message: 'Out of connections' });
const REFUSES = answers(422, { message: 'Out of stock' });

export const ORDER_API = {
  works: { label: 'answers properly' },
  late: {
    label: 'does the work, then hangs',
    slow: true,
    arrange: doing({ fault: 'store-then-hang' }, 1),
  },
  hangs: { label: 'hangs, doing nothing', slow: true, arrange: doing({ fault: 'hang' }, 1) },
  // Twice, because the service resends once.
  drops: { label: 'drops the connection', arrange: doing({ fault: 'store-then-drop' }, 2) },
  away: { label: 'refuses connections', arrange: away('order-api') },
  fails: { label: 'answers 500', arrange: doing(FAILS, 1) },
  throttles: {
    label: 'answers 429',
    arrange: doing(answers(429, { message: 'Slow down' }, { 'retry-after': '7' }), 1),
  },
  denies: {
    label: "answers 401 to the BFF's key",
    arrange: doing(answers(401, { message: 'Unknown key' }), 1),
  },
  refuses: { label: 'answers 422', arrange: doing(REFUSES, 1) },
  garbles: { label: 'answers with HTML, not JSON', arrange: garbage },
} satisfies Record<string, Behaviour>;

/** These rules are added after the first call's, and so apply once that one is used up. */
export const RETRIES = {
  works: { label: 'answers properly' },
  recovers: { label: 'answers 500 once, then properly', arrange: doing(FAILS, 1) },
  refuses: { label: 'answers 422', arrange: doing(REFUSES) },
  garbles: { label: 'answers with HTML, not JSON', arrange: garbage },
  hangs: { label: 'never answers', slow: true, arrange: doing({ fault: 'hang' }) },
} satisfies Record<string, Behaviour>;

export const KAFKA = {
  works: { label: 'acknowledges' },
  late: {
    label: 'acknowledges after a second',
    arrange: ({ kafka }) => void kafka.script({ fault: 'ack-late', delayMs: 1000 }),
  },
  silent: {
    label: 'never acknowledges',
    slow: true,
    arrange(stage) {
      stage.kafka.script({ fault: 'silent' });
      stage.note('kafka', 'will not acknowledge');
    },
  },
  rejects: { label: 'rejects the record', arrange: ({ kafka }) => void kafka.script({ fault: 'reject' }) },
  away: { label: 'refuses connections', arrange: away('kafka') },
} satisfies Record<string, Behaviour>;

export interface Choice {
  operation: keyof typeof OPERATIONS;
  text: string;
  orderApi: keyof typeof ORDER_API;
  retries: keyof typeof RETRIES;
  kafka: keyof typeof KAFKA;
}

/** One click each. What a story leaves out works properly. */
export const STORIES: { status: number; title: string; choice: Partial<Choice> }[] = [
  { status: 202, title: 'Watch a slow order', choice: { operation: 'order', orderApi: 'late' } },
  { status: 429, title: 'A slow search', choice: { operation: 'search', orderApi: 'hangs' } },
  { status: 502, title: 'A wrong answer', choice: { operation: 'search', orderApi: 'garbles' } },
  { status: 503, title: 'Kafka is silent', choice: { operation: 'search', kafka: 'silent' } },
  {
    status: 504,
    title: 'A monitor gives up',
    choice: { operation: 'order', orderApi: 'late', retries: 'hangs' },
  },
  {
    status: 400,
    title: 'A bad request',
    choice: { operation: 'order', text: '{"productid":"1","count":2.5}' },
  },
  { status: 200, title: 'All goes well', choice: { operation: 'search' } },
];
