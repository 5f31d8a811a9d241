// The ways in which an answer reaches the wire, or fails to.
import type { ServerResponse } from 'node:http';
import type { Answer, Call } from './types';

const TRICKLE_STEP_MS = 50;

function writeHead(response: ServerResponse, call: Call, { status, headers, body }: Answer): void {
  call.answer = { status, headers, bodyText: body.toString() };
  const length = 'transfer-encoding' in headers ? {} : { 'content-length': Buffer.byteLength(body) };
  response.writeHead(status, { ...length, ...headers });
}

export function send(response: ServerResponse, call: Call, answer: Answer): void {
  if (response.destroyed || response.headersSent) return;
  writeHead(response, call, answer);
  response.end(answer.body);
}

export function dropMidBody(response: ServerResponse, call: Call, answer: Answer): void {
  writeHead(response, call, answer);
  const bytes = Buffer.from(answer.body);
  response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
}

/** A short body gets leading spaces, so that bytes keep arriving and an idle timeout alone never fires. */
export function trickle(response: ServerResponse, call: Call, answer: Answer, durationMs: number): void {
  const steps = Math.max(1, Math.ceil(durationMs / TRICKLE_STEP_MS));
  const body = Buffer.from(answer.body.toString().padStart(steps));
  writeHead(response, call, { ...answer, body });
  response.flushHeaders();

  const startMs = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    const due = Math.floor(body.length * ((performance.now() - startMs) / durationMs));
    if (due < body.length) {
      response.write(body.subarray(sent, due));
      sent = due;
    } else {
      clearInterval(timer);
      response.end(body.subarray(sent));
    }
  }, durationMs / steps);
  response.once('close', () => clearInterval(timer));
}
