// The client's types, from openapi.yaml: the schemas that the client uses, without their descriptions.
const { astToString, default: openapiTypescript } = require('openapi-typescript');
const { format, resolveConfig } = require('prettier');

const USED = ['NewProduct', 'NewOrder', 'Product', 'Order', 'Created', 'Header', 'Error'];

function queryOf({ parameters }) {
  const query = parameters.filter((parameter) => parameter.in === 'query');
  return {
    type: 'object',
    required: query.filter(({ required }) => required).map(({ name }) => name),
    properties: Object.fromEntries(query.map(({ name, schema }) => [name, schema])),
  };
}

exports.clientTypes = async ({ openapi, info, paths, components }) => {
  const schemas = {
    ...Object.fromEntries(USED.map((name) => [name, components.schemas[name]])),
    ProductQuery: queryOf(paths['/findAvailableProducts'].get),
    OrderQuery: queryOf(paths['/orders'].get),
  };
  const nodes = await openapiTypescript({ openapi, info, components: { schemas } });
  const { type } = nodes.find(({ name }) => name?.text === 'components').members[0];
  const members = astToString(type, { formatOptions: { removeComments: true } });
  const source = `// Generated from openapi.yaml by \`npm run docs\`.\nexport interface Schemas ${members}`;
  return format(source, {
    ...(await resolveConfig(__filename)),
    parser: 'typescript',
    objectWrap: 'collapse',
  });
};
