// Ways to put one message on the wire that HTTP and JSON count as the same message.
import type { OutgoingMessage } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

export interface Spelling {
  /** Of the names of headers. */
  headerCase?: 'lower' | 'upper';
  /** The body comes in chunks, with no `Content-Length`. */
  chunked?: boolean;
  /** The body follows its head in several packets, cut inside characters where it has long ones. */
  inPieces?: boolean;
  /** Every character of every JSON string is an escape. */
  escaped?: boolean;
  /** JSON has white space everywhere, and its keys in reverse. */
  spaced?: boolean;
}

const BETWEEN_PIECES_MS = 8;
/** Escapes make a text six times as long, which must not be what a reader stumbles over. */
const MAX_RESPELT_BYTES = 8192;
const STRING = /"(?:[^"\\]|\\.)*"/g;

function escapeAll(literal: string): string {
  const escapes = (JSON.parse(literal) as string).split('').map((unit, index) => {
    const hex = unit.charCodeAt(0).toString(16).padStart(4, '0');
    return unit === '/' ? '\\/' : `\\u${index % 3 === 0 ? hex.toUpperCase() : hex}`;
  });
  return `"${escapes.join('')}"`;
}

function spaceOut(value: unknown): string {
  if (Array.isArray(value)) return `[ ${value.map(spaceOut).join(' ,\r\n')}\n]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const members = Object.entries(value).map(([name, item]) => `${JSON.stringify(name)} :\t${spaceOut(item)}`);
  return `{\n  ${members.reverse().join(' ,\r\n  ')}\n}`;
}

/** Any body but JSON as `JSON.stringify` writes it has been spelt on purpose, and stays as it is. */
export function respell(body: Buffer, { escaped, spaced }: Spelling): Buffer {
  if (!(escaped ?? spaced) || body.length > MAX_RESPELT_BYTES) return body;
  let value: unknown;
  try {
    value = JSON.parse(body.toString());
    if (!body.equals(Buffer.from(JSON.stringify(value)))) return body;
  } catch {
    return body;
  }
  const text = spaced ? `\r\n ${spaceOut(value)}\n` : body.toString();
  return Buffer.from(escaped ? text.replace(STRING, escapeAll) : text);
}

export function inHeaderCase<T>(headers: Record<string, T>, { headerCase }: Spelling): Record<string, T> {
  if (!headerCase) return headers;
  const rename = (name: string): string => (headerCase === 'upper' ? name.toUpperCase() : name.toLowerCase());
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [rename(name), value]));
}

export function framingOf(body: Buffer, { chunked }: Spelling): Record<string, string> {
  return chunked ? { 'transfer-encoding': 'chunked' } : { 'content-length': String(body.length) };
}

function piecesOf(body: Buffer, { inPieces }: Spelling): Buffer[] {
  const isInsideCharacter = (byte: number): boolean => byte >> 6 === 0b10;
  const cuts = inPieces
    ? [body.findIndex(isInsideCharacter), body.length >> 1, body.findLastIndex(isInsideCharacter)]
    : [1, body.length - 1];
  const starts = [...new Set([0, ...cuts.filter((cut) => cut > 0 && cut < body.length)])].sort(
    (a, b) => a - b,
  );
  return starts.map((start, index) => body.subarray(start, starts[index + 1]));
}

/** Sends the body, and ends the message. */
export async function writeBody(message: OutgoingMessage, body: Buffer, spelling: Spelling): Promise<void> {
  if (body.length === 0 || !(spelling.chunked ?? spelling.inPieces)) return void message.end(body);
  if (spelling.inPieces) message.flushHeaders();
  for (const piece of piecesOf(body, spelling)) {
    // The turn after the pause reads an early answer, which a write to a closed connection would lose.
    if (spelling.inPieces) await sleep(BETWEEN_PIECES_MS).then(nextTurn);
    if (message.destroyed) return;
    message.write(piece);
  }
  message.end();
}
