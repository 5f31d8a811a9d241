import fc from 'fast-check';
import { inexactNumber, parseExactJson, repeatedNames } from '../../../src/service/platform/input/exact-json';

const SEEDED = { seed: 1, numRuns: 500 };

it('gives an integer only when it is exactly the number written', () => {
  const digits = fc.oneof(fc.stringMatching(/^\d{1,22}$/), fc.stringMatching(/^0{1,22}[01]$/));
  const exponent = fc.option(fc.integer({ min: -30, max: 30 }));
  const property = fc.property(
    fc.bigInt(0n, 10n ** 17n),
    fc.option(digits),
    exponent,
    (whole, fraction, power) => {
      const text = `${whole}${fraction === null ? '' : `.${fraction}`}${power === null ? '' : `e${power}`}`;
      const shift = BigInt((power ?? 0) - (fraction?.length ?? 0));
      const numerator = BigInt(`${whole}${fraction ?? ''}`) * 10n ** (shift > 0 ? shift : 0n);
      const denominator = 10n ** (shift < 0 ? -shift : 0n);
      const exact = numerator % denominator === 0n && numerator / denominator <= Number.MAX_SAFE_INTEGER;

      const [value] = parseExactJson(`[${text}]`) as unknown[];
      if (exact) expect(value).toBe(Number(numerator / denominator));
      else expect(Number.isInteger(value)).toBe(false);
    },
  );
  fc.assert(property, SEEDED);
});

it('leaves strings alone, also those that look like numbers', () => {
  const tricky = fc
    .array(fc.constantFrom('"', '\\', '9007199254740993', '1e400,', ':', 'é'))
    .map((parts) => parts.join(''));
  const property = fc.property(tricky, (text) => {
    const [string, number] = parseExactJson(`[${JSON.stringify(text)},9007199254740993]`) as unknown[];
    expect([string, inexactNumber(number)]).toEqual([text, '9007199254740993']);
  });
  fc.assert(property, SEEDED);
});

it('finds the names given twice at the top level, and no others', () => {
  const member = fc.tuple(fc.constantFrom('a', 'b', '"', '{', 'a":'), fc.jsonValue({ maxDepth: 2 }));
  const property = fc.property(fc.array(member, { maxLength: 5 }), (members) => {
    const text = `{${members.map(([name, value]) => `${JSON.stringify(name)} : ${JSON.stringify(value)}`).join()}}`;
    const names = members.map(([name]) => name);
    expect(repeatedNames(text)).toEqual(new Set(names.filter((name, at) => names.indexOf(name) < at)));
  });
  fc.assert(property, SEEDED);
  expect(repeatedNames('{"a":1,"\\u0061":2}')).toEqual(new Set(['a']));
});
