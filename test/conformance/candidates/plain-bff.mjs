// A small BFF that meets the Core level and no more. Each argument names a defect to switch on, so that the
// suite's own tests can see which cause it gives each.
import { randomUUID } from 'node:crypto';
import { createServer, STATUS_CODES } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';

const defects = new Map(
  process.argv.slice(2).map((word) => [word.split('=')[0], word.split('=')[1] ?? true]),
);
const has = (name) => defects.has(name);
const value = (name, right) => (has(name) ? Number(defects.get(name)) : right);

const { env } = process;
const timeoutMs = value('timeout', Number(env.ORDER_API_TIMEOUT_MS ?? value('default-timeout', 1000)));
const publishMs = value('publish-timeout', Number(env.KAFKA_PUBLISH_TIMEOUT_MS ?? 2000));
const topic = has('fixed-topic') ? 'product-queries' : (env.KAFKA_TOPIC ?? 'product-queries');
const brokers = env.KAFKA_BOOTSTRAP_SERVERS.split(',').slice(0, has('first-broker') ? 1 : undefined);

class Failure extends Error {
  constructor(status, message = STATUS_CODES[status], mayPass = false) {
    super(message);
    Object.assign(this, { status, mayPass });
  }
}
const errorBody = ({ status, message }) => ({
  timestamp: new Date().toISOString(),
  status,
  error: STATUS_CODES[status],
  message,
  ...(has('error-path') && { path: '/' }),
});
const demand = (isTrue, status = value('invalid-status', 400)) => {
  if (!isTrue) throw new Failure(status);
};
const pick = (from, rules) => Object.fromEntries(Object.keys(rules).map((name) => [name, from[name]]));
const meets = (item, rules) => !!item && Object.entries(rules).every(([name, rule]) => rule(item[name]));

const integer = Number.isInteger;
const digits = (text) => /^\d+$/.test(text);
const day = (text) =>
  typeof text === 'string' && /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
const type = (text) => ['book', 'food', 'gadget', 'other'].includes(text);
const NEW = {
  '/products': {
    name: (text) => typeof text === 'string',
    type,
    inventory: (n) => integer(n) && n >= 1 && n <= 101,
  },
  '/orders': { productid: integer, count: integer },
};
const PRODUCT = { id: integer, ...NEW['/products'], createdOn: day };
const ORDER = {
  id: integer,
  ...NEW['/orders'],
  status: (text) => ['pending', 'fulfilled', 'cancelled'].includes(text),
};

async function call(path, init = {}) {
  const creates = init.method === 'POST';
  const signal = has('no-timeout') ? undefined : AbortSignal.timeout(timeoutMs);
  let response, text;
  try {
    response = await fetch(env.ORDER_API_URL + path, {
      ...init,
      signal,
      redirect: has('follows') ? 'follow' : 'manual',
    });
    text = await response.text();
  } catch (error) {
    const said = has('shows-address')
      ? `${env.ORDER_API_URL} is down`
      : has('shows-stack')
        ? error.stack
        : undefined;
    throw signal?.aborted ? new Failure(creates ? 202 : 429, undefined, true) : new Failure(503, said, true);
  }
  const { status } = response;
  if (status >= 500 && has('resends') && !init.again) return call(path, { ...init, again: true });
  if (status === 429) throw new Failure(creates ? 503 : 429, undefined, true);
  if (status >= 500 || status === 401 || status === 403) throw new Failure(503, undefined, true);
  if (creates && [400, 404, 422].includes(status)) throw new Failure(400);
  demand(status === (creates ? 201 : 200), 502);
  try {
    return JSON.parse(text);
  } catch {
    throw new Failure(502);
  }
}

let connecting;
async function connect() {
  for (const broker of brokers) {
    const producer = new kafkajs.Kafka({ brokers: [broker], logLevel: 0, retry: { retries: 0 } }).producer();
    if (
      await producer.connect().then(
        () => true,
        () => false,
      )
    )
      return producer;
  }
  throw new Error('no broker');
}

async function publish(products) {
  const messages = products.slice(0, has('publishes-all') ? undefined : 1).map(({ id, name, inventory }) => ({
    value: JSON.stringify({ id, name, inventory, ...(has('null-categories') && { categories: null }) }),
    headers: has('type-header') ? { __TypeId__: 'shop.Product' } : undefined,
  }));
  const used = (connecting ??= connect());
  const sent = used.then((producer) => producer.send({ topic, messages, acks: value('acks', 1) }));
  if (
    await Promise.race([
      sent.then(
        () => true,
        () => false,
      ),
      sleep(publishMs),
    ])
  )
    return;
  if (connecting === used) connecting = has('never-reconnects') ? new Promise(() => {}) : undefined;
  throw new Failure(503);
}

