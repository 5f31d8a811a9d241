// Changes to the plain service that are right or wrong by their arguments, so variants and mutants share them.
const { before, patch } = require('./patch');

/** The statement that makes a retry. */
const RETRY = 'monitor.response = responseTo(await attemptCreation(creation));';

/** A monitor shows the caller's headers, but for those named. */
const showCallersHeaders = (hidden) => [
  before(
    'creations.js',
    'const id =',
    `creation.headers = Object.entries(request.headers)
    .filter(([name]) => !${JSON.stringify(hidden)}.includes(name))
    .map(([name, value]) => ({ name, value }));`,
  ),
  patch('monitors.js', 'fields, headers: []', 'fields, headers: creation.headers'),
];

/**
 * MONITOR-7: a creation's call stays open for so many timeouts, and its monitor waits for it.
 * `onLateAnswer` is what the monitor does with the outcome of that `call`.
 */
const keepCallsOpen = (timeouts, onLateAnswer = 'monitor.response = responseTo(await call);') => [
  patch(
    'transport.js',
    'timeout(settings.orderApiTimeoutMs)',
    `timeout(settings.orderApiTimeoutMs * (method === 'POST' ? ${timeouts} : 1))`,
  ),
  patch(
    'creations.js',
    'const attempt = await attemptCreation(creation);',
    `const call = attemptCreation(creation);
  const attempt = await new Promise((resolve) => {
    call.then(resolve);
    setTimeout(resolve, require('./settings').orderApiTimeoutMs, { state: 'unanswered' });
  });`,
  ),
  patch('creations.js', 'startMonitor(creation)', 'startMonitor(creation, call)'),
  patch('monitors.js', 'startMonitor(creation)', 'startMonitor(creation, call)'),
  patch('monitors.js', 'followUp(monitor, creation);', 'followUp(monitor, creation, call);'),
  patch(
    'monitors.js',
    'followUp(monitor, creation) {',
    `followUp(monitor, creation, call) {\n  ${onLateAnswer}`,
  ),
];

/** Declares `inPool(work)`, which does so many works at once and lets the others wait. */
const pool = (size) => `let freeWorkers = ${size};
const queued = [];
async function inPool(work) {
  if (freeWorkers-- <= 0) await new Promise((resolve) => queued.push(resolve));
  return work().finally(() => {
    freeWorkers += 1;
    queued.shift()?.();
  });
}`;

module.exports = { keepCallsOpen, pool, RETRY, showCallersHeaders };
