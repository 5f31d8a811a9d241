// Reduces an OpenAPI or AsyncAPI document to what matters on the wire, as a tree that can be compared:
// references followed, allOf merged, and prose, examples and the names of components left out.

/** Marks a node that only the Production level demands. */
const PRODUCTION = Symbol('production');

const METHODS = ['get', 'put', 'post', 'delete', 'patch', 'head', 'options', 'trace'];
const PROSE = new Set(['title', 'summary', 'description', 'example', 'examples']);

function dereference(node, document, trail = []) {
  if (typeof node !== 'object' || node === null) return node;
  if (Array.isArray(node)) return node.map((item) => dereference(item, document, trail));
  if (typeof node.$ref !== 'string')
    return mapEntries(node, (key, value) => [key, dereference(value, document, trail)]);

  if (trail.includes(node.$ref)) throw new Error(`${node.$ref} refers to itself.`);
  const steps = node.$ref.split('/').slice(1);
  const target = steps.reduce((at, step) => at?.[step.replaceAll('~1', '/').replaceAll('~0', '~')], document);
  if (!node.$ref.startsWith('#/') || target === undefined) throw new Error(`${node.$ref} leads nowhere.`);
  return dereference(target, document, [...trail, node.$ref]);
}

const mapEntries = (object, change) =>
  Object.fromEntries(Object.entries(object ?? {}).map(([key, value]) => change(key, value)));

const marked = (source, shape) => ({ ...shape, [PRODUCTION]: source['x-level'] === 'production' });

function merge(a, b) {
  const merged = { ...a };
  for (const [key, value] of Object.entries(b)) {
    merged[key] = typeof value === 'object' && typeof a[key] === 'object' ? merge(a[key], value) : value;
  }
  return merged;
}

function schemaShape({ allOf = [], properties, required = [], items, ...keywords } = {}) {
  let shape = mapEntries(properties, (name, schema) => [`.${name}`, schemaShape(schema)]);
  if (items) shape['[]'] = schemaShape(items);
  for (const name of required) shape[`.${name}`] = { ...shape[`.${name}`], required: true };
  for (const [keyword, value] of Object.entries(keywords)) {
    if (PROSE.has(keyword) || keyword.startsWith('x-')) continue;
    if (keyword === 'additionalProperties' && value === true) continue;
    if (keyword === 'enum')
      shape.enum = value
        .map((one) => JSON.stringify(one))
        .sort()
        .join('|');
    else if (Array.isArray(value)) shape[keyword] = { ...value.map(schemaShape) };
    else shape[keyword] = typeof value === 'object' && value !== null ? schemaShape(value) : value;
  }
  for (const part of allOf) shape = merge(shape, schemaShape(part));
  return shape;
}

const valueShape = (value) =>
  marked(value, { required: value.required === true, ...schemaShape(value.schema) });
const contentShape = (content) =>
  mapEntries(content, (type, media) => [type, marked(media, schemaShape(media.schema))]);

function responseShape(response) {
  const headers = mapEntries(response.headers, (name, header) => [`header ${name}`, valueShape(header)]);
  return marked(response, { ...headers, ...contentShape(response.content) });
}

function operationShape(operation, pathItem, document) {
  const shape = mapEntries(operation.responses, (status, response) => [status, responseShape(response)]);
  for (const parameter of [...(pathItem.parameters ?? []), ...(operation.parameters ?? [])]) {
    shape[`${parameter.in} ${parameter.name}`] = valueShape(parameter);
  }
  const { requestBody } = operation;
  if (requestBody)
    shape.body = { required: requestBody.required === true, ...contentShape(requestBody.content) };

  const security = operation.security ?? document.security ?? [];
  const required = !security.some((choice) => Object.keys(choice).length === 0);
  for (const name of security.flatMap(Object.keys)) {
    const scheme = document.components.securitySchemes[name];
    const how = scheme.type === 'apiKey' ? `${scheme.in} ${scheme.name}` : (scheme.scheme ?? scheme.type);
    shape[`security ${how}`] = marked(scheme, { required });
  }
  return marked(operation, shape);
}

function openApiShape(document) {
  const shape = {};
  for (const [path, pathItem] of Object.entries(document.paths)) {
    for (const method of METHODS.filter((name) => name in pathItem)) {
      shape[`${method.toUpperCase()} ${path}`] = operationShape(pathItem[method], pathItem, document);
    }
  }
  return shape;
}

function asyncApiShape(document) {
  const shape = {
    protocols: Object.values(document.servers ?? {})
      .map(({ protocol }) => protocol)
      .join(),
  };
  for (const { action, channel, messages } of Object.values(document.operations)) {
    const topic = (shape[`topic ${channel.address}`] = { action });
    messages.forEach(({ contentType = document.defaultContentType, headers, payload }, index) => {
      const message = {
        contentType,
        payload: schemaShape(payload),
        ...(headers && { headers: schemaShape(headers) }),
      };
      topic[`message ${index + 1}`] = message;
    });
  }
  return shape;
}

export function wireShape(parsed) {
  const document = dereference(parsed, parsed);
  if (document?.openapi) return openApiShape(document);
  if (document?.asyncapi) return asyncApiShape(document);
  throw new Error('It is neither an OpenAPI nor an AsyncAPI document.');
}

/** One line for each difference. Something that only one side has is one line, whatever is inside it. */
export function differences(theirs, ours, path = []) {
  const at = path.join(' > ');
  if (typeof theirs === 'object' && typeof ours === 'object' && theirs !== null && ours !== null) {
    const keys = new Set([...Object.keys(theirs), ...Object.keys(ours)]);
    return [...keys].flatMap((key) => differences(theirs[key], ours[key], [...path, key]));
  }
  if (theirs === ours) return [];
  if (ours === undefined) return [`${at} is left out`];
  if (typeof ours === 'object') return [`${at} is added${ours?.[PRODUCTION] ? ' for production' : ''}`];
  return [theirs === undefined ? `${at} is ${ours}` : `${at} is ${ours}, not ${theirs}`];
}
