import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv, type ValidateFunction } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats';
import { parse } from 'yaml';
import { type Call, type Route, ROUTES } from './types';

interface Parameter {
  name: string;
  in: 'query' | 'header' | 'path';
  required?: boolean;
  schema: { type: string };
}

interface Operation {
  security?: unknown[];
  parameters?: Parameter[];
  requestBody?: { content: { 'application/json': { schema: object } } };
}

interface RouteChecks {
  needsApiKey: boolean;
  parameters: (Parameter & { validate: ValidateFunction })[];
  validateBody?: ValidateFunction;
}

/** One way in which a call breaks the contract, and the status that it earns. */
export interface Violation {
  status: number;
  message: string;
}

const ajv = new Ajv({ allErrors: true, formats: { date: fullFormats.date, uuid: fullFormats.uuid } });
let compiled: Record<Route, RouteChecks> | undefined;

function compileContract(): Record<Route, RouteChecks> {
  const document: unknown = parse(readFileSync(join(__dirname, '../../../spec/order-api.yaml'), 'utf8'));
  const at = (steps: string[]): unknown =>
    steps.reduce((node, step) => (node as Record<string, unknown>)[step], document);
  const follow = <T extends object>(node: T): T =>
    '$ref' in node ? (at(String(node.$ref).split('/').slice(1)) as T) : node;

  const entries = ROUTES.map((route): [Route, RouteChecks] => {
    const [method = '', path = ''] = route.split(' ');
    const {
      security = [],
      parameters = [],
      requestBody,
    } = at(['paths', path, method.toLowerCase()]) as Operation;
    const checks = {
      needsApiKey: security.length > 0,
      parameters: parameters.map(follow).map((one) => ({ ...one, validate: ajv.compile(one.schema) })),
      validateBody: requestBody && ajv.compile(follow(requestBody.content['application/json'].schema)),
    };
    return [route, checks];
  });
  return Object.fromEntries(entries) as Record<Route, RouteChecks>;
}

/** Compiles the contract on first use. The simulator asks at its start, so that no call waits for it. */
export function contract(): Record<Route, RouteChecks> {
  return (compiled ??= compileContract());
}

export function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/^%2B/i, '+');
}

function parameterProblems(call: Call, parameter: RouteChecks['parameters'][number]): string[] {
  const label = `${parameter.in} parameter ${parameter.name}`;
  const source =
    parameter.in === 'query' ? call.query[parameter.name] : call.headers[parameter.name.toLowerCase()];
  const text = parameter.in === 'path' ? lastSegment(call.path) : source;
  if (text === undefined) return parameter.required ? [`${label} is missing`] : [];
  if (Array.isArray(text)) return [`${label} is given ${text.length} times`];

  const value = parameter.schema.type === 'integer' && /^[+-]?\d+$/.test(text) ? Number(text) : text;
  if (parameter.validate(value)) return [];
  return [`${ajv.errorsText(parameter.validate.errors, { dataVar: label })}, found ${JSON.stringify(text)}`];
}

function bodyViolations(call: Call, validate: ValidateFunction): Violation[] {
  const mediaType = call.headers['content-type'] ?? '';
  if (!/^application\/json\s*(;|$)/i.test(mediaType)) {
    return [{ status: 415, message: `Content-Type must be application/json, found "${mediaType}"` }];
  }
  if (call.body === undefined) return [{ status: 400, message: 'body must be JSON in UTF-8' }];
  if (validate(call.body)) return [];
  return [{ status: 400, message: ajv.errorsText(validate.errors, { dataVar: 'body' }) }];
}

/** Holds a call to spec/order-api.yaml. The first violation decides the answer's status. */
export function violationsOf(call: Call, apiKey: string): Violation[] {
  if (call.route === undefined) {
    return [{ status: 404, message: `${call.method} ${call.path} is not a route of the Order API` }];
  }
  const { needsApiKey, parameters, validateBody } = contract()[call.route];
  const violations: Violation[] = [];
  if (needsApiKey && call.headers.authenticate !== apiKey) {
    const problem = call.headers.authenticate === undefined ? 'is missing' : 'is not the API key';
    violations.push({ status: 401, message: `header Authenticate ${problem}` });
  }
  for (const parameter of parameters) {
    for (const message of parameterProblems(call, parameter)) violations.push({ status: 400, message });
  }
  if (validateBody) violations.push(...bodyViolations(call, validateBody));
  return violations;
}
