// Turns what a check says about the Order API into rules that apply to that check's calls alone.
import type { Call, Fault, Route, Rule, ScriptedAnswer } from '../../sandbox/order-api/simulator';
import type { Data } from '../data';
import type { Fields } from '../json';
import { STATED_ROUTES } from '../spec/additions';
import type { Specs } from '../spec/specs';

export type OrderApiFault = Fault & {
  on?: Route | Route[];
  times?: number;
  /** A creation's hanging call is dropped once its 202 has been seen, unless this is set. */
  staysOpen?: boolean;
};

export interface Given {
  /** What a search finds: seeded products that pass its filters, but for the fields stated. */
  products?: Fields[];
  /** The same for orders. `$order` is the id of the second, or of the only one. */
  orders?: Fields[];
  orderApi?: OrderApiFault[];
}

export interface SeededState {
  products: Fields[];
  /** By the id that each is asked for with, which a broken order may itself lack. */
  orders: Map<number, Fields>;
}

export function seededStateOf(given: Given, data: Data): SeededState {
  const some = (): Fields[] => Array.from({ length: data.random.integer(2, 5) }, () => ({}));
  const orders = (given.orders ?? some()).map((fields, index, all): [number, Fields] => {
    const drawn = index === Math.min(1, all.length - 1) ? data.order : data.anId();
    const id = Number.isInteger(fields.id) ? Number(fields.id) : drawn;
    return [id, data.anOrder({ id, ...fields })];
  });
  return {
    products: (given.products ?? some()).map((fields) => data.aProduct(fields)),
    orders: new Map(orders),
  };
}

function successBody(route: Route, { products, orders }: SeededState, data: Data, specs: Specs): unknown {
  if (route === 'GET /products') return products;
  if (route === 'GET /orders') return [...orders.values()];
  if (route === 'GET /orders/{id}') return orders.get(data.order);
  return STATED_ROUTES.includes(route) ? { id: data.anId() } : specs.orderApi.get(route)?.example;
}

/** A read is answered from the check's own data. The simulator's state would show it that of other checks. */
function ownAnswer({ route, params }: Call, { products, orders }: SeededState): ScriptedAnswer | undefined {
  if (route === 'GET /products') return { status: 200, body: products };
  if (route === 'GET /orders') return { status: 200, body: [...orders.values()] };
  const body = orders.get(Number(params.id));
  return route === 'GET /orders/{id}' ? { status: body ? 200 : 404, body } : undefined;
}

/** The faults first, then the ordinary answers. Creations meet the simulator's real state. */
export function rulesFor(given: Given, seeded: SeededState, data: Data, specs: Specs): Rule[] {
  // A creation that breaks the contract is a finding, and still succeeds, lest that defect hide all later ones.
  const created = { status: 201, body: { id: data.anId() } };
  const standIn = (call: Call): ScriptedAnswer | undefined =>
    call.method === 'POST' && call.violations.length > 0 ? created : ownAnswer(call, seeded);
  const faults: OrderApiFault[] = [...(given.orderApi ?? []), { fault: 'none' }];
  return faults.flatMap((fault) =>
    [fault.on ?? ([...specs.orderApi.keys()] as Route[])].flat().map((on) => {
      // An answer below 400 carries a valid body unless it states one, so that only its status can be at fault.
      const hasBody = 'status' in fault && fault.status < 400 && ![204, 205, 304].includes(fault.status);
      return { ...(hasBody && { body: successBody(on, seeded, data, specs) }), ...fault, on, standIn };
    }),
  );
}

export function keepsWaiting({ orderApi = [] }: Given): boolean {
  return orderApi.some((one) => /hang|trickle/.test(one.fault) || 'delayMs' in one);
}
