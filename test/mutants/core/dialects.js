// Mistakes that show only when a right message is spelt, cut or carried in another way.
const { before, declare, patch } = require('../patch');

const READ_BODY = 'await consume.text(request)';
const READ_ANSWER = 'await consume.text(response)';
const packetByPacket = (stream) => `(await ${stream}.toArray()).map(String).join('')`;
const throughOneBuffer = (stream) => `await new Promise((resolve, reject) => {
    shared = [];
    ${stream}.on('data', (chunk) => shared.push(chunk)).on('error', reject);
    ${stream}.on('end', () => resolve(Buffer.concat(shared).toString()));
  })`;
const HALVES_ALONE = String.raw`.replace(/\\u(d[89a-f]..)/gi, (_, hex) => Buffer.from(String.fromCharCode(parseInt(hex, 16))))`;

const operations = (group) => [`dialect/${group}/operations`];

module.exports = [
  {
    id: 'chunked-body-refused',
    mistake: 'A body with no Content-Length counts as missing.',
    rule: 'INPUT-4',
    patches: [
      before(
        'input.js',
        'const text =',
        "if (!request.headers['content-length']) throw invalid('No body.');",
      ),
    ],
    checks: operations('chunks'),
  },
  {
    id: 'header-name-by-case',
    mistake: 'The header pageSize is found only in that spelling.',
    rule: 'INPUT-4',
    patches: [
      before(
        'server.js',
        'const operation =',
        "if (!request.rawHeaders.includes('pageSize')) delete request.headers.pagesize;",
      ),
    ],
    checks: [...operations('lower-case'), ...operations('upper-case')],
  },
  {
    id: 'query-not-decoded',
    mistake: 'A query is split, and never percent-decoded.',
    rule: 'INPUT-4',
    patches: [patch('server.js', '${request.url}', "${request.url.replaceAll('%', '%25')}")],
    checks: operations('lower-case'),
  },
  {
    id: 'credentials-hidden-by-case',
    mistake: 'A monitor hides Authorization and Cookie only in that spelling.',
    rule: 'MONITOR-6',
    patches: [
      before(
        'creations.js',
        'const id =',
        `creation.headers = request.rawHeaders
    .flatMap((name, index, all) => (index % 2 ? [] : { name, value: all[index + 1] }))
    .filter(({ name }) => name !== 'Authorization' && name !== 'Cookie');`,
      ),
      patch('monitors.js', 'fields, headers: []', 'fields, headers: creation.headers'),
    ],
    checks: ['dialect/lower-case/monitor'],
  },
  {
    id: 'gzip-offered-not-read',
    mistake: 'Calls offer gzip, and answers are not unpacked.',
    rule: 'SEARCH-2',
    patches: [
      patch(
        'transport.js',
        'method, headers, signal',
        "method, headers: { ...headers, 'Accept-Encoding': 'gzip' }, signal",
      ),
    ],
    checks: operations('compression'),
  },
  {
    id: 'answer-needs-a-length',
    mistake: 'An answer with no Content-Length counts as empty.',
    rule: 'SEARCH-2',
    patches: [
      patch(
        'transport.js',
        READ_ANSWER,
        `(${READ_ANSWER}).slice(0, response.headers['content-length'] ? undefined : 0)`,
      ),
    ],
    checks: [...operations('chunks'), ...operations('spaces')],
  },
  {
    id: 'body-decoded-by-packet',
    mistake: 'Each packet of a body is decoded alone, which spoils a character split between two.',
    rule: 'CREATE-1',
    patches: [patch('input.js', READ_BODY, packetByPacket('request'))],
    checks: operations('pieces'),
  },
  {
    id: 'answer-decoded-by-packet',
    mistake: "Each packet of the Order API's answer is decoded alone.",
    rule: 'SEARCH-2',
    patches: [patch('transport.js', READ_ANSWER, packetByPacket('response'))],
    checks: operations('pieces'),
  },
  {
    id: 'escaped-emoji-spoilt',
    mistake: 'The two escapes of an emoji in a body are decoded one by one.',
    rule: 'CREATE-1',
    patches: [patch('input.js', 'parseJson(text)', `parseJson(text${HALVES_ALONE})`)],
    checks: operations('escapes'),
  },
  {
    id: 'status-translated-as-text',
    mistake: 'The text "status":"fulfilled" is replaced in the answer before it is parsed.',
    rule: 'ORDERS-1',
    patches: [
      patch(
        'order-api.js',
        'parseJson(text)',
        `parseJson(text.replaceAll('"status":"fulfilled"', '"status":"done"'))`,
      ),
      patch('orders.js', "['fulfilled', 'completed']", "['fulfilled', 'fulfilled'], ['done', 'completed']"),
    ],
    checks: [...operations('spaces'), ...operations('escapes')],
  },
  {
    id: 'bodies-share-a-buffer',
    mistake: 'Bodies that arrive at once are gathered in one buffer.',
    rule: 'INPUT-4',
    patches: [
      declare('input.js', 'const invalid =', 'let shared;'),
      patch('input.js', READ_BODY, throughOneBuffer('request')),
    ],
    checks: ['dialect/pieces/side-by-side'],
  },
  {
    id: 'answers-share-a-buffer',
    mistake: 'Answers that arrive at once are gathered in one buffer.',
    rule: 'ERROR-4',
    patches: [
      declare('transport.js', 'const { request }', 'let shared;'),
      patch('transport.js', READ_ANSWER, throughOneBuffer('response')),
    ],
    checks: ['dialect/pieces/side-by-side'],
  },
  {
    id: 'problems-kept-on-the-connection',
    mistake: "A body's problem is kept for the next request on its connection.",
    rule: 'INPUT-4',
    patches: [
      patch('input.js', 'const field = badField', 'const field = request.socket.problem ??= badField'),
    ],
    checks: operations('one-connection'),
  },
  {
    id: 'key-kept-on-the-connection',
    mistake: 'Creations on one connection share an Idempotency-Key.',
    rule: 'CREATE-2',
    patches: [patch('creations.js', 'key: randomUUID()', 'key: (request.socket.key ??= randomUUID())')],
    checks: operations('one-connection'),
  },
  {
    id: 'day-before-in-the-east',
    mistake: 'from-date is read as local midnight and sent as a day in UTC.',
    rule: 'SEARCH-1',
    patches: [
      patch(
        'search.js',
        "'from-date': from",
        "'from-date': new Date(`${from}T00:00`).toISOString().slice(0, 10)",
      ),
    ],
    checks: ['input/search/valid'],
  },
  {
    id: 'first-day-outside-in-the-west',
    mistake: 'createdOn is read in UTC, and from-date as local midnight.',
    rule: 'SEARCH-2',
    patches: [
      patch(
        'search.js',
        'product.createdOn < from',
        'new Date(product.createdOn) < new Date(`${from}T00:00`)',
      ),
    ],
    checks: ['launch/other-surroundings'],
  },
  {
    id: 'api-key-url-encoded',
    mistake: 'The API key is URL-encoded, which changes +, / and =.',
    rule: 'CREATE-1',
    patches: [
      patch('settings.js', "required('ORDER_API_KEY')", "encodeURIComponent(required('ORDER_API_KEY'))"),
    ],
    checks: ['input/create-order/valid'],
  },
];
