const consume = require('node:stream/consumers');
const settings = require('./settings');

const { request } = require(settings.orderApiUrl.startsWith('https:') ? 'node:https' : 'node:http');

/** Makes one call to the Order API. Gives its answer, or why there is none as `trouble`. */
async function send({ method, path, headers, body }) {
  const signal = AbortSignal.timeout(settings.orderApiTimeoutMs);
  // A connection of its own for each call, so that none can have gone stale.
  const options = { method, headers, signal, agent: false };
  try {
    const response = await new Promise((resolve, reject) => {
      request(settings.orderApiUrl + path, options, resolve)
        .on('error', reject)
        .end(body);
    });
    return { status: response.statusCode, headers: response.headers, text: await consume.text(response) };
  } catch (error) {
    if (signal.aborted) return { trouble: 'timed-out' };
    return { trouble: error.code === 'ECONNREFUSED' ? 'refused' : 'dropped' };
  }
}

module.exports = { send };
