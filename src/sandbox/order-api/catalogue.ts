import { createHash } from 'node:crypto';
import type { Product, ProductType } from './types';

const NAMES: Record<ProductType, string[]> = {
  book: ['Atlas of Tides', 'Словарь ветров', '星の地図帳', 'Crónicas del año azul'],
  food: ['Smoked paprika 🌶️', 'मसाला चाय', 'Crème de marrons', '유자차'],
  gadget: ['Pocket barometer', '折叠键盘', 'Ηλιακός φορτιστής', 'Desk lamp 💡'],
  other: ['Walnut chess set', 'سجادة صوف', 'ร่มกระดาษ', 'Große Gießkanne'],
};
const FIRST_DAY_MS = Date.UTC(2023, 0, 1);
const DAY_MS = 86_400_000;

/** A whole number below `limit` that depends only on the seed and the label. */
export function draw(seed: number, label: string, limit: number): number {
  return createHash('sha256').update(`${seed}/${label}`).digest().readUInt32BE() % limit;
}

/** Four products of each type, with ids 1 to 16. The seed decides their order, stock and dates. */
export function catalogue(seed: number): Product[] {
  return Object.entries(NAMES)
    .flatMap(([type, names]) => names.map((name) => ({ name, type: type as ProductType })))
    .map((product) => ({ ...product, rank: draw(seed, `rank ${product.name}`, 2 ** 32) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ name, type }, index) => ({
      id: index + 1,
      name,
      type,
      inventory: 1 + draw(seed, `inventory ${name}`, 101),
      createdOn: new Date(FIRST_DAY_MS + draw(seed, `day ${name}`, 730) * DAY_MS).toISOString().slice(0, 10),
    }));
}
