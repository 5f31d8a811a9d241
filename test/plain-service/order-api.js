// What each answer of the Order API, or the lack of one, means for our caller.
const { HttpError } = require('./errors');
const settings = require('./settings');
const { badField, isInteger, parseJson, pick } = require('./shapes');
const { send } = require('./transport');

const CREATED = { id: isInteger };

const unreachable = () => new HttpError(503, 'The Order API cannot be reached.');
const unavailable = () => new HttpError(503, 'The Order API is not available.');
const badAnswer = (flaw) => new HttpError(502, `The Order API's answer ${flaw}.`);
const isOutage = ({ status }) => status >= 500 || status === 401 || status === 403;

function tryLater(retryAfter) {
  const seconds = Math.min(Math.max(Math.ceil(retryAfter) || 1, 1), 60);
  return new HttpError(429, 'Try again later.', { 'Retry-After': seconds });
}

function bodyOf({ text }) {
  const body = parseJson(text);
  if (body === undefined) throw badAnswer('is not JSON');
  return body;
}

function checkItem(item, shape) {
  const field = badField(item, shape);
  if (field) throw badAnswer(`has no valid ${field}`);
  return pick(item, shape);
}

function get(path, headers) {
  return send({ method: 'GET', path, headers: { ...headers, Authenticate: settings.orderApiKey } });
}

function resultOfRead(answer) {
  if (answer.trouble === 'timed-out') throw tryLater(1);
  if (answer.trouble) throw unreachable();
  if (answer.status === 429) throw tryLater(answer.headers['retry-after']);
  if (isOutage(answer)) throw unavailable();
  if (answer.status !== 200) throw badAnswer(`has the status ${answer.status}`);
  return bodyOf(answer);
}

async function readList(path, shape, headers) {
  const items = resultOfRead(await get(path, headers));
  if (!Array.isArray(items)) throw badAnswer('is not a list');
  return items.map((item) => checkItem(item, shape));
}

/** Gives `undefined` if there is no such item. */
async function readOne(path, shape) {
  const answer = await get(path);
  return answer.status === 404 ? undefined : checkItem(resultOfRead(answer), shape);
}

function resultOfCreation(answer) {
  const { trouble, status } = answer;
  if (trouble === 'refused') return { state: 'unavailable', error: unreachable() };
  // A 409 says that an earlier call with this key is still being worked on.
  if (trouble || status === 409) return { state: 'unanswered' };
  if (status === 429 || isOutage(answer)) return { state: 'unavailable', error: unavailable() };
  if ([400, 404, 422].includes(status)) throw new HttpError(400, 'The Order API refused the request.');
  if (status !== 201) throw badAnswer(`has the status ${status}`);
  return { state: 'created', body: checkItem(bodyOf(answer), CREATED) };
}

/** One attempt at a creation. It is `created` or `failed` for good, or `unanswered` or `unavailable` for now. */
async function attemptCreation({ path, fields, key }) {
  const headers = {
    'Content-Type': 'application/json',
    Authenticate: settings.orderApiKey,
    'Idempotency-Key': key,
  };
  return send({ method: 'POST', path, headers, body: JSON.stringify(fields) })
    .then(resultOfCreation)
    .catch((error) => ({ state: 'failed', error }));
}

module.exports = { attemptCreation, badAnswer, readList, readOne };