async function search(query, headers) {
  const [from, to, wanted] = ['from-date', 'to-date', 'type'].map((name) => query.get(name));
  demand(
    day(from) &&
      day(to) &&
      from <= to &&
      (wanted === null || type(wanted)) &&
      digits(headers.pagesize) &&
      headers.pagesize >= 1,
  );
  const filters = new URLSearchParams({
    ...(!has('drops-dates') && { 'from-date': from, 'to-date': to }),
    ...(wanted && { type: wanted }),
  });
  const found = await call(`/products?${has('passes-on') ? query : filters}`, {
    headers: { pageSize: headers.pagesize },
  });
  demand(Array.isArray(found), 502);
  const page = found.slice(0, Number(headers.pagesize));
  const fits = (item) =>
    meets(item, PRODUCT) &&
    item.type === (wanted ?? item.type) &&
    item.createdOn >= from &&
    item.createdOn <= to;
  demand((has('checks-page-only') ? page : found).every(fits), 502);
  if (page.length > 0 && has('answers-first')) publish(page).catch(() => {});
  else if (page.length > 0) await publish(page);
  return page.map((item) => pick(item, PRODUCT));
}

async function orders(id) {
  demand(id === null || digits(id));
  const found = await call('/orders');
  demand(Array.isArray(found) && found.every((item) => meets(item, ORDER)), 502);
  return found
    .filter((item) => id === null || item.id === Number(id))
    .map((item) => ({ ...pick(item, ORDER), status: item.status.replace('fulfilled', 'completed') }));
}

const monitors = [];
let turn = Promise.resolve();

async function followUp(monitor, attempt, polled) {
  for (let tries = 1; !monitor.response || (has('goes-on') && tries < 4); tries += 1) {
    await (has('needs-polls') ? polled() : sleep(value('pause', 200)));
    const outcome = has('one-worker') ? (turn = turn.then(attempt, attempt)) : attempt();
    try {
      const body = await outcome;
      monitor.response ??= { statusCode: 201, body, headers: [] };
    } catch (error) {
      if (error.mayPass && tries < value('tries', Infinity)) continue;
      const { status, message } = error.mayPass ? new Failure(503) : error;
      monitor.response ??= { statusCode: status, body: errorBody({ status, message }), headers: [] };
    }
  }
}

async function create(path, request) {
  demand(
    /^application\/json(; ?charset=utf-8)?$/.test(request.headers['content-type']),
    value('media-status', value('invalid-status', 400)),
  );
  const given = await new Response(request).json().catch(() => undefined);
  demand(meets(given, NEW[path]));
  const body = pick(given, NEW[path]);
  const key = has('one-key') ? '6f1c2a9e-4b7d-4e55-9a30-d2c8f0b7e614' : randomUUID();
  const attempt = async () => {
    const headers = {
      'Content-Type': 'application/json',
      Authenticate: has('wrong-key') ? '' : env.ORDER_API_KEY,
      'Idempotency-Key': has('new-keys') ? randomUUID() : key,
    };
    const created = await call(path, { method: 'POST', headers, body: JSON.stringify(body) });
    demand(integer(created?.id), 502);
    return { id: created.id };
  };
  try {
    return [201, await attempt()];
  } catch (error) {
    if (error.status !== 202) throw error;
    if (has('timeout-status')) throw new Failure(value('timeout-status'));
  }
  const headers = has('shows-cookie')
    ? Object.entries(request.headers).map(([name, text]) => ({ name, value: text }))
    : [];
  const monitor = {
    request: { method: 'POST', body, headers },
    ...(has('null-response') && { response: null }),
  };
  followUp(monitor, attempt, () => new Promise((resolve) => (monitor.onPoll = resolve)));
  const link = `</monitor/${monitors.push(monitor)}>; title="monitor"; rel="related"`;
  return [202, undefined, has('no-link') ? {} : { Link: link }];
}

let requests = 0;
async function route(request) {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  requests += 1;
  if (requests > value('dies-after', Infinity)) process.exit(3);
  if (requests > value('hangs-after', Infinity)) await new Promise(() => {});
  if (request.method === 'POST') return create(pathname, request);
  if (pathname === '/health') return [200, {}];
  if (pathname === '/orders') return [200, await orders(searchParams.get('orderId'))];
  if (pathname === '/findAvailableProducts') return [200, await search(searchParams, request.headers)];
  const id = pathname.slice('/monitor/'.length);
  demand(digits(id));
  demand(monitors[id - 1], 404);
  monitors[id - 1].onPoll?.();
  return [200, monitors[id - 1]];
}

createServer(async (request, response) => {
  const [status, body, headers] = await route(request).catch((error) =>
    error.status === 429 ? [429, undefined, { 'Retry-After': 1 }] : [error.status, errorBody(error)],
  );
  response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(body));
}).listen(Number(env.PORT), '127.0.0.1');
