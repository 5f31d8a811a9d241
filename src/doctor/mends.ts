import type { HttpError } from '../service/errors/failure';
import type { FailureCode } from '../service/errors/failures';
import { describeError } from '../service/platform/observability/logger';
import { problem, type Finding } from './finding';

const CHECK_URL = 'Check ORDER_API_URL, its scheme and its path prefix.';

const MENDS: Partial<Record<FailureCode, string>> = {
  'order-api-down': `${CHECK_URL} A private certificate needs ORDER_API_CA_FILE.`,
  'order-api-dropped': CHECK_URL,
  'order-api-misrouted': `${CHECK_URL} Then check the gateway's routes.`,
  'unexpected-status': `${CHECK_URL} Redirects are not followed.`,
  'order-api-denied': 'Check ORDER_API_KEY.',
  'read-timed-out': 'Raise ORDER_API_TIMEOUT_MS, or find why the Order API is slow.',
  'invalid-answer': `${CHECK_URL} If it is right, mend the Order API: spec/order-api.yaml is its contract.`,
  'answer-too-large': 'Have the Order API return less; the limit is fixed.',
};

/** A failure that callers would get, with what to mend. */
export function failed(call: string, { code, status, message, details }: HttpError): Finding {
  const cause = details.cause === undefined ? '' : ` (${describeError(details.cause)})`;
  return problem(
    `${call} would give callers ${status} ${code}. ${message}${cause}`,
    MENDS[code as FailureCode] ?? "See the Order API's log.",
  );
}
