// Wrong services, each with one mistake against a Production rule. Their ids are permanent.
const files = require('./files');
const { before, patch } = require('./patch');

const { ADAPTER, BODY, CONFIG, CREATION_INPUT, CREATIONS, FAILURE, HEALTH, LISTING, MAPPING } = files;
const { MONITOR, MONITOR_ROUTE, ORDER_API, RETRY, RETRY_AFTER, SCHEDULE, TRANSPORT, WORKER } = files;
const ADMISSION = 'http/admission.ts';
const HTTP = 'http/http-adapter.ts';
const JSON_TEXT = 'json/exact-json.ts';
const STORE = 'monitors/monitor.store.ts';

const mutant = (rule, id, mistake, checks, ...patches) => ({
  id,
  mistake,
  rule,
  patches,
  checks: [checks].flat(),
});

/** These are caught only when a check's patience runs out, so they come first and the rest run beside them. */
const SLOW = [
  mutant(
    'SAFE-4',
    'slow-body-tolerated',
    'Only the headers of a request must arrive in time.',
    'limits/slow-clients',
    patch(HTTP, 'requestTimeout: REQUEST_TIMEOUT_MS', 'requestTimeout: 0'),
  ),
  mutant(
    'DURABLE-5',
    'no-back-off',
    'Retries keep their first pace for ever.',
    'retries/back-off-with-jitter',
    patch(SCHEDULE, 'Math.round((ceilingMs *', 'Math.round((1500 *'),
  ),
  mutant(
    'DURABLE-5',
    'no-jitter',
    'Retries back off, but all monitors by the same steps.',
    'retries/back-off-with-jitter',
    patch(SCHEDULE, 'Math.round((ceilingMs * (1 + random)) / 2)', 'brisk ? 2000 : 6000'),
  ),
  mutant(
    'DURABLE-2',
    'lease-of-a-minute',
    "A dead replica's lease lasts a minute.",
    'replicas/take-over',
    patch(RETRY, 'export const LEASE_MS =', 'export const LEASE_MS = 60_000 ||'),
  ),
  mutant(
    'DURABLE-1',
    'no-retries-after-restart',
    'The worker wakes only when a new monitor is made.',
    'restart/monitors-survive-kill',
    before(WORKER, 'this.alarm.ringBy(dueAtMs);', 'this.isNeeded = true;'),
    before(WORKER, 'if (room <= 0)', 'if (!this.isNeeded) return Infinity;'),
  ),
  mutant(
    'SAFE-5',
    'busy-poll',
    'The worker looks for due monitors every few milliseconds.',
    'idle/under-one-percent',
    patch(WORKER, 'const POLL_MS =', 'const POLL_MS = 5 ||'),
  ),
  mutant(
    'SAFE-6',
    'kafka-always-up',
    'GET /ready says that Kafka is up, whatever its state.',
    'ready/follows-each-dependency',
    patch(HEALTH, 'this.publisher.state.check()', "'up'"),
  ),
];

