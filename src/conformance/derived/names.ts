import { MONITOR, ORDERS, SEARCH } from '../stage/request';

const SHORT_NAMES: Record<string, string> = {
  [SEARCH]: 'search',
  [ORDERS]: 'orders',
  [MONITOR]: 'monitor',
  'POST /products': 'create-product',
  'POST /orders': 'create-order',
};

/** An operation or an input, as it is spelt in a check's id. */
export function slug(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase();
  return SHORT_NAMES[name] ?? words.replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '');
}
