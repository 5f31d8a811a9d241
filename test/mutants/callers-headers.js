const { CREATIONS, MONITOR } = require('./files');
const { before, patch } = require('./patch');

/** Patches that make a monitor show the caller's headers, but for those named. */
function showCallersHeaders(hidden) {
  const shown = `Object.entries(caller.headers)
    .filter(([name]) => !${JSON.stringify(hidden)}.includes(name))
    .map(([name, value]) => ({ name, value }))`;
  return [
    patch('http/caller.ts', 'return { requestId,', 'return { headers: request.headers, requestId,'),
    before(CREATIONS, 'this.cap.added();', `(globalThis.shownHeaders ??= {})[monitorId] = ${shown};`),
    patch(MONITOR, 'viewOf({ body,', 'viewOf({ id, body,'),
    patch(MONITOR, 'unknown, headers: []', 'unknown, headers: globalThis.shownHeaders[id]'),
  ];
}

module.exports = { showCallersHeaders };
