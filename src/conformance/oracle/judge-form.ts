// The form that an answer must have, whatever led to it.
import { STATUS_CODES } from 'node:http';
import { clip, fieldsOf, show } from '../json';
import type { Probe } from '../probe';
import { breach } from '../spec/schema';
import type { Exchange } from '../stage/exchange';
import type { Answer } from '../stage/http';
import { HEALTH, MONITOR } from '../stage/request';

/** RFC 9110 renamed these two. */
const NEWER_PHRASES: Record<number, string> = { 413: 'Content Too Large', 422: 'Unprocessable Content' };

export function describeAnswer({ answer, silence = 'no answer' }: Exchange): string {
  return answer ? `${answer.status} ${clip(answer.text)}`.trim() : silence;
}

function isSentAsJson({ headers }: Answer): boolean {
  return /^application\/json\s*(;|$)/i.test(headers['content-type'] ?? '');
}

/** How a body falls short of ERROR-1, if it does. */
export function errorBodyProblem(probe: Probe, body: unknown, status: number): string | undefined {
  const schema = probe.stage.setup.specs.bff.core.get(MONITOR)?.responses.get(404) ?? {};
  const problem = breach(schema, body);
  if (problem) return problem;
  const { timestamp, status: stated, error } = fieldsOf(body);
  const phrases = [STATUS_CODES[status], NEWER_PHRASES[status]].map((phrase) => phrase?.toLowerCase());
  if (Number.isNaN(Date.parse(String(timestamp).slice(0, 16)))) return 'timestamp is no real time';
  if (stated !== status) return `status is not ${status}`;
  return phrases.includes(String(error).toLowerCase())
    ? undefined
    : `error is not "${STATUS_CODES[status] ?? ''}"`;
}

function judgeThrottle(probe: Probe, { text, headers }: Answer): void {
  const seconds = headers['retry-after'];
  if (text === '' && /^\d+$/.test(seconds ?? '') && Number(seconds) >= 1 && Number(seconds) <= 60) return;
  probe.fail('throttle-answer-wrong', {
    expected: 'no body, and a Retry-After of 1 to 60',
    found: `${text === '' ? 'no body' : clip(text)}, and Retry-After: ${show(seconds)}`,
  });
}

export function judgeForm(probe: Probe, { request, answer }: Exchange): void {
  if (!answer || request.operation === HEALTH) return;
  const { status, json, text, headers } = answer;
  const mediaTypeProblem = isSentAsJson(answer)
    ? undefined
    : `Content-Type is ${show(headers['content-type'])}`;
  const schema = probe.stage.setup.specs.bff[probe.level].get(request.operation)?.responses.get(status);

  if (status === 429) judgeThrottle(probe, answer);
  else if (status >= 400 && request.operation !== 'GET /ready') {
    const problem = mediaTypeProblem ?? errorBodyProblem(probe, json, status);
    const expected = 'application/json with exactly timestamp, status, error and message';
    if (problem)
      probe.fail('error-body-wrong', { expected, found: `${problem}: ${clip(text) || 'no body'}` });
  } else if (schema) {
    // A monitor's body has been held to its schema already, part by part.
    const problem = mediaTypeProblem ?? (request.operation === MONITOR ? undefined : breach(schema, json));
    const expected = `the ${status} that openapi.yaml declares for ${request.operation}`;
    if (problem) probe.fail('answer-breaks-spec', { expected, found: problem });
  }
}
