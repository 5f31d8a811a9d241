import { exampleOf, type Schema } from './schema';

/** A parameter, or a field of the body. */
export interface Input {
  name: string;
  in: 'query' | 'header' | 'path' | 'body';
  required: boolean;
  schema: Schema;
  example?: unknown;
}

export interface Operation {
  /** `POST /orders` */
  name: string;
  inputs: Input[];
  hasBody: boolean;
  /** By status. A response without a body has no schema. */
  responses: Map<number, Schema | undefined>;
  /** The body of its first response that has an example. */
  example?: unknown;
}

type Content = Record<string, { schema?: Schema; example?: Record<string, unknown> } | undefined>;

interface OperationObject {
  parameters?: (Omit<Input, 'required'> & { required?: boolean })[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

const METHODS = ['get', 'post', 'put', 'patch', 'delete'];

function readOperation(name: string, operation: OperationObject, shared: unknown): Operation {
  const parameters = [...((shared as OperationObject['parameters']) ?? []), ...(operation.parameters ?? [])];
  const body = operation.requestBody?.content['application/json'];
  const fields = Object.entries(body?.schema?.properties ?? {}).map(([field, schema]): Input => {
    const required = body?.schema?.required?.includes(field) ?? false;
    return {
      name: field,
      in: 'body',
      required,
      schema,
      example: body?.example?.[field] ?? exampleOf(schema),
    };
  });
  const responses = Object.entries(operation.responses)
    .filter(([status]) => /^\d+$/.test(status))
    .map(([status, { content }]) => [Number(status), content?.['application/json']?.schema] as const);
  return {
    name,
    inputs: [
      ...parameters.map((input) => ({ example: exampleOf(input.schema), required: false, ...input })),
      ...fields,
    ],
    hasBody: body !== undefined,
    responses: new Map(responses),
    example: Object.values(operation.responses)
      .map(({ content }) => content?.['application/json']?.example)
      .find(Boolean),
  };
}

/** The operations of an OpenAPI document whose references have been followed. */
export function operationsOf(document: unknown): Map<string, Operation> {
  const { paths } = document as { paths: Record<string, Record<string, unknown>> };
  const operations = Object.entries(paths).flatMap(([path, item]) =>
    METHODS.filter((method) => method in item).map((method) =>
      readOperation(`${method.toUpperCase()} ${path}`, item[method] as OperationObject, item.parameters),
    ),
  );
  return new Map(operations.map((operation) => [operation.name, operation]));
}
