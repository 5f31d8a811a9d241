const { before, declare, patch } = require('../patch');
const { pool, RETRY } = require('../shared-patches');

const UNPACK = `async function unpacked(response) {
  const { gunzipSync, inflateSync, brotliDecompressSync } = require('node:zlib');
  const unpack = { gzip: gunzipSync, deflate: inflateSync, br: brotliDecompressSync }[response.headers['content-encoding']];
  const bytes = await consume.buffer(response);
  return String(unpack ? unpack(bytes) : bytes);
}`;

/** It is built as stock frameworks are: on pools of threads and connections, with compression. */
module.exports = {
  id: 'pooled',
  choices: [
    {
      choice: 'Eight threads work on requests.',
      patches: [
        declare('server.js', 'async function route', pool(8)),
        patch('server.js', 'await route(request)', 'await inPool(() => route(request))'),
      ],
    },
    {
      choice: 'Sixteen threads make retries.',
      patches: [
        declare('monitors.js', 'const monitors', pool(16)),
        patch(
          'monitors.js',
          RETRY,
          'monitor.response = responseTo(await inPool(() => attemptCreation(creation)));',
        ),
      ],
    },
    {
      choice: 'Calls keep their connections, and offer compression.',
      patches: [
        patch(
          'transport.js',
          'headers, signal, agent: false',
          "headers: { ...headers, 'Accept-Encoding': 'gzip, deflate, br;q=0.5' }, signal",
        ),
        patch('transport.js', 'consume.text(response)', 'unpacked(response)'),
        declare('transport.js', 'module.exports', UNPACK),
      ],
    },
    {
      choice: 'Answers are compressed for a caller that offers gzip.',
      patches: [
        before(
          'server.js',
          'response.writeHead',
          `if (body !== undefined && /gzip/.test(request.headers['accept-encoding'])) {
    response.writeHead(status, { ...headers, 'Content-Encoding': 'gzip' });
    return response.end(require('node:zlib').gzipSync(JSON.stringify(body)));
  }`,
        ),
      ],
    },
    {
      choice: 'A connection is closed after an error, without a word.',
      patches: [
        before(
          'server.js',
          'if (body !== undefined) r',
          "if (status >= 400) response.on('finish', () => request.socket.end());",
        ),
      ],
    },
  ],
};
