// A lesson, fitted to the run that it follows.
import { type Answer, headerOf, type Request } from '../stage/http';
import type { Lesson } from './lesson';

export type Section = [heading: string, text: string];

const NONE = 'No. Creation-Outcome is "none": no try for this request can have stored anything.';
const UNKNOWN =
  'Yes. Creation-Outcome is "unknown": a try may have been stored by the Order API, whatever the status says.';
const OPERATOR = 'An operator finds it with "product-bff monitors", and records what really happened.';
const WITH_KEY = `Do not report it as failed. Resend it only under the same Idempotency-Key. ${OPERATOR}`;
const WITHOUT_KEY = `Do not report it as failed. It had no Idempotency-Key, so a resend could double it: look it up first. ${OPERATOR}`;

/** TRUTH-3: when the outcome is unknown, that decides what to do, whatever the status. */
export function sectionsOf(
  { why, next, ifUnknown }: Lesson,
  request: Request | undefined,
  answer: Answer,
): Section[] {
  const reason: Section = [`Why ${answer.status}`, why];
  const outcome = headerOf(answer, 'Creation-Outcome');
  if (outcome === undefined) return [reason, ['What a client does', next]];
  const usual = request?.headers?.['Idempotency-Key'] === undefined ? WITHOUT_KEY : WITH_KEY;
  return [
    reason,
    ['Might it have happened?', outcome === 'none' ? NONE : UNKNOWN],
    ['What a client does', outcome === 'none' ? next : (ifUnknown ?? usual)],
  ];
}
