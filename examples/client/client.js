// A client for the BFF that handles each answer rightly. It needs Node 20 and nothing else.
const { randomUUID } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');

/** "Not now." Any other failure would come back the same. */
const WORTH_RESENDING = [408, 429, 503];
const MAX_BACKOFF_MS = 10_000;

/** A failure that the BFF stated: `status`, and `code` from its Error-Code header. */
function failure(status, code, body) {
  return Object.assign(new Error(body?.message ?? `The BFF answered ${status}.`), { status, code });
}

function createClient(baseUrl, { giveUpAfterMs = 60_000, tryTimeoutMs = 10_000, pauseMs = 500 } = {}) {
  /** One try. Gives nothing if no whole answer came. */
  async function tryOnce(path, init, deadlineMs) {
    const signal = AbortSignal.timeout(Math.max(1, Math.min(tryTimeoutMs, deadlineMs - Date.now())));
    // Outside the `try`: a malformed URL or header is a mistake, not an outage.
    const request = new Request(baseUrl.replace(/\/$/, '') + path, init);
    try {
      const response = await fetch(request, { signal });
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch {
      return undefined;
    }
  }

  /** Sends the very same request until its answer is final. */
  async function send(path, init, deadlineMs, onDoubt = () => {}) {
    for (let tries = 0; ; tries++) {
      const answer = await tryOnce(path, init, deadlineMs);
      if (answer && !WORTH_RESENDING.includes(answer.status)) {
        const { status, headers, text } = answer;
        const body = headers.get('Content-Type')?.includes('json') ? JSON.parse(text) : undefined;
        if (status >= 300) throw failure(status, headers.get('Error-Code'), body);
        return { status, headers, body };
      }
      onDoubt();
      // Never sooner than Retry-After. The jitter keeps many clients from coming back together.
      const askedMs = Number(answer?.headers.get('Retry-After')) * 1000 || 0;
      const backoffMs = Math.min(MAX_BACKOFF_MS, pauseMs * 2 ** tries) * Math.random();
      await pause(askedMs + backoffMs, deadlineMs);
    }
  }

  async function pause(ms, deadlineMs) {
    if (Date.now() + ms >= deadlineMs)
      throw new Error(`No final answer is to be had within ${giveUpAfterMs} ms.`);
    await sleep(ms);
  }

  /** A 202 is no reason to send again: the monitor is doing that. Its response is the real answer. */
  async function follow(link, deadlineMs) {
    const [, path] = /<(.+?)>/.exec(link);
    for (;;) {
      const { response } = (await send(path, {}, deadlineMs)).body;
      if (response?.statusCode === 201) return response.body.id;
      if (response) {
        const code = response.headers.find(({ name }) => name.toLowerCase() === 'error-code')?.value;
        throw failure(response.statusCode, code, response.body);
      }
      await pause(pauseMs, deadlineMs);
    }
  }

  /** Gives the new id. The key is made once, outside the loop, so that every resend is the same creation. */
  async function create(path, fields, key = randomUUID()) {
    const deadlineMs = Date.now() + giveUpAfterMs;
    const headers = { 'Content-Type': 'application/json', 'Idempotency-Key': key };
    const init = { method: 'POST', headers, body: JSON.stringify(fields) };
    let doubt = false;
    try {
      const answer = await send(path, init, deadlineMs, () => (doubt = true));
      if (answer.status !== 202) return answer.body.id;
      doubt = true;
      return await follow(answer.headers.get('Link'), deadlineMs);
    } catch (error) {
      // Only a 4xx to the first try shows that nothing was created. Otherwise, call again with `error.key`.
      throw Object.assign(error, { key, mayHaveHappened: doubt || !(error.status < 500) });
    }
  }

  async function read(path, query, headers) {
    const target = `${path}?${new URLSearchParams(query)}`;
    return (await send(target, { headers }, Date.now() + giveUpAfterMs)).body;
  }

  return {
    findProducts: (query, pageSize = 10) => read('/findAvailableProducts', query, { pageSize }),
    listOrders: (query = {}) => read('/orders', query),
    createProduct: (fields, key) => create('/products', fields, key),
    createOrder: (fields, key) => create('/orders', fields, key),
  };
}

module.exports = { createClient };
