import { randomInt, randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Refusal } from '../../sandbox/control/rule-schemas';
import { Listener } from '../../sandbox/listener';
import { readBody } from '../../sandbox/read-body';
import { messageOf } from '../../support/values';
import { type Dependencies, startDependencies } from '../rig';
import type { Choice } from './choices';
import { playgroundPage } from './page';
import { play } from './play';
import { readChoice } from './read-choice';

export interface Playground {
  url: string;
  close(): Promise<void>;
}

const MAX_RUNS = 8;
const MAX_IDLE_SANDBOXES = 16;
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

/** Streams one run as lines of JSON. A page that stops listening ends its run, and loses its sandbox. */
async function stream(
  choice: Choice,
  idle: Map<string, Dependencies>,
  response: ServerResponse,
): Promise<void> {
  const left = new AbortController();
  response.once('close', () => left.abort());
  const kept = idle.get(choice.sandbox);
  if (choice.sandbox && !kept)
    throw new Refusal(410, 'That sandbox has been closed. "Send" starts a new one.');
  idle.delete(choice.sandbox);
  const dependencies = kept ?? (await startDependencies({ seed: randomInt(1_000_000) }));

  response.writeHead(200, { ...HEADERS, 'content-type': 'application/x-ndjson' });
  const send = (update: object): void => void response.write(`${JSON.stringify(update)}\n`);
  try {
    const ending = await play(choice, dependencies, left.signal, (timeline) => send({ timeline }));
    const sandbox = randomUUID();
    idle.set(sandbox, dependencies);
    send({ ...ending, sandbox });
  } catch (error) {
    send({ error: messageOf(error) });
    await dependencies.close();
  }
  response.end();
}

async function closeAllBut(count: number, idle: Map<string, Dependencies>): Promise<void> {
  const oldest = [...idle].reverse().slice(count);
  for (const [id] of oldest) idle.delete(id);
  await Promise.all(oldest.map(([, dependencies]) => dependencies.close()));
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
  /** The sandboxes of finished runs, oldest first, for "Send again". */
  const idle = new Map<string, Dependencies>();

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
    const run = stream(readChoice(body), idle, response).then(() => closeAllBut(MAX_IDLE_SANDBOXES, idle));
    runs.add(run);
    await run.finally(() => runs.delete(run));
  }

  const server = createServer((request, response) =>
    readBody(request, response, (body) => {
      answer(request, response, body).catch((error: unknown) => {
        const status = error instanceof Refusal ? error.status : 500;
        if (!response.headersSent)
          response.writeHead(status, { ...HEADERS, 'content-type': 'application/json' });
        response.end(`${JSON.stringify({ error: messageOf(error) })}\n`);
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
      await closeAllBut(0, idle);
    },
  };
}
