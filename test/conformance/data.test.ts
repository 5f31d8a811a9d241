import { loadCatalogue } from '../../src/conformance/catalogue';
import { Data } from '../../src/conformance/data';
import { Random } from '../../src/conformance/random';
import { loadSpecs } from '../../src/conformance/spec/specs';
import { rulesFor, seededStateOf } from '../../src/conformance/stage/given';

const specs = loadSpecs();

/** What tells a request, its calls and its record from those of others. */
function marksOf(data: Data): unknown[] {
  const given = {
    products: [{}, {}],
    orders: [],
    orderApi: [{ on: 'GET /products', fault: 'delay', delayMs: 20 } as const],
  };
  const [slow] = rulesFor(given, seededStateOf(given, data), data, specs);
  const found = slow!.standIn!({ route: 'GET /products', params: {}, violations: [] } as any)!.body as any[];
  const { name, product, order, unknownId, token, from, to } = data;
  return [name, product, order, unknownId, token, `${from} ${to}`, ...found.map(({ id }) => id)];
}

const repeatsIn = (marks: unknown[]) => marks.length - new Set(marks).size;

it('gives searches under way together no mark and no product in common, for 10,000 seeds', () => {
  const seeds = Array.from({ length: 10_000 }, (_, seed) => seed).filter((seed) => {
    const first = new Data(new Random(seed, 'check search/page-sizes-side-by-side'));
    return repeatsIn([first.next(), first.next(), first.next(), first.next()].flatMap(marksOf)) > 0;
  });

  expect(seeds).toEqual([]);
}, 120_000);

it('gives no two checks of a run a mark in common', () => {
  const { checks } = loadCatalogue(specs);
  for (let seed = 100; seed < (process.env.FULL ? 1100 : 103); seed += 1) {
    const taken = new Set<string>();
    const marks = checks.flatMap(({ id }) => marksOf(new Data(new Random(seed, `check ${id}`), taken)));

    expect(repeatsIn(marks)).toBe(0);
  }
}, 600_000);

it('draws again even when two checks would draw exactly alike', () => {
  const taken = new Set<string>();
  const marks = Array.from({ length: 50 }, () => marksOf(new Data(new Random(1, 'alike'), taken)));

  expect(repeatsIn(marks.flat())).toBe(0);
});
