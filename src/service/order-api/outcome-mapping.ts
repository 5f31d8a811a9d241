import type { ValidateFunction } from 'ajv';
import { Failure } from '../errors/failure';
import type { Outcome } from './call';
import { ANSWERS, checkAnswer, invalidAnswer } from './contract';
import { refusalReason } from './refusal-reason';
import { retryAfterSeconds } from './retry-after';

// ERROR-4, column by column: what the Order API did, and what that means for a read and for a creation.

/** What one attempt at a creation showed. */
export type Attempt =
  | { state: 'created'; id: number }
  /** Trying again would change nothing. */
  | { state: 'failed'; failure: Failure }
  /** The Order API turned it away for now. */
  | { state: 'unavailable'; failure: Failure; retryAfterSeconds?: number | undefined }
  /** It may have happened. */
  | { state: 'unanswered'; retryAfterSeconds?: number | undefined };

const REFUSALS = [400, 404, 422];

export function readResult<T>(outcome: Outcome, promise: ValidateFunction<T>): T | Failure {
  if (outcome.kind === 'timed-out')
    return new Failure('read-timed-out', 'The Order API did not answer in time.');
  if (outcome.kind === 'answered' && outcome.status === 200) return checkAnswer(outcome.body, promise);
  if (outcome.kind === 'answered' && outcome.status === 429) {
    return new Failure('read-throttled', 'The Order API is limiting calls.', advice(outcome));
  }
  return failureOf(outcome);
}

/** `afterDrop`: an earlier try of this call was sent and never answered. */
export function creationResult(outcome: Outcome, afterDrop: boolean, secrets: string[]): Attempt {
  if (outcome.kind === 'timed-out' || outcome.kind === 'dropped') return { state: 'unanswered' };

  if (outcome.kind === 'answered') {
    if (outcome.status === 201) {
      const created = checkAnswer(outcome.body, ANSWERS.created);
      return created instanceof Failure
        ? { state: 'failed', failure: created }
        : { state: 'created', id: created.id };
    }
    // DURABLE-3: the same key is still being worked on.
    if (outcome.status === 409) return { state: 'unanswered', ...advice(outcome) };
    if (REFUSALS.includes(outcome.status)) {
      const message = `The Order API refused it: ${refusalReason(outcome.body, secrets)}`;
      return { state: 'failed', failure: new Failure('creation-refused', message) };
    }
  }

  const failure = failureOf(outcome);
  if (failure.status !== 503) return { state: 'failed', failure };
  // "Not now" to the resend says nothing about the try that was dropped.
  if (afterDrop) return { state: 'unanswered', ...advice(outcome) };
  return { state: 'unavailable', failure, ...advice(outcome) };
}

function advice(outcome: Outcome): { retryAfterSeconds: number | undefined } {
  return {
    retryAfterSeconds: outcome.kind === 'answered' ? retryAfterSeconds(outcome.retryAfter) : undefined,
  };
}

/** The rows that are left once a read or a creation has taken its own. */
function failureOf(outcome: Outcome): Failure {
  if (outcome.kind === 'refused') {
    return new Failure('order-api-down', 'The Order API cannot be reached.', { cause: outcome.detail });
  }
  if (outcome.kind === 'dropped') {
    return new Failure('order-api-dropped', 'The Order API dropped the connection.', {
      cause: outcome.detail,
    });
  }
  if (outcome.kind === 'too-large')
    return new Failure('answer-too-large', "The Order API's answer is over 16 MiB.");
  if (outcome.kind !== 'answered') return invalidAnswer('is not HTTP');

  const { status } = outcome;
  if (status === 429)
    return new Failure('creation-throttled', 'The Order API is limiting calls.', advice(outcome));
  if (status === 401 || status === 403) {
    return new Failure(
      'order-api-denied',
      `The Order API answered ${status} to this service's key.`,
      advice(outcome),
    );
  }
  if (status >= 500 && status <= 599) {
    return new Failure('order-api-failed', `The Order API failed with ${status}.`, advice(outcome));
  }
  return new Failure(
    'unexpected-status',
    `The Order API answered ${status}, which makes no sense for this call.`,
  );
}
