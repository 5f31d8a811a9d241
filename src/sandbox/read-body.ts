import type { IncomingMessage, ServerResponse } from 'node:http';

const MAX_BODY_BYTES = 1024 * 1024;

/** Hands over the whole body. One past the limit is answered 413 here, and never handed over. */
export function readBody(
  request: IncomingMessage,
  response: ServerResponse,
  use: (body: Buffer) => void,
): void {
  const chunks: Buffer[] = [];
  let size = 0;
  request.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
    else if (!response.headersSent) {
      response.writeHead(413, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ message: `A body may have at most ${MAX_BODY_BYTES} bytes.` }));
    }
  });
  request.on('end', () => {
    if (size <= MAX_BODY_BYTES) use(Buffer.concat(chunks));
  });
}
