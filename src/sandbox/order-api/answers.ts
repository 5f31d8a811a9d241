import { STATUS_CODES } from 'node:http';
import type { Answer, ScriptedAnswer } from './types';

export function jsonAnswer(status: number, body: unknown): Answer {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

export function errorAnswer(status: number, message: string): Answer {
  const error = STATUS_CODES[status] ?? 'Error';
  return jsonAnswer(status, { timestamp: new Date().toISOString(), status, error, message });
}

export function htmlAnswer(status: number): Answer {
  const title = `${status} ${STATUS_CODES[status] ?? 'Error'}`;
  const body = `<html><head><title>${title}</title></head><body><h1>${title}</h1></body></html>`;
  return { status, headers: { 'content-type': 'text/html' }, body };
}

export function scriptedAnswer({ status, body, rawBody, html, headers = {} }: ScriptedAnswer): Answer {
  let answer: Answer = { status, headers: {}, body: '' };
  if (html) answer = htmlAnswer(status);
  else if (rawBody !== undefined) answer = { ...jsonAnswer(status, null), body: rawBody };
  else if (body !== undefined) answer = jsonAnswer(status, body);
  else if (status >= 400) answer = errorAnswer(status, 'The request could not be served.');

  for (const [name, value] of Object.entries(headers)) answer.headers[name.toLowerCase()] = value;
  return answer;
}
