const { randomUUID } = require('node:crypto');
const { readFields } = require('./input');
const { startMonitor } = require('./monitors');
const { attemptCreation } = require('./order-api');

async function create(request, path, shape) {
  const fields = await readFields(request, shape);
  const creation = { path, fields, key: randomUUID() };
  const attempt = await attemptCreation(creation);
  if (attempt.state === 'created') return { status: 201, body: attempt.body };
  if (attempt.state !== 'unanswered') throw attempt.error;

  // It may have been stored, so it is sent again under the same key until the Order API says.
  const id = startMonitor(creation);
  return { status: 202, headers: { Link: `</monitor/${id}>;rel=related;title=monitor` } };
}

module.exports = { create };
