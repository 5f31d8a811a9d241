// Checks derived from spec/order-api.yaml: answers that break its schemas, and answers at their edges.
import { isSoldOut } from '../oracle/outcome';
import { sample } from '../scenarios/sample';
import type { Scenario, ScenarioGiven } from '../scenarios/scenario';
import { substitute } from '../scenarios/variables';
import { breach } from '../spec/schema';
import type { Specs } from '../spec/specs';
import { CREATIONS, type Draft, ORDERS, SEARCH } from '../stage/request';
import { slug } from './names';
import { answerValues, type Values } from './values';

interface Target {
  name: string;
  /** The Order API's route whose schema is used. */
  route: string;
  send: Draft;
  /** Has the Order API send an item with these fields, among sound ones. */
  given: (fields: Values) => ScenarioGiven;
}

const among = (fields: Values): Values[] => [{}, fields, {}];
const inProducts = (fields: Values): ScenarioGiven => ({ products: among(fields) });
const inOrders = (fields: Values): ScenarioGiven => ({ orders: among(fields) });
const WIDE_SEARCH = { to: SEARCH, with: { type: '$absent', 'from-date': '1972-01-01' } };
const LOOKUP = { to: ORDERS, with: { orderId: '$order' } };

// The search has no type and a wide range, so that no filter can catch what the schema should.
const TARGETS: Target[] = [
  { name: 'search', route: 'GET /products', send: WIDE_SEARCH, given: inProducts },
  { name: 'orders', route: 'GET /orders', send: { to: ORDERS }, given: inOrders },
  { name: 'order', route: 'GET /orders/{id}', send: LOOKUP, given: inOrders },
  ...CREATIONS.map((route): Target => ({
    name: slug(route),
    route,
    send: { to: route },
    given: (fields) => ({
      orderApi: [{ fault: 'answer', status: 201, body: { id: '$unknownId', ...fields } }],
    }),
  })),
];

const BAD_BODIES = { empty: '', html: '<html><body>OK</body></html>', null: 'null', number: '7' };
const BAD_LISTS = {
  ...BAD_BODIES,
  'empty-object': '{}',
  truncated: '[{"id":',
  'trailing-text': '[] x',
  wrapped: '{"items":[]}',
  'null-item': '[null]',
};
const BAD_OBJECTS = {
  ...BAD_BODIES,
  'empty-object': '{}',
  truncated: '{"id":${order}',
  'trailing-text': '{"id":${order}} x',
  array: '[{"id":${order}}]',
};

function scenariosFor({ name, route, send, given }: Target, specs: Specs): Scenario[] {
  const success = route.startsWith('POST') ? 201 : 200;
  const schema = specs.orderApi.get(route)?.responses.get(success) ?? {};
  const { properties = {}, required = [] } = schema.items ?? schema;
  const { variables } = sample();
  const scenario = (
    suffix: string,
    what: string,
    stated: ScenarioGiven,
    invalid: boolean,
    isFree = false,
  ): Scenario => ({
    id: `answer/${name}/${suffix}`,
    title: `${route} answers with ${what}, which ${invalid ? 'leads to 502' : 'is accepted'}${isFree ? ' or is left out' : ''}`,
    covers: ['ERROR-4', ...(invalid ? ['ERROR-1'] : [])],
    given: { ...stated, invalid },
    steps: [{ send, expect: { status: isFree ? [success, 502] : invalid ? 502 : success } }],
  });

  const ofFields = Object.entries(properties).flatMap(([field, rules]) => {
    return Object.entries(answerValues(rules)).map(([label, value]) => {
      const filled = substitute<unknown>(value, variables);
      const invalid = filled === undefined ? required.includes(field) : breach(rules, filled) !== undefined;
      const what = `${field} (${label.replaceAll('-', ' ')})`;
      const fields = { [field]: value };
      return scenario(`${slug(field)}-${label}`, what, given(fields), invalid, isSoldOut(fields));
    });
  });
  const bodies = schema.type === 'array' ? BAD_LISTS : BAD_OBJECTS;
  const ofBodies = Object.entries(bodies).map(([label, rawBody]) => {
    const stated: ScenarioGiven = { orderApi: [{ fault: 'answer', status: success, rawBody }] };
    return scenario(`body-${label}`, `a body (${label.replaceAll('-', ' ')})`, stated, true);
  });
  const extra = given({ warehouse: '$token', internal: { cost: 1.5, tags: [null] } });
  return [...ofFields, ...ofBodies, scenario('extra-fields', 'extra fields', extra, false)];
}

export function answerScenarios(specs: Specs): Scenario[] {
  return TARGETS.flatMap((target) => scenariosFor(target, specs));
}