const DURABLE = [
  mutant(
    'DURABLE-1',
    'accepted-before-stored',
    'The 202 does not wait for its monitor to be written.',
    'storage/no-202-without-a-monitor',
    patch(CREATIONS, 'await this.monitors.add(monitor);', 'void this.monitors.add(monitor).catch(() => {});'),
    before(MONITOR_ROUTE, 'const monitor = await', 'await new Promise((done) => setTimeout(done, 200));'),
  ),
  mutant(
    'DURABLE-1',
    'monitors-in-a-file-per-process',
    'Each start takes a new database file.',
    'restart/monitors-survive-kill',
    patch('config/parsers.ts', 'path: resolve(path)', 'path: resolve(path + process.pid)'),
  ),
  mutant(
    'DURABLE-2',
    'lease-too-short',
    'A lease runs out during the attempt that it is for.',
    'replicas/take-turns',
    patch(WORKER, 'nowMs + LEASE_MS', 'nowMs + 1500'),
  ),
  mutant(
    'DURABLE-3',
    'drop-not-followed-up',
    'A creation whose connection is dropped gets 503.',
    'follow-up/orders/stored-then-dropped',
    patch(MAPPING, " || outcome.kind === 'dropped'", ''),
    patch(MAPPING, 'if (afterDrop)', 'if (false)'),
  ),
  mutant(
    'DURABLE-3',
    'last-try-decides',
    'A refused resend hides that the first try may have arrived.',
    'follow-up/dropped-then-refused',
    patch(TRANSPORT, 'call.triesSent > 0', 'call.triesSent === call.tries'),
    patch(MAPPING, 'if (afterDrop)', 'if (false)'),
  ),
  mutant(
    'DURABLE-3',
    'conflict-502',
    'A 409 to a creation is taken for an odd status.',
    'follow-up/orders/conflict',
    patch(MAPPING, 'outcome.status === 409', 'false'),
  ),
  mutant(
    'DURABLE-3',
    'unstored-says-failed',
    'When no monitor can be stored, the caller is told that nothing was created.',
    'storage/no-202-without-a-monitor',
    patch(CREATIONS, "'outcome-unknown', message", "'outcome-unknown', 'Nothing was created.'"),
  ),
  mutant(
    'DURABLE-4',
    'callers-key-ignored',
    "A caller's Idempotency-Key is ignored.",
    'key/create-order/repeated',
    patch(CREATIONS, 'return callerKey === undefined', 'return true'),
  ),
  mutant(
    'DURABLE-4',
    'keys-per-process',
    "A caller's key means something only to the process that saw it.",
    'restart/keys-survive-kill',
    patch(CREATIONS, 'hash(caller.subject, callerKey)', 'hash(process.pid, callerKey)'),
  ),
  mutant(
    'DURABLE-4',
    'new-key-after-failure',
    'A fresh try after a failure has a new key towards the Order API.',
    'key/afresh-after-server-error',
    patch(CREATIONS, 'idempotencyKey: key.idempotency_key', 'idempotencyKey: randomUUID()'),
  ),
  mutant(
    'DURABLE-4',
    'failed-monitor-replayed',
    'A key whose monitor has failed leads to that monitor for ever.',
    'key/afresh-after-failed-monitor',
    patch(CREATIONS, 'if (!response) return', 'if (response?.statusCode !== 201) return'),
  ),
  mutant(
    'DURABLE-4',
    'other-fields-replayed',
    'A key with other fields gets the first id.',
    'key/create-product/other-fields',
    patch(CREATIONS, 'hash(request.path, request.body)', 'hash(request.path)'),
  ),
  mutant(
    'DURABLE-4',
    'quotes-part-of-key',
    'A quoted key differs from the same key bare.',
    'key/create-order/repeated',
    patch(CREATION_INPUT, '? key : undefined', '? text : undefined'),
  ),
  mutant(
    'DURABLE-5',
    'retry-after-ignored',
    "Retries ignore the Order API's Retry-After.",
    'retries/honour-retry-after',
    patch(RETRY, 'attempt.retryAfterSeconds', '0'),
  ),
  mutant(
    'DURABLE-5',
    'deadline-503',
    'At its deadline a monitor ends with 503.',
    'retries/end-at-the-deadline',
    patch(RETRY, "'monitor-expired'", "'order-api-down'"),
  ),
  mutant(
    'DURABLE-5',
    'retention-from-creation',
    'Retention is counted from when a monitor was made.',
    'storage/removed-past-retention',
    patch(STORE, "where('ended_at_ms', '<', cutOffMs)", "where('created_at_ms', '<', cutOffMs)"),
  ),
  mutant(
    'DURABLE-6',
    'exits-at-once',
    'SIGTERM ends the process without waiting for requests.',
    'stop/finishes-work-under-way',
    before(ADMISSION, 'this.stopping = true;', 'process.exit(0);'),
  ),
  mutant(
    'DURABLE-6',
    'takes-work-while-stopping',
    'New requests are worked on after SIGTERM.',
    'stop/finishes-work-under-way',
    before(ADMISSION, 'if (isProbe(request)) return undefined;', 'if (this.stopping) return undefined;'),
  ),
  mutant(
    'DURABLE-6',
    'exits-143',
    'After a clean stop it exits with 143.',
    'stop/with-dependencies-hanging',
    patch(
      'start-service.ts',
      'close: () => app.close()',
      'close: () => app.close().then(() => process.exit(143))',
    ),
  ),
];

