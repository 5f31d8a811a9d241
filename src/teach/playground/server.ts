import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Refusal } from '../../sandbox/control/rule-schemas';
import { Listener } from '../../sandbox/listener';
import { readBody } from '../../sandbox/read-body';
import { playgroundPage } from './page';
import { play, type Update } from './play';
import { readChoice } from './read-choice';

export interface Playground {
  url: string;
  close(): Promise<void>;
}

const MAX_RUNS = 8;
const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

/** Any web page can send requests to loopback. Those carry its Origin, or its own name as Host. */
function demandOwnPage({ headers: { host = '', origin } }: IncomingMessage): void {
  const isLoopback = /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host);
  if (isLoopback && (origin === undefined || origin === `http://${host}`)) return;
  throw new Refusal(403, 'Open the playground as 127.0.0.1 or localhost. It answers no other page.');
}

/** Streams one run as lines of JSON. A page that stops listening ends its run. */
async function stream(body: Buffer, response: ServerResponse): Promise<void> {
  const choice = readChoice(body);
  const left = new AbortController();
  response.once('close', () => left.abort());
  response.writeHead(200, { ...HEADERS, 'content-type': 'application/x-ndjson' });
  const send = (update: Update): void => void response.write(`${JSON.stringify(update)}\n`);
  await play(choice, left.signal, send).catch((error: unknown) => send({ error: (error as Error).message }));
  response.end();
}

export async function openPlayground({
  port = 0,
  docsUrl,
}: {
  port?: number;
  docsUrl: string;
}): Promise<Playground> {
  const page = playgroundPage(docsUrl);
  const runs = new Set<Promise<void>>();

  async function answer(request: IncomingMessage, response: ServerResponse, body: Buffer): Promise<void> {
    demandOwnPage(request);
    const route = `${request.method ?? ''} ${request.url?.split('?')[0] ?? ''}`;
    if (route === 'GET /') {
      response.writeHead(200, { ...HEADERS, 'content-type': 'text/html; charset=utf-8' }).end(page);
      return;
    }
    if (route !== 'POST /play') throw new Refusal(404, 'The playground is at /.');
    if (runs.size >= MAX_RUNS)
      throw new Refusal(503, `${MAX_RUNS} runs are under way. Try again in a moment.`);
    const run = stream(body, response);
    runs.add(run);
    await run.finally(() => runs.delete(run));
  }

  const server = createServer((request, response) =>
    readBody(request, response, (body) => {
      answer(request, response, body).catch((error: unknown) => {
        const status = error instanceof Refusal ? error.status : 500;
        response.writeHead(status, { ...HEADERS, 'content-type': 'application/json' });
        response.end(`${JSON.stringify({ error: (error as Error).message })}\n`);
      });
    }),
  );
  const listener = new Listener(server, '127.0.0.1', port);
  await listener.open().catch((error: unknown) => {
    const { code = '' } = error as NodeJS.ErrnoException;
    const problem = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`;
    throw new Error(`Port ${port} ${problem}: choose another for the playground.`);
  });
  return {
    url: `http://${listener.address}/`,
    async close() {
      await listener.close();
      await Promise.allSettled(runs);
    },
  };
}
