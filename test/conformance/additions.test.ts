import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { runConformance } from '../../src/conformance';
import { writePlainService } from '../mutants/plain-service';
import { ROOT } from '../support/cli';
import { causesOf, folder } from './support';

/** The specs of a team that has added GET /products/{id}, a field of a product, and a filter. */
function teamSpecs(): string {
  const read = (file: string) => parse(readFileSync(join(ROOT, file), 'utf8'));
  const [bff, orderApi] = [read('openapi.yaml'), read('spec/order-api.yaml')];
  for (const { paths, components } of [bff, orderApi]) {
    const json = (name: string) => ({
      description: name,
      content: { 'application/json': { schema: { $ref: `#/components/schemas/${name}` } } },
    });
    paths['/products/{id}'] = {
      get: {
        parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }],
        responses: { 200: json('Product'), 400: json('Error'), 404: json('Error') },
      },
    };
    components.schemas.Product.properties.colour = { type: 'string' };
    components.schemas.NewProduct.properties.note = { type: 'string' };
  }
  orderApi.components.schemas.Product.required.push('colour');
  orderApi.paths['/products'].get.responses[200].content['application/json'].example[0].colour = 'teal';
  bff.paths['/findAvailableProducts'].get.parameters.push({
    name: 'none',
    in: 'query',
    schema: { type: 'boolean' },
  });

  const dir = folder();
  for (const name of ['spec', 'asyncapi.yaml'])
    cpSync(join(ROOT, name), join(dir, name), { recursive: true });
  const written = folder({ 'openapi.yaml': stringify(bff), 'spec/order-api.yaml': stringify(orderApi) });
  cpSync(written, dir, { recursive: true });
  return dir;
}

function teamService(found: string): string {
  const route = `if (operation.startsWith('GET /products/')) {
    const id = require('./input').readInteger('id', pathname.slice('/products/'.length));
    const any = () => true;
    const shape = { id: any, name: any, type: any, inventory: any, createdOn: any, colour: any };
    const product = await require('./order-api').readOne('/products/' + id, shape);
    if (!product) throw new HttpError(404, 'No such product.');
    return ${found};
  }
  if (searchParams.get('none') === 'true') return { status: 200, body: [] };`;
  const patches = [
    {
      file: 'server.js',
      find: "if (operation === 'GET /health')",
      replace: `${route} if (operation === 'GET /health')`,
    },
    { file: 'search.js', find: 'createdOn: isDay', replace: 'createdOn: isDay, colour: isString' },
  ];
  return `"${process.execPath}" "${writePlainService(folder(), patches)}"`;
}

const PACK = `
- id: team/found
  title: A product is looked up
  covers: [ERROR-4]
  given:
    orderApi:
      - on: GET /products/{id}
        fault: answer
        status: 200
        body: { id: $product, name: $name, type: $type, inventory: 3, createdOn: $from, colour: red }
  steps: [{ send: { to: 'GET /products/{id}', with: { id: $product } }, expect: { body: { id: $product } } }]
  then: { orderApi: { calls: 1 } }
- id: team/missing
  title: An unknown product is 404, and an invalid id 400
  covers: [ERROR-4]
  given: { orderApi: [{ fault: answer, status: 404 }] }
  steps:
    - { send: { to: 'GET /products/{id}' }, expect: { status: 404 } }
    - { send: { to: 'GET /products/{id}', with: { id: ten } }, invalid: true }
- id: team/filter
  title: A filter of the team's changes what a search finds
  covers: [SEARCH-2]
  steps: [{ send: { to: GET /findAvailableProducts, with: { none: true } }, expect: { body: [] } }]`;

const specDir = teamSpecs();
const run = (found: string, ...only: string[]) =>
  runConformance({ cmd: teamService(found), specDir, packs: [folder({ 'team.yaml': PACK })], only });

jest.setTimeout(120_000);

it("holds a team's operation, field and filter to the documents and its scenarios alone", async () => {
  const builtIn = ['input/*/valid', 'input/*/unknown-*', 'answer/search/colour-', 'search/page-size-one'];

  const { checks } = await run('{ status: 200, body: product }', 'team/', ...builtIn);

  expect(checks.map(({ id }) => id)).toContain('answer/search/colour-missing');
  expect(checks.flatMap(({ id, status, findings }) => (status === 'passed' ? [] : { id, findings }))).toEqual(
    [],
  );
});

it.concurrent.each([
  ['a status that is not declared', '{ status: 203, body: product }', 'answer-breaks-spec'],
  ['a body that breaks its schema', '{ status: 200, body: { ...product, colour: 7 } }', 'answer-breaks-spec'],
  ['what its scenario does not expect', '{ status: 200, body: { ...product, id: 1 } }', 'unmet:team/found'],
])("fails a team's operation on %s", async (_, found, cause) => {
  expect(causesOf(await run(found, 'team/found'))).toEqual([cause]);
});
