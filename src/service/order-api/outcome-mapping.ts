import type { ValidateFunction } from 'ajv';
import { Failure } from '../errors/failure';
import type { FailureCode } from '../errors/failures';
import { ANSWERS, checkAnswer, invalidAnswer, isJson } from './contract';
import { refusalReason } from './refusal-reason';
import type { Answer, Reply, Trouble } from './reply';

// ERROR-4: what the Order API did, and what that means for a read and for a creation.

/** What one attempt at a creation showed. `mayExist`: it stored something, or may have. */
export type Attempt = { mayExist: boolean; retryAfterSeconds?: number | undefined } & (
  | { state: 'created'; id: number }
  /** Trying again would change nothing. */
  | { state: 'failed'; failure: Failure }
  /** Not now. A waiting caller is told so, and a monitor tries again. */
  | { state: 'unavailable'; failure: Failure }
  /** Nobody knows yet, so it is followed up. */
  | { state: 'unanswered' }
);

/** TRUTH-1: only these say that nothing was stored. A 500 can come after the write. */
const STORED_NOTHING = [400, 401, 403, 404, 408, 422, 429];
/** A 409 says that the key is still being worked on (DURABLE-3). A gateway's 502 or 504 is no answer (TRUTH-2). */
const NO_ANSWER_YET = [409, 502, 504];
const REFUSALS = [400, 404, 422];

/** TRUTH-2: these come from something in between. An ingress with no route says 404 too, but not in JSON. */
function isMisrouted({ status, body }: Answer): boolean {
  return status === 408 || (status === 404 && !isJson(body));
}

/** The Order API itself says that there is no such thing. */
export function isNotFound(reply: Reply): boolean {
  return reply.kind === 'answered' && reply.status === 404 && !isMisrouted(reply);
}

/** A read changes nothing, so a slow one is simply given up, and the caller asked to come back: 429. */
export function readResult<T>(reply: Reply, schema: ValidateFunction<T>): T | Failure {
  if (reply.kind !== 'answered') return failureOf(reply);
  if (reply.status === 200) return checkAnswer(reply.body, schema);
  if (reply.status !== 429) return failureOf(reply);
  const { retryAfterSeconds } = reply;
  return new Failure('read-throttled', 'The Order API is limiting calls.', { retryAfterSeconds });
}

/** A creation may have happened although no answer came, so silence is never reported as a failure. */
export function creationResult(reply: Reply, secrets: string[]): Attempt {
  const answer = reply.kind === 'answered' ? reply : undefined;
  const mayExist = reply.unansweredTry || (answer !== undefined && !STORED_NOTHING.includes(answer.status));
  const known = { mayExist, retryAfterSeconds: answer?.retryAfterSeconds };

  // Against the contract, but a 200 with an id has stored it just as well (TRUTH-2).
  if (answer?.status === 201 || answer?.status === 200) {
    const created = checkAnswer(answer.body, ANSWERS.created);
    if (created instanceof Failure) return { state: 'failed', failure: created, ...known };
    return { state: 'created', id: created.id, ...known };
  }
  if (answer && REFUSALS.includes(answer.status) && !isMisrouted(answer)) {
    // The caller chose the fields, so the refusal is theirs to mend: 400. A 404 would deny our own route.
    const message = `The Order API refused it: ${refusalReason(answer.body, secrets)}`;
    return { state: 'failed', failure: new Failure('creation-refused', message), ...known };
  }
  if (reply.kind === 'timed-out' || (answer && NO_ANSWER_YET.includes(answer.status))) {
    return { state: 'unanswered', ...known };
  }

  const failure = failureOf(reply);
  // Nonsense would be the same next time.
  if (failure.status === 502) return { state: 'failed', failure, ...known };
  // "Not now" to a resend says nothing about the try that was dropped before it.
  if (reply.unansweredTry) return { state: 'unanswered', ...known };
  return { state: 'unavailable', failure, ...known };
}

const TROUBLES: Record<Trouble['kind'], (cause: string) => Failure> = {
  refused: (cause) => new Failure('order-api-down', 'The Order API cannot be reached.', { cause }),
  dropped: (cause) => new Failure('order-api-dropped', 'The Order API dropped the connection.', { cause }),
  'timed-out': () => new Failure('read-timed-out', 'The Order API did not answer in time.'),
  'too-large': () => new Failure('answer-too-large', "The Order API's answer is over 16 MiB."),
  'no-room': () => new Failure('no-room-for-answer', 'Too many large answers are under way.'),
  'not-http': () => invalidAnswer('is not HTTP'),
};

/** Whatever `readResult` and `creationResult` have not dealt with. */
function failureOf(reply: Reply): Failure {
  if (reply.kind !== 'answered') return TROUBLES[reply.kind](reply.detail);
  const { status, retryAfterSeconds } = reply;
  const notNow = (code: FailureCode, message: string): Failure =>
    new Failure(code, message, { retryAfterSeconds });

  if (isMisrouted(reply))
    return notNow('order-api-misrouted', `Something in front of the Order API answered ${status}.`);
  if (status === 429) return notNow('creation-throttled', 'The Order API is limiting calls.');
  // It is our key that is refused, not the caller's token: passing the 401 on would sign them out.
  if (status === 401 || status === 403)
    return notNow('order-api-denied', `The Order API answered ${status} to this service's key.`);
  if (status >= 500 && status <= 599)
    return notNow('order-api-failed', `The Order API failed with ${status}.`);
  const message = `The Order API answered ${status}, which makes no sense for this call.`;
  return new Failure('unexpected-status', message);
}