const EXACT = [
  mutant(
    'EXACT-1',
    'timeout-ends-at-head',
    "The timeout ends once the answer's head has come.",
    'timeout/orders/slow-body',
    before(ADAPTER, 'status = statusCode;', 'clearTimeout(deadline);'),
  ),
  mutant(
    'EXACT-1',
    'timeout-per-try',
    'A resend gets a whole timeout of its own.',
    'timeout/resend-gets-no-more-time',
    patch(
      ADAPTER,
      'Math.ceil(call.deadlineAtMs - performance.now())',
      '(call.allowedMs ??= call.deadlineAtMs - performance.now())',
    ),
  ),
  mutant(
    'EXACT-2',
    'answers-rounded',
    "The Order API's large integers are rounded.",
    'exact/answer/large-created-id',
    patch(files.CONTRACT, 'parseExactJson(text)', 'JSON.parse(text)'),
  ),
  mutant(
    'EXACT-2',
    'input-rounded',
    "A caller's large integers are rounded.",
    'exact/input/large-productid',
    patch(BODY, 'parseExactJson(text)', 'JSON.parse(text)'),
    patch(files.CONSTRAINTS, 'const MAX = Number.MAX_SAFE_INTEGER', 'const MAX = Infinity'),
  ),
  mutant(
    'EXACT-2',
    'bad-bytes-replaced',
    'Bytes that are not UTF-8 become U+FFFD.',
    ['exact/input/not-utf-8', 'exact/answer/not-utf-8'],
    patch(JSON_TEXT, '!isUtf8(bytes)', 'false'),
  ),
  mutant(
    'EXACT-2',
    'first-value-wins',
    'Of a parameter or header given twice, the first is taken.',
    ['exact/input/type-twice', 'exact/input/page-size-twice'],
    patch('input/validate.ts', 'values.length > 1', 'false'),
    patch(files.PRODUCT_INPUT, 'request.headers.pagesize', 'request.raw.headersDistinct.pagesize?.[0]'),
  ),
  mutant(
    'EXACT-2',
    'any-order-shown',
    "The order's id is not compared with the one asked for.",
    'exact/answer/another-order',
    patch(LISTING, 'order.id !== id', 'false'),
  ),
  mutant(
    'EXACT-3',
    'byte-order-mark-refused',
    'A body with a byte-order mark is malformed.',
    'exact/spelling/byte-order-mark',
    patch(JSON_TEXT, 'text.slice(1)', 'text'),
  ),
  mutant(
    'EXACT-3',
    'path-prefix-lost',
    "ORDER_API_URL's path is dropped.",
    'settings/ordinary-spellings',
    patch(ORDER_API, 'this.pathPrefix + path', 'path'),
  ),
  mutant(
    'EXACT-3',
    'env-file-split-naively',
    'Lines of .env are split at "=", with their quotes and "export".',
    'settings/env-file',
    before(
      'config/environment.ts',
      'return parse(text',
      "return Object.fromEntries(text.split('\\n').map((line) => line.split('=')));",
    ),
  ),
  mutant(
    'EXACT-4',
    'no-code-on-429',
    'A 429 has no Error-Code.',
    'errors/code-names-the-cause',
    before(FAILURE, 'return headers;', "if (this.status === 429) delete headers['Error-Code'];"),
  ),
  mutant(
    'EXACT-4',
    'first-bad-field-only',
    'The message names only the first bad field.',
    'errors/message-on-product-fields',
    patch('input/validate.ts', 'validateSync(input)', 'validateSync(input).slice(0, 1)'),
  ),
  mutant(
    'EXACT-4',
    'reason-dropped',
    "The Order API's reason for a refusal is dropped.",
    'errors/reason-of-422',
    patch(MAPPING, 'refusalReason(outcome.body, secrets)', "'no'"),
  ),
  mutant(
    'EXACT-4',
    'unknown-method-404',
    'An unknown method gets 404.',
    'errors/unknown-methods',
    patch('errors/unknown-route.ts', 'allowed.length === 0', 'true'),
  ),
  mutant(
    'EXACT-5',
    'retry-after-date-ignored',
    'A Retry-After that is a date is not understood.',
    'retry-after/orders/from-429',
    before(RETRY_AFTER, 'let seconds = NaN;', "if (text.includes(':')) return undefined;"),
  ),
];

