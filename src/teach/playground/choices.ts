// What the playground's menus offer.
import type { BrokerRule, Fault, Manners, Rule } from '../../sandbox';
import type { Environment } from '../../service/platform/config/environment';
import { answers } from '../lessons/lesson';
import type { Request } from '../stage/http';
import { BOOKS, get, post, search, TWO_OF_PRODUCT_1 } from '../stage/requests';

/** The controls that matter only sometimes. One is in use if the operation and the Order API's choice both list it. */
type Optional = 'key' | 'retries' | 'manners' | 'resends' | 'kafka';

export interface Option {
  label: string;
  uses?: Optional[];
  /** A timeout is short only where the story needs it to pass. */
  settings?: Environment;
  rules?: Rule[];
  manners?: Manners;
  kafkaRule?: BrokerRule;
  away?: 'order-api' | 'kafka';
}

interface Operation extends Option {
  /** What the text box holds: a creation's body, or a read's query. */
  takes: 'Body' | 'Query';
  example: string;
  request: (text: string, headers: Record<string, string>) => Request;
}

const asQuery = (text: string): string => new URLSearchParams(text.trim()).toString();
const FOR_CREATIONS: Optional[] = ['key', 'retries', 'manners', 'resends'];

const OPERATIONS = {
  order: {
    label: 'POST /orders',
    uses: FOR_CREATIONS,
    takes: 'Body',
    example: TWO_OF_PRODUCT_1,
    request: (text, headers) => post('/orders', text, headers),
  },
  product: {
    label: 'POST /products',
    uses: FOR_CREATIONS,
    takes: 'Body',
    example: '{"name":"Tin whistle","type":"other","inventory":9}',
    request: (text, headers) => post('/products', text, headers),
  },
  search: {
    label: 'GET /findAvailableProducts',
    uses: ['kafka'],
    takes: 'Query',
    example: BOOKS,
    request: (text) => search(asQuery(text)),
  },
  orders: {
    label: 'GET /orders',
    uses: [],
    takes: 'Query',
    example: '',
    request: (text) => get(['/orders', asQuery(text)].filter(Boolean).join('?')),
  },
} satisfies Record<string, Operation>;

const once = (fault: Fault): Rule[] => [{ ...fault, times: 1 }];
const TIMEOUT = { ORDER_API_TIMEOUT_MS: '1000' };
const PATIENCE = { ...TIMEOUT, ORDER_API_PATIENCE_MS: '2000' };
const STORES: Optional[] = ['key', 'manners', 'resends'];
const FAILS = answers(500, { message: 'Out of connections' });
const REFUSES = answers(422, { message: 'Out of stock' });
const NO_ROUTE: Fault = { fault: 'answer', status: 404, html: true };
/** A success whose body is a proxy's page. */
const GARBLES: Fault = { fault: 'store-then-answer', status: 200, rawBody: '<h1>It works!</h1>' };

const ORDER_API = {
  works: { label: 'answers properly', uses: [...STORES, 'kafka'] },
  late: {
    label: 'does the work, answers late',
    uses: STORES,
    settings: TIMEOUT,
    rules: once({ fault: 'delay', delayMs: 1800 }),
  },
  lost: {
    label: 'does the work, never answers',
    uses: FOR_CREATIONS,
    settings: PATIENCE,
    rules: once({ fault: 'store-then-hang' }),
  },
  hangs: {
    label: 'hangs, doing nothing',
    uses: ['key', 'retries', 'resends'],
    settings: PATIENCE,
    rules: once({ fault: 'hang' }),
  },
  // Twice, because the service resends once.
  drops: {
    label: 'does the work, drops the call',
    uses: FOR_CREATIONS,
    rules: [{ fault: 'store-then-drop', times: 2 }],
  },
  gateway: {
    label: 'is slow; its gateway says 504',
    uses: FOR_CREATIONS,
    manners: { gatewayTimeoutMs: 500 },
    rules: once({ fault: 'delay', delayMs: 1500 }),
  },
  crashes: {
    label: 'does the work, answers 500',
    uses: STORES,
    rules: once({ fault: 'store-then-answer', status: 500 }),
  },
  garbles: { label: 'does the work, answers HTML', uses: STORES, rules: once(GARBLES) },
  fails: { label: 'answers 500', uses: ['key', 'resends'], rules: once(FAILS) },
  throttles: {
    label: 'answers 429',
    uses: ['key'],
    rules: once(answers(429, { message: 'Slow down' }, { 'retry-after': '7' })),
  },
  denies: {
    label: "answers 401 to the BFF's key",
    uses: ['key'],
    rules: once(answers(401, { message: 'Unknown key' })),
  },
  refuses: { label: 'answers 422', uses: ['key'], rules: once(REFUSES) },
  misrouted: { label: 'is gone; its gateway says 404', uses: ['key'], rules: once(NO_ROUTE) },
  away: { label: 'refuses connections', uses: ['key'], away: 'order-api' },
} satisfies Record<string, Option>;

/** These rules are added after the first call's, and so apply once that one is used up. */
const RETRIES = {
  works: { label: 'answers properly' },
  recovers: { label: 'answers 500 once, then properly', rules: once(FAILS) },
  misrouted: { label: 'is gone once, then answers', rules: once(NO_ROUTE) },
  refuses: { label: 'answers 422', rules: [REFUSES] },
  garbles: { label: 'answers HTML', rules: [GARBLES] },
  hangs: {
    label: 'never answers',
    settings: { ...PATIENCE, MONITOR_DEADLINE_MS: '3000' },
    rules: [{ fault: 'hang' }],
  },
} satisfies Record<string, Option>;

const MANNERS = {
  honours: { label: 'stores once for each key' },
  ignores: { label: 'ignores keys', manners: { ignoresKeys: true } },
  unlocked: { label: 'stores overlapping calls twice', manners: { unlockedKeys: true } },
  stock: { label: 'takes stock before the key', manners: { takesStockBeforeKey: true, sellsOut: true } },
} satisfies Record<string, Option>;

const RESENDS = {
  true: { label: 'true: resend a lost call' },
  false: { label: 'false: never send twice', settings: { ORDER_API_HONOURS_KEYS: 'false' } },
} satisfies Record<string, Option>;

const KAFKA = {
  works: { label: 'acknowledges' },
  late: { label: 'acknowledges after a second', kafkaRule: { fault: 'ack-late', delayMs: 1000 } },
  silent: {
    label: 'never acknowledges',
    settings: { KAFKA_PUBLISH_TIMEOUT_MS: '2000' },
    kafkaRule: { fault: 'silent' },
  },
  rejects: { label: 'rejects the record', kafkaRule: { fault: 'reject' } },
  away: { label: 'refuses connections', away: 'kafka' },
} satisfies Record<string, Option>;

/** The first option of each is its default. */
export const MENUS = {
  operation: OPERATIONS,
  orderApi: ORDER_API,
  retries: RETRIES,
  manners: MANNERS,
  resends: RESENDS,
  kafka: KAFKA,
};
export type Menu = keyof typeof MENUS;

export type Choice = { [Name in Menu]: keyof (typeof MENUS)[Name] } & {
  text: string;
  key: string;
  /** From an earlier run, for "Send again". */
  sandbox: string;
};
