const { setTimeout: sleep } = require('node:timers/promises');
const { errorBody, HttpError } = require('./errors');
const { readInteger } = require('./input');
const { attemptCreation } = require('./order-api');

const PAUSE_MS = 250;

const monitors = new Map();

/** How an attempt ends its monitor, or `undefined` if there must be another. */
function responseTo({ state, body, error }) {
  if (state === 'created') return { statusCode: 201, body, headers: [] };
  if (state === 'failed') return { statusCode: error.status, body: errorBody(error), headers: [] };
  return undefined;
}

async function followUp(monitor, creation) {
  while (!monitor.response) {
    await sleep(PAUSE_MS);
    monitor.response = responseTo(await attemptCreation(creation));
  }
}

function startMonitor(creation) {
  const id = monitors.size + 1;
  const monitor = { request: { method: 'POST', body: creation.fields, headers: [] } };
  monitors.set(id, monitor);
  followUp(monitor, creation);
  return id;
}

function showMonitor(idText) {
  const monitor = monitors.get(readInteger('The id', idText));
  if (!monitor) throw new HttpError(404, 'There is no such monitor.');
  return { status: 200, body: monitor };
}

module.exports = { showMonitor, startMonitor };
