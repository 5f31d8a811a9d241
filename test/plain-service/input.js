const consume = require('node:stream/consumers');
const { HttpError } = require('./errors');
const { badField, isDay, isInteger, isInventory, isString, isType, parseJson, pick } = require('./shapes');

const NEW_PRODUCT = { name: isString, type: isType, inventory: isInventory };
const NEW_ORDER = { productid: isInteger, count: isInteger };
const JSON_MEDIA_TYPE = /^application\/json(\s*;\s*charset="?utf-8"?)?$/i;

const invalid = (message) => new HttpError(400, message);

/** The fields of a JSON body that the shape lists. */
async function readFields(request, shape) {
  const mediaType = request.headers['content-type'];
  if (!JSON_MEDIA_TYPE.test(mediaType)) throw invalid('The body must be sent as application/json.');
  const text = await consume.text(request);
  const body = parseJson(text);
  const field = badField(body, shape);
  if (field) throw invalid(`The body must be a JSON object with a valid ${field}.`);
  return pick(body, shape);
}

function readInteger(name, text) {
  const value = Number(text);
  if (!/^[-+]?\d+$/.test(text) || !isInteger(value)) throw invalid(`${name} must be a decimal integer.`);
  return value;
}

function readFilter(query, headers) {
  const from = query.get('from-date');
  const to = query.get('to-date');
  const type = query.get('type');
  const pageSize = readInteger('pageSize', headers.pagesize);
  if (!isDay(from) || !isDay(to)) throw invalid('from-date and to-date must be days, written YYYY-MM-DD.');
  if (from > to) throw invalid('from-date must not be after to-date.');
  if (type !== null && !isType(type)) throw invalid('type must be book, food, gadget or other.');
  if (pageSize < 1) throw invalid('pageSize must be at least 1.');
  return { from, to, type, pageSize };
}

module.exports = { NEW_ORDER, NEW_PRODUCT, readFields, readFilter, readInteger };
