// How a creation ends: created, refused, or unknown. Whatever cannot be proved is unknown.
import type { Call } from './call';
import { answered, lacking, type Problem, type Reply } from './reply';
import type { Schemas } from './schemas';

export type CreationResult =
  | { outcome: 'created'; key: string; id: number }
  /** Nothing was stored under the key. */
  | ({ outcome: 'refused'; key: string } & Problem)
  /** It may have been stored, or may be yet. Call again with the same fields and this key. */
  | ({ outcome: 'unknown'; key: string } & Problem);

interface Monitor {
  request?: unknown;
  response?: { statusCode: number; body: unknown; headers?: Schemas['Header'][] };
}

/** With these, a gateway or a host's guard turns a request away before the service works on it. */
const TURNED_AWAY = [401, 403, 404, 405, 408, 413, 429, 431];

/** Not `crypto.randomUUID`, which a page served over plain HTTP lacks. */
function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** A header cannot carry other characters, and loses spaces at its ends. */
function demandUsable(key: unknown): void {
  if (typeof key === 'string' && /^[!-~]([ -~]{0,253}[!-~])?$/.test(key)) return;
  const expected = '1 to 255 printable ASCII characters, with no space at either end';
  throw new TypeError(`key: expected ${expected}, found ${JSON.stringify(key)}.`);
}

function storedNothing({ unsent, status = 0, headers }: Reply): boolean {
  const outcome = headers?.get('Creation-Outcome');
  return outcome ? outcome === 'none' : unsent === true || TURNED_AWAY.includes(status);
}

/**
 * Whether a `none` holds for earlier calls under the key too (TRUTH-1): the service has looked the key up, or
 * can never have taken these fields. After a 401 or `overloaded` it has not looked.
 */
function coversKey({ status = 0, code = '' }: Reply): boolean {
  return [400, 413, 422].includes(status) || /^(order-api|creation|monitor)-/.test(code);
}

/**
 * Polls until the monitor has a response, and gives that; or else the reply that ended the polling.
 * Only the id is taken from the Link. The service may not know its public address, and the token must stay
 * at the base URL.
 */
async function follow(call: Call, accepted: Reply): Promise<{ ended: boolean; reply: Reply }> {
  const id = /<(?:[^>]*\/)?monitor\/(-?\d+)>/.exec(accepted.headers?.get('Link') ?? '')?.[1];
  if (!id) return { ended: false, reply: lacking(accepted, 'a Link to a monitor') };
  for (let reply = accepted; await call.pause(reply);) {
    reply = await call.send(`/monitor/${id}`);
    const { request, response } = Object(reply.body) as Monitor;
    if (reply.status !== 200 || !(request ?? response))
      return { ended: false, reply: lacking(reply, 'a monitor') };
    if (response) {
      const headers = new Headers(
        response.headers?.map(({ name, value }): [string, string] => [name, value]),
      );
      return { ended: true, reply: answered(response.statusCode, headers, response.body) };
    }
  }
  return { ended: false, reply: { status: 202, message: 'Its monitor has not ended yet.' } };
}

export async function create(
  call: Call,
  path: string,
  fields: object,
  given?: string,
): Promise<CreationResult> {
  const key = given ?? newKey();
  demandUsable(key);
  const headers = { 'Content-Type': 'application/json', 'Idempotency-Key': key };
  const tries: Reply[] = [];
  let last = await call.send(path, { method: 'POST', headers, body: JSON.stringify(fields) }, (reply) =>
    tries.push(reply),
  );
  if (last.status === 202) {
    // A monitor's end takes the place of its 202. A failed poll says nothing about the creation.
    const { ended, reply } = await follow(call, last).catch(() => ({
      ended: false,
      reply: { status: 202, message: "Its monitor's response cannot be read." },
    }));
    if (ended) tries.splice(-1, 1, reply);
    last = reply;
  }

  const { id } = Object(tries.at(-1)?.body) as Partial<Schemas['Created']>;
  if (last.status === 201 && id !== undefined && Number.isSafeInteger(id))
    return { outcome: 'created', key, id };

  const { status, code, retryAfterMs, message } = last.status === 201 ? lacking(last, 'an id') : last;
  const problem = { key, status, code, retryAfterMs };
  // A later `none` does not clear a lost try, which may still be on its way to the service.
  if (tries.every(storedNothing) && (given === undefined || tries.some(coversKey)))
    return { outcome: 'refused', ...problem, message };
  // These fields can never be sent under this key, so trying again is no advice.
  if (code === 'key-reused') return { outcome: 'unknown', ...problem, message };
  // TRUTH-3: the words of an answer that knows only of itself may say that nothing was created.
  const detail =
    last.headers?.get('Creation-Outcome') === 'none' ? `The last answer was ${status ?? 0}.` : message;
  return {
    outcome: 'unknown',
    ...problem,
    message: `It may have been created: try again with the same key. ${detail}`,
  };
}
