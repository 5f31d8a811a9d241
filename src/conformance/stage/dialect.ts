// A dialect is a set of traits: ways in which an exchange may differ without any rule changing what it is due.
import type { AnswerSpelling } from '../../sandbox/order-api/simulator';
import type { Random } from '../random';
import type { Wire } from './http';
import type { Request } from './request';

interface Trait {
  /** Completes "It fails when…". */
  when: string;
  request?: Wire;
  answer?: AnswerSpelling;
  /** It changes what is said, not how, so a defect that it brings out has a name of its own already. */
  isContent?: boolean;
}

// prettier-ignore
const TABLE = {
  'lower-case-headers': { when: "a request's header names are in lower case", request: { headerCase: 'lower' } },
  'upper-case-headers': { when: "a request's header names are in upper case", request: { headerCase: 'upper' } },
  'chunked-request': { when: "a request's body is chunked", request: { chunked: true } },
  'request-in-pieces': { when: "a request's body arrives in several packets", request: { inPieces: true } },
  'escaped-request': { when: "a request's JSON is written with escapes", request: { escaped: true } },
  'spaced-request': { when: "a request's JSON has white space, and its keys in another order", request: { spaced: true } },
  'encoded-query': { when: 'a query is percent-encoded, and in another order', request: { encodedQuery: true } },
  'expect-continue': { when: 'a request has Expect: 100-continue', request: { expectsContinue: true } },
  'no-accept': { when: 'a request has no Accept header', request: { withoutAccept: true } },
  'media-type': { when: 'every request is marked as application/json; charset=utf-8' },
  'client-headers': { when: "a request has an HTTP client's usual headers, and offers gzip" },
  'used-connection': { when: 'a connection has carried other requests before' },

  'upper-case-answer': { when: "the Order API's header names are in upper case, and its reason phrase is another", answer: { headerCase: 'upper' } },
  'chunked-answer': { when: "the Order API's answer is chunked", answer: { chunked: true } },
  'answer-until-close': { when: "the Order API's answer ends with its connection", answer: { untilClose: true } },
  'answer-in-pieces': { when: "the Order API's answer arrives in several packets", answer: { inPieces: true } },
  'compressed-answer': { when: 'the Order API compresses its answer as the call offered', answer: { compressed: true } },
  'escaped-answer': { when: "the Order API's JSON is written with escapes", answer: { escaped: true } },
  'spaced-answer': { when: "the Order API's JSON has white space, and its keys in another order", answer: { spaced: true } },

  'other-scripts': { when: 'a name has characters beyond ASCII', isContent: true },
  credentials: { when: 'a request has Authorization and Cookie', isContent: true },
  'secrets-in-answer': { when: "the Order API's headers and errors hold secrets", isContent: true },
} satisfies Record<string, Trait>;

export type TraitName = keyof typeof TABLE;
export type Dialect = readonly TraitName[];

export const TRAITS: Record<TraitName, Trait> = TABLE;
export const ALL_TRAITS = Object.keys(TRAITS) as TraitName[];
export const CONTENT: Dialect = ALL_TRAITS.filter((name) => TRAITS[name].isContent);

const ONE_IN = 6;
const CLIENT_HEADERS = {
  accept: 'application/json, text/plain, */*',
  'accept-encoding': 'gzip',
  'accept-language': 'de-CH, de;q=0.9',
  'cache-control': 'no-cache',
  'user-agent': 'Mozilla/5.0 (X11; Linux x86_64)',
  'x-forwarded-for': '192.0.2.7',
};

export function drawDialect(random: Random): Dialect {
  return ALL_TRAITS.filter(() => random.integer(1, ONE_IN) === 1);
}

export function describeDialect(dialect: Dialect): string {
  return dialect.map((name) => TRAITS[name].when).join(', and ');
}

export function wireOf(dialect: Dialect): Wire {
  return dialect.reduce<Wire>((wire, name) => ({ ...wire, ...TRAITS[name].request }), {});
}

export function answerSpellingOf(dialect: Dialect): AnswerSpelling {
  return dialect.reduce<AnswerSpelling>((spelling, name) => ({ ...spelling, ...TRAITS[name].answer }), {});
}

/** Adds the dialect's headers. Those that the check has stated win. */
export function inDialect(request: Request, dialect: Dialect, secret: string): Request {
  const { headers, operation } = request;
  const isMarkable = operation.startsWith('GET ')
    ? !headers['content-type']
    : headers['content-type'] === 'application/json';
  return {
    ...request,
    headers: {
      ...(dialect.includes('client-headers') && CLIENT_HEADERS),
      ...(dialect.includes('credentials') && {
        authorization: `Bearer ${secret}`,
        cookie: `a=1; id=${secret}`,
      }),
      ...headers,
      ...(dialect.includes('media-type') &&
        isMarkable && { 'content-type': 'application/json; charset=utf-8' }),
    },
  };
}
