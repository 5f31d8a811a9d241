// Checks derived from spec/order-api.yaml: answers that break its schemas, and answers at their edges.
import { isSoldOut } from '../oracle/outcome';
import { sample } from '../scenarios/sample';
import type { Scenario, ScenarioGiven } from '../scenarios/scenario';
import { substitute } from '../scenarios/variables';
import { breach, type Schema } from '../spec/schema';
import type { Specs } from '../spec/specs';
import { CREATIONS, type Draft, ORDERS, SEARCH } from '../stage/request';
import { slug } from './names';
import { boundaries, enumValues, farOutside, type Values, wrongTypes, zeroValues } from './values';

interface Target {
  name: string;
  /** The Order API's route whose schema is used. */
  route: string;
  send: Draft;
  /** Has the Order API send an item with these fields, among sound ones. */
  given: (fields: Values) => ScenarioGiven;
}

const among = (fields: Values): Values[] => [{}, fields, {}];
const WIDE_SEARCH = { to: SEARCH, with: { type: '$absent', 'from-date': '1972-01-01' } };

// The search has no type and a wide range, so that no filter can catch what the schema should.
const TARGETS: Target[] = [
  {
    name: 'search',
    route: 'GET /products',
    send: WIDE_SEARCH,
    given: (fields) => ({ products: among(fields) }),
  },
  {
    name: 'orders',
    route: 'GET /orders',
    send: { to: ORDERS },
    given: (fields) => ({ orders: among(fields) }),
  },
  {
    name: 'order',
    route: 'GET /orders/{id}',
    send: { to: ORDERS, with: { orderId: '$order' } },
    given: (fields) => ({ orders: among(fields) }),
  },
  ...CREATIONS.map((route): Target => ({
    name: slug(route),
    route,
    send: { to: route },
    given: (fields) => ({
      orderApi: [{ fault: 'answer', status: 201, body: { id: '$unknownId', ...fields } }],
    }),
  })),
];

const BAD_DATES = { 'no-such-day': '1973-02-30', 'with-time': '1973-06-05T10:00:00Z', unpadded: '1973-6-5' };

function wholeBodies(schema: Schema): Record<string, string> {
  const common = {
    empty: '',
    html: '<html><body>OK</body></html>',
    null: 'null',
    number: '7',
    'empty-object': '{}',
  };
  if (schema.type === 'array') {
    return {
      ...common,
      truncated: '[{"id":',
      'trailing-text': '[] x',
      wrapped: '{"items":[]}',
      'null-item': '[null]',
    };
  }
  return {
    ...common,
    truncated: '{"id":${order}',
    'trailing-text': '{"id":${order}} x',
    array: '[{"id":${order}}]',
  };
}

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
    const values = {
      ...wrongTypes(rules),
      ...boundaries(rules),
      ...farOutside(rules),
      ...zeroValues(rules),
      ...enumValues(rules),
      ...(rules.format === 'date' && BAD_DATES),
    };
    return Object.entries(values).map(([label, value]) => {
      const filled = substitute<unknown>(value, variables);
      const invalid = filled === undefined ? required.includes(field) : breach(rules, filled) !== undefined;
      const what = `${field} (${label.replaceAll('-', ' ')})`;
      return scenario(
        `${slug(field)}-${label}`,
        what,
        given({ [field]: value }),
        invalid,
        isSoldOut({ [field]: value }),
      );
    });
  });
  const ofBodies = Object.entries(wholeBodies(schema)).map(([label, rawBody]) => {
    const stated: ScenarioGiven = { orderApi: [{ fault: 'answer', status: success, rawBody }] };
    return scenario(`body-${label}`, `a body (${label.replaceAll('-', ' ')})`, stated, true);
  });
  const extra = given({ warehouse: '$token', internal: { cost: 1.5, tags: [null] } });
  return [...ofFields, ...ofBodies, scenario('extra-fields', 'extra fields', extra, false)];
}

export function answerScenarios(specs: Specs): Scenario[] {
  return TARGETS.flatMap((target) => scenariosFor(target, specs));
}
