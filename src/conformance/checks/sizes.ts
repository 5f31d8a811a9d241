// Answers long enough to arrive in many pieces, and to outrun any limit that a service has made up.
import type { WrittenCheck } from '../check';
import type { Fields } from '../json';
import type { Probe } from '../probe';
import { SCALE } from '../scale';
import { ORDERS, SEARCH } from '../stage/request';

const MANY = 600;

function manyProducts({ data }: Probe): Fields[] {
  return Array.from({ length: MANY }, () => ({
    name: `星の地図帳と折叠键盘🌶️${data.random.word(2)}`.repeat(3),
  }));
}

export const SIZE_CHECKS: WrittenCheck[] = [
  {
    id: 'search/many-products',
    title: `All of ${MANY} products with names in other scripts come back unchanged`,
    covers: ['SEARCH-2', 'EVENT-1'],
    searches: true,
    async run(probe) {
      probe.given({ products: manyProducts(probe) });
      await probe.send({ to: SEARCH, with: { pageSize: MANY } });
    },
  },
  {
    id: 'search/other-type-after-many',
    title: `A product outside the filters is noticed after ${MANY} that pass them`,
    covers: ['SEARCH-3', 'ERROR-4'],
    searches: true,
    async run(probe) {
      probe.given({ products: [...manyProducts(probe), { type: probe.data.otherType }] });
      await probe.send({ to: SEARCH });
    },
  },
  {
    id: 'orders/many-orders',
    title: `All of ${MANY} orders come back`,
    covers: ['ORDERS-1'],
    async run(probe) {
      probe.given({ orders: Array.from({ length: MANY }, () => ({})) });
      await probe.send({ to: ORDERS });
    },
  },
  {
    id: 'search/largest-page',
    title: `All of ${SCALE.items} products come back, and the last is checked like the first`,
    covers: ['SEARCH-2', 'SEARCH-3'],
    launch: 'second',
    exclusive: 'all',
    searches: true,
    async run(probe) {
      const products = Array.from({ length: SCALE.items }, (_, index) => ({
        name: `${'Atlas '.repeat(25)}${index}`,
      }));
      probe.given({ products });
      await probe.send({ to: SEARCH, with: { pageSize: SCALE.items } });
      probe.given({ products: [...products.slice(1), { type: probe.data.otherType }] });
      await probe.send({ to: SEARCH });
    },
  },
  {
    id: 'orders/longest-list',
    title: `All of ${SCALE.items} orders come back, and the last is found by its id`,
    covers: ['ORDERS-1', 'ORDERS-2'],
    launch: 'second',
    exclusive: 'all',
    async run(probe) {
      const orderId = probe.data.anId();
      probe.given({ orders: [...Array.from({ length: SCALE.items - 1 }, () => ({})), { id: orderId }] });
      await probe.send({ to: ORDERS });
      await probe.send({ to: ORDERS, with: { orderId } });
    },
  },
];
