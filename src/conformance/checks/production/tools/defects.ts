// The causes that the Production checks can name, by the rule that each breaks.
import type { Blame, Sighting } from '../../../findings';
import type { Probe } from '../../../probe';

const DEFECTS = {
  'will-not-start': ['LAUNCH-1', 'It does not start with valid settings'],
  'ordinary-work-fails': ['ERROR-4', 'An ordinary request, on which a Production check builds, fails'],

  'monitor-lost': ['DURABLE-1', 'A monitor does not survive a restart as it was'],
  'retries-not-resumed': ['DURABLE-1', 'Retries do not go on within 15 seconds of a restart'],
  'accepted-before-stored': ['DURABLE-1', 'A 202 is sent before its monitor is in the database'],
  'monitor-not-shared': ['DURABLE-2', "A replica does not serve another's monitor"],
  'monitor-worked-twice': ['DURABLE-2', 'Two attempts for one monitor are under way at once'],
  'no-takeover': ['DURABLE-2', "A dead replica's monitors are not taken over within 15 seconds"],
  'not-followed-up': ['DURABLE-3', 'A creation that may have happened is not followed up'],
  'created-twice': ['DURABLE-3', 'A creation that is followed up changes its key, or is not created once'],
  'unstored-not-503': ['DURABLE-3', 'A monitor that cannot be stored is no 503 with an unknown outcome'],
  'key-not-honoured': ['DURABLE-4', "Requests with one caller's key do not lead to one key and one id"],
  'key-form-wrong': ['DURABLE-4', "A caller's key of 1 to 255 characters is refused, or another is taken"],
  'keys-confused': ['DURABLE-4', "Requests with different callers' keys are taken for one"],
  'failure-replayed': ['DURABLE-4', "A failure under a caller's key is not tried afresh"],
  'key-reuse-not-422': ['DURABLE-4', "A caller's key with other fields is not refused with 422"],
  'no-back-off': ['DURABLE-5', 'Retries do not back off after the first 10 seconds'],
  'no-jitter': ['DURABLE-5', 'Retries back off without jitter'],
  'retries-cease': ['DURABLE-5', 'Retries are more than a minute apart'],
  'retry-after-ignored': ['DURABLE-5', "Retries do not honour the Order API's Retry-After"],
  'deadline-wrong': ['DURABLE-5', 'A monitor does not end at its deadline with 504 and an unknown outcome'],
  'retention-wrong': ['DURABLE-5', 'Monitors or keys are not kept for MONITOR_RETENTION_MS, then removed'],
  'stop-drops-work': ['DURABLE-6', 'Requests under way at SIGTERM are not finished'],
  'stop-takes-work': ['DURABLE-6', 'New requests are taken after SIGTERM'],
  'stop-unclean': ['DURABLE-6', 'It does not exit with 0 within 10 seconds of SIGTERM'],

  'exchange-unbounded': ['EXACT-1', 'ORDER_API_TIMEOUT_MS does not bound the whole exchange'],
  'input-altered': ['EXACT-2', "A caller's value is altered, where it must be kept or refused with 400"],
  'answer-altered': ['EXACT-2', "The Order API's value is altered, where it must be kept or lead to 502"],
  'repeat-accepted': ['EXACT-2', 'A known parameter or header that is given twice is not refused'],
  'other-order-shown': ['EXACT-2', 'An order with another id than the one asked for does not lead to 502'],
  'spelling-refused': ['EXACT-3', 'An ordinary spelling of a request does not work'],
  'setting-spelling-refused': ['EXACT-3', 'An ordinary spelling of a setting does not work'],
  'env-file-misread': ['EXACT-3', 'A .env file with CRLF, quotes and export is not read as meant'],
  'error-code-missing': ['EXACT-4', 'An error has no Error-Code header'],
  'error-code-no-name': ['EXACT-4', "Error-Code is no stable name for the error's cause"],
  'message-unhelpful': [
    'EXACT-4',
    'A message does not give each bad field, what is expected and what is found',
  ],
  'reason-dropped': ['EXACT-4', "The message for a refusal does not carry the Order API's reason"],
  'unmatched-request-wrong': [
    'EXACT-4',
    'An unknown route is no 404, or an unknown method no 405 with Allow',
  ],
  'retry-after-not-passed': ['EXACT-5', "The Order API's Retry-After is not passed on within 1 to 60"],

  'bad-settings-accepted': ['SAFE-1', 'A bad setting does not stop the start with a non-zero exit'],
  'settings-message-short': ['SAFE-1', 'The message on bad settings leaves out a problem or a near miss'],
  'key-sent-elsewhere': ['SAFE-2', 'The API key goes somewhere else than ORDER_API_URL'],
  'secret-logged': ['SAFE-2', 'A secret appears in the log or in a metric'],
  'secret-stored': ['SAFE-2', 'A secret appears in the database'],
  'ids-guessable': ['SAFE-3', 'Monitor ids are not 50 random bits or more, below 2^53'],
  'body-limit-wrong': ['SAFE-4', 'The limit on a body is not 64 KiB, with 413 past it'],
  'answer-limit-wrong': ['SAFE-4', "The limit on the Order API's answer is not 16 MiB, with 502 past it"],
  'cap-not-held': ['SAFE-4', 'At a cap, new work does not get a prompt 503 with Retry-After and no call'],
  'cap-too-eager': ['SAFE-4', 'A cap refuses or drops work that it must let through'],
  'slow-client-kept': ['SAFE-4', 'A client that sends slowly is not cut off'],
  'needs-dependencies': ['SAFE-5', 'It does not start, stay up and recover with a dependency down'],
  'stale-connection-shows': ['SAFE-5', 'The caller notices a stale keep-alive connection'],
  'busy-when-idle': ['SAFE-5', 'Idle, it uses 1% of a core or more'],
  'probe-status-wrong': ['SAFE-6', 'GET /health or GET /ready has the wrong status'],
  'readiness-says-nothing': ['SAFE-6', "GET /ready has no JSON body that gives each dependency's state"],
} as const satisfies Record<string, readonly [rule: string, summary: string]>;

export type Cause = keyof typeof DEFECTS;

export function blame(cause: Cause): Blame {
  const [rule, summary] = DEFECTS[cause];
  return { cause, rule, summary };
}

/** Ends the check with this finding, unless the claim holds. */
export function demand(probe: Probe, holds: boolean, cause: Cause, sighting: Sighting): asserts holds {
  if (!holds) probe.stop(blame(cause), sighting);
}
