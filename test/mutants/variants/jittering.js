const { before } = require('../patch');

const JITTER = 'await new Promise((resolve) => setTimeout(resolve, Math.random() * 50));';

const jitterBefore = (step, file, find) => ({
  choice: `It waits before it ${step}.`,
  patches: [before(file, find, JITTER)],
});

/** It waits for up to 50 ms before each step, so no check can count on the order in which things happen. */
module.exports = {
  id: 'jittering',
  choices: [
    jitterBefore('routes a request', 'server.js', 'const { status, headers, body } ='),
    jitterBefore('reads a body', 'input.js', 'const text ='),
    jitterBefore('calls the Order API', 'transport.js', 'const signal ='),
    jitterBefore("reads the Order API's answer", 'transport.js', 'return { status:'),
    jitterBefore('publishes', 'events.js', 'await producer.send'),
    jitterBefore('starts a monitor', 'creations.js', 'const id ='),
    jitterBefore('retries', 'monitors.js', 'await sleep(PAUSE_MS);'),
    jitterBefore('answers', 'server.js', 'response.writeHead'),
  ],
};
