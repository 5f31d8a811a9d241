import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Listener } from '../listener';
import { readBody } from '../read-body';
import type { Sandbox } from '../sandbox';
import { actionsFor } from './actions';
import { Refusal } from './rule-schemas';

export interface ControlPort {
  url: string;
  close(): Promise<void>;
}

/** Any web page can send requests to loopback. Those carry an Origin, or the page's own name as Host. */
function isFromWebPage({ headers }: IncomingMessage): boolean {
  return headers.origin !== undefined || !/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? '');
}

function reply(response: ServerResponse, status: number, body: unknown): void {
  const text = `${JSON.stringify(body, null, 2)}\n`;
  response.writeHead(status, { 'content-type': 'application/json' }).end(text);
}

/**
 * Lets a person script a sandbox that runs alone. `startSandbox` never opens it, so a candidate under test
 * has no such port to find.
 */
export async function openControlPort(sandbox: Sandbox, port = 0): Promise<ControlPort> {
  const actions = actionsFor(sandbox);
  actions.set('GET /', () => [...actions.keys()]);

  async function act(request: IncomingMessage, response: ServerResponse, body: Buffer): Promise<void> {
    if (isFromWebPage(request))
      throw new Refusal(403, 'Call this port as 127.0.0.1, and not from a web page.');
    const action = actions.get(`${request.method ?? ''} ${request.url?.split('?')[0] ?? ''}`);
    if (!action) throw new Refusal(404, `No such control. There are: ${[...actions.keys()].join(', ')}.`);
    const result = await action(body);
    if (result === undefined) response.writeHead(204).end();
    else reply(response, 200, result);
  }

  const server = createServer((request, response) =>
    readBody(request, response, (body) => {
      act(request, response, body).catch((error: unknown) => {
        reply(response, error instanceof Refusal ? error.status : 500, { message: (error as Error).message });
      });
    }),
  );
  const listener = new Listener(server, '127.0.0.1', port);
  await listener.open();
  return { url: `http://${listener.address}`, close: () => listener.close() };
}
