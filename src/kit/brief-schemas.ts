// The parts of the API documents that a brief must hold to be enough on its own.
import { isMap, parse, parseDocument, stringify } from 'yaml';
import { fieldsOf } from '../support/values';
import { atLevel } from '../conformance/spec/document';
import { markdownBlock, markdownTable } from '../support/escape';

type Fields = Record<string, unknown>;

const nameOf = (schema: unknown): string => {
  const { $ref, type, items, format, enum: allowed } = fieldsOf(schema);
  if (typeof $ref === 'string') return `\`${$ref.split('/').at(-1) ?? ''}\``;
  if (type === 'array') return `array of ${nameOf(items)}`;
  return Array.isArray(allowed) ? allowed.join(', ') : String(format ?? type);
};

const bodyOf = (node: Fields): Fields =>
  fieldsOf(fieldsOf(fieldsOf(node.content)['application/json']).schema);

/** A table of a document's routes, with what each takes and answers. */
export function routesOf(text: string): string {
  const document = fieldsOf(parse(text));
  const follow = (node: unknown): Fields => {
    const { $ref } = fieldsOf(node);
    const steps = typeof $ref === 'string' ? $ref.split('/').slice(1) : undefined;
    return steps ? steps.reduce((at, step) => fieldsOf(at[step]), document) : fieldsOf(node);
  };
  const schemes = fieldsOf(fieldsOf(fieldsOf(atLevel(document, 'core')).components).securitySchemes);

  function inputs({ parameters = [], security = [], requestBody }: Fields): string[] {
    const keys = (security as Fields[]).flatMap(Object.keys).map((name) => fieldsOf(schemes[name]));
    return [
      ...keys.map((key) => `${String(key.in)} \`${String(key.name)}\` (the API key)`),
      ...(parameters as unknown[]).map(follow).map(({ in: place, name, schema, required }) => {
        return `${required ? '' : 'optional '}${String(place)} \`${String(name)}\` (${nameOf(schema)})`;
      }),
      ...(requestBody ? [`body ${nameOf(bodyOf(follow(requestBody)))}`] : []),
    ];
  }

  function answers({ responses }: Fields): string[] {
    return Object.entries(fieldsOf(responses)).map(([status, response]) => {
      if (status === 'default') return 'any other status, with any body';
      const body = bodyOf(follow(response));
      return Object.keys(body).length > 0 ? `${status} ${nameOf(body)}` : status;
    });
  }

  const rows = Object.entries(fieldsOf(document.paths)).flatMap(([path, methods]) =>
    Object.entries(fieldsOf(methods)).map(([method, operation]) => [
      `\`${method.toUpperCase()} ${path}\``,
      inputs(fieldsOf(operation)).join('; '),
      answers(fieldsOf(operation)).join('; '),
    ]),
  );
  return markdownTable(['Route', 'Input', 'Answers'], rows);
}

/** A document's named schemas, as they are written there. */
export function schemasOf(text: string): string {
  const schemas = parseDocument(text).getIn(['components', 'schemas']);
  const written = stringify(isMap(schemas) ? schemas : {}, { lineWidth: 110 });
  return markdownBlock(
    written.replace(/^ *x-production-keywords:.*\n/gm, '').replaceAll('#/components/schemas/', ''),
    'yaml',
  );
}