const SAFE = [
  mutant(
    'SAFE-1',
    'first-problem-only',
    'Only the first bad setting is reported.',
    'settings/every-problem-is-listed',
    patch(CONFIG, '...problems]', 'problems[0]]'),
  ),
  mutant(
    'SAFE-1',
    'no-near-miss',
    'A misspelt setting is not pointed out.',
    'settings/near-miss-is-named',
    patch('config/near-miss.ts', 'closest.edits <= maxEdits', 'false'),
  ),
  mutant(
    'SAFE-1',
    'malformed-falls-back',
    'A malformed optional setting silently takes its default.',
    'settings/malformed-optional-setting',
    before(
      CONFIG,
      'const found = setting.secret',
      'if (setting.default) return setting.parse(setting.default);',
    ),
  ),
  mutant(
    'SAFE-2',
    'key-logged',
    'A failed call is logged with its headers.',
    'secrets/stay-secret',
    patch(TRANSPORT, 'detail: error.message', 'detail: JSON.stringify(call.request)'),
  ),
  mutant(
    'SAFE-2',
    'token-stored',
    "The caller's Authorization is stored with the monitor.",
    'secrets/stay-secret',
    patch(
      'http/caller.ts',
      'return { requestId,',
      'return { token: request.headers.authorization, requestId,',
    ),
    patch(MONITOR, 'request_id: trace.requestId', 'request_id: trace.token ?? trace.requestId'),
  ),
  mutant(
    'SAFE-3',
    'ids-of-32-bits',
    'Only 32 bits of a monitor id are random.',
    'secrets/monitor-ids-are-random',
    patch(MONITOR, '>> 12n', '>> 32n'),
  ),
  mutant(
    'SAFE-4',
    'body-limit-1-mib',
    'A body may have 1 MiB.',
    ['limits/body-size', 'limits/chunked-body-size'],
    patch(HTTP, 'bodyLimit: MAX_BODY_BYTES', 'bodyLimit: 2 ** 20'),
  ),
  mutant(
    'SAFE-4',
    'answer-unbounded',
    "The Order API's answer may have any size.",
    'limits/answer-size',
    patch(ADAPTER, 'bytes > MAX_ANSWER_BYTES', 'false'),
  ),
  mutant(
    'SAFE-4',
    'in-flight-off-by-one',
    'One more request is taken than MAX_IN_FLIGHT allows.',
    'limits/requests-in-flight',
    patch(ADMISSION, 'this.inFlight.size >=', 'this.inFlight.size >'),
  ),
  mutant(
    'SAFE-4',
    'pending-cap-ignored',
    'MAX_PENDING_MONITORS is ignored.',
    'limits/pending-monitors',
    patch(CREATIONS, 'await this.cap.demandRoom();', ''),
  ),
  mutant(
    'SAFE-5',
    'no-resend',
    'A call on a stale connection is not sent again.',
    'outage/stale-connection',
    patch(TRANSPORT, 'retries: 1', 'retries: 0'),
  ),
  mutant(
    'SAFE-5',
    'exits-without-kafka',
    'It exits at the start if the broker cannot be reached.',
    'outage/start-with-both-down',
    before(
      'start-service.ts',
      'const logger = await',
      `const [host, port] = config.KAFKA_BOOTSTRAP_SERVERS[0].split(':');
      await new Promise((done, fail) => require('node:net').connect(+port, host, done).on('error', fail).end());`,
    ),
  ),
  mutant(
    'SAFE-6',
    'unready-without-kafka',
    'GET /ready is 503 while Kafka is down.',
    'ready/follows-each-dependency',
    patch(HEALTH, "database === 'down'", "database === 'down' || kafka === 'down'"),
  ),
  mutant(
    'SAFE-6',
    'ready-without-database',
    'GET /ready is 200 without the database.',
    'ready/not-without-a-database',
    patch(HEALTH, "database === 'down'", 'false'),
  ),
  mutant(
    'SAFE-6',
    'probes-count-towards-cap',
    'At MAX_IN_FLIGHT the probes get 503 too.',
    'limits/requests-in-flight',
    patch(ADMISSION, 'if (isProbe(request)) return undefined;', ''),
  ),
];

module.exports = [...SLOW, ...DURABLE, ...EXACT, ...SAFE];
