// Reads the Order API's contract, so that an operation added to it is a route here too.
import { join } from 'node:path';
import { Ajv, type ValidateFunction } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats';
import { readYaml } from '../../support/yaml';
import { jsonAnswer } from './answers';
import type { Answer, Route } from './types';

export interface Parameter {
  name: string;
  in: 'query' | 'header' | 'path';
  required?: boolean;
  schema?: { type?: string };
}

interface Body {
  required?: boolean;
  content?: { 'application/json'?: { schema?: object; example?: unknown } };
}

interface Declared {
  security?: unknown[];
  parameters?: Parameter[];
  requestBody?: Body;
  responses?: Record<string, Body>;
}

interface Document {
  security?: unknown[];
  paths: Record<string, Declared & Record<string, Declared | undefined>>;
  components?: object;
}

export interface Operation {
  route: Route;
  needsApiKey: boolean;
  parameters: (Parameter & { validate: ValidateFunction })[];
  body?: { required: boolean; validate: ValidateFunction };
  /** The first success that has an example. */
  example?: Answer;
}

const OUR_CONTRACT = join(__dirname, '../../../spec/order-api.yaml');
const METHODS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];
const compiled = new Map<string, Operation[]>();

function compile(document: Document): Operation[] {
  // OpenAPI adds keywords of its own to JSON Schema, such as `example`.
  const ajv = new Ajv({ allErrors: true, strict: false, formats: fullFormats });
  const validator = (schema = {}): ValidateFunction =>
    ajv.compile({ ...schema, components: document.components });
  const at = (pointer: string): unknown =>
    pointer
      .split('/')
      .slice(1)
      .reduce<unknown>((node, step) => (node as Record<string, unknown> | undefined)?.[step], document);
  const follow = <T extends object>(node: T): T => {
    const target = '$ref' in node ? at(String(node.$ref)) : node;
    if (!target) throw new Error(`The Order API's contract has nothing at ${JSON.stringify(node)}.`);
    return target as T;
  };

  function operation(route: Route, declared: Declared, shared: Parameter[] = []): Operation {
    const { security = document.security ?? [], parameters = [], requestBody, responses = {} } = declared;
    const { required = false, content } = follow(requestBody ?? {});
    const json = content?.['application/json'];
    const byName = new Map([...shared, ...parameters].map(follow).map((one) => [one.in + one.name, one]));
    const [example] = Object.entries(responses).flatMap(([status, response]) => {
      const body = follow(response).content?.['application/json']?.example;
      return /^2\d\d$/.test(status) && body !== undefined ? [jsonAnswer(Number(status), body)] : [];
    });
    return {
      route,
      needsApiKey: security.length > 0,
      parameters: [...byName.values()].map((one) => {
        const schema = follow(one.schema ?? {});
        return { ...one, schema, validate: validator(schema) };
      }),
      body: json && { required, validate: validator(json.schema) },
      example,
    };
  }

  return Object.entries(document.paths).flatMap(([path, item]) =>
    METHODS.flatMap((method) =>
      item[method]
        ? operation(`${method.toUpperCase()} ${path}` as Route, item[method], item.parameters)
        : [],
    ),
  );
}

export function operationsOf(contractFile = OUR_CONTRACT): Operation[] {
  const operations = compiled.get(contractFile) ?? compile(readYaml<Document>(contractFile).value);
  compiled.set(contractFile, operations);
  return operations;
}

/** Every route of spec/order-api.yaml. */
export const routes = (): Route[] => operationsOf().map(({ route }) => route);
