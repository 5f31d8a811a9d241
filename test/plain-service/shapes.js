// A shape gives a test for each field of an object.
const TYPES = ['book', 'food', 'gadget', 'other'];

const isString = (value) => typeof value === 'string';
const isInteger = (value) => Number.isSafeInteger(value);
const isType = (value) => TYPES.includes(value);
const isInventory = (value) => isInteger(value) && value >= 1 && value <= 101;

function isDay(value) {
  if (!isString(value) || !/^\d{4}-\d\d-\d\d$/.test(value)) return false;
  // Date turns 30 February into a day of March.
  return new Date(value).getUTCDate() === Number(value.slice(-2));
}

/** The name of the first field that fails its test, if any does. */
function badField(value, shape) {
  return Object.keys(shape).find((name) => !shape[name](value?.[name]));
}

function pick(value, shape) {
  return Object.fromEntries(Object.keys(shape).map((name) => [name, value[name]]));
}

/** The value that a text spells, or `undefined` if it is not JSON. */
function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

module.exports = { badField, isDay, isInteger, isInventory, isString, isType, parseJson, pick };
