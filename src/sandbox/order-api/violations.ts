import type { ErrorObject } from 'ajv';
import type { Operation } from './contract';
import type { Call } from './types';

/** One way in which a call breaks the contract, and the status that it earns. */
export interface Violation {
  status: number;
  message: string;
}

const describe = (subject: string, errors?: ErrorObject[] | null): string =>
  (errors ?? []).map(({ instancePath, message }) => `${subject}${instancePath} ${message}`).join(', ');

function valueOf(text: string, type?: string): unknown {
  if (type === 'integer' && /^[+-]?\d+$/.test(text)) return Number(text);
  if (type === 'number' && text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  if (type === 'boolean' && /^(true|false)$/.test(text)) return text === 'true';
  return text;
}

function parameterProblems(call: Call, parameter: Operation['parameters'][number]): string[] {
  const { name, schema, validate } = parameter;
  const label = `${parameter.in} parameter ${name}`;
  const text = { query: call.query[name], path: call.params[name], header: call.headers[name.toLowerCase()] }[
    parameter.in
  ];
  if (text === undefined) return parameter.required ? [`${label} is missing`] : [];
  if (schema?.type === 'array') return [];
  if (Array.isArray(text)) return [`${label} is given ${text.length} times`];
  if (validate(valueOf(text, schema?.type))) return [];
  return [`${describe(label, validate.errors)}, found ${JSON.stringify(text)}`];
}

function bodyViolations(call: Call, { body }: Operation): Violation[] {
  if (!body || (!body.required && call.bodyText === '')) return [];
  const mediaType = call.headers['content-type'] ?? '';
  if (!/^application\/json\s*(;|$)/i.test(mediaType)) {
    return [{ status: 415, message: `Content-Type must be application/json, found "${mediaType}"` }];
  }
  if (call.body === undefined) return [{ status: 400, message: 'body must be JSON in UTF-8' }];
  return body.validate(call.body) ? [] : [{ status: 400, message: describe('body', body.validate.errors) }];
}

/** Holds a call to its operation. The first violation decides the answer's status. */
export function violationsOf(call: Call, operation: Operation | undefined, apiKey: string): Violation[] {
  if (!operation) {
    return [{ status: 404, message: `${call.method} ${call.path} is not a route of the Order API` }];
  }
  const violations: Violation[] = [];
  if (operation.needsApiKey && call.headers.authenticate !== apiKey) {
    const problem = call.headers.authenticate === undefined ? 'is missing' : 'is not the API key';
    violations.push({ status: 401, message: `header Authenticate ${problem}` });
  }
  for (const parameter of operation.parameters) {
    for (const message of parameterProblems(call, parameter)) violations.push({ status: 400, message });
  }
  return [...violations, ...bodyViolations(call, operation)];
}
