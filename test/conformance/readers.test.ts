import fc from 'fast-check';
import { finding, rootCauses } from '../../src/conformance/findings';
import { monitorIdIn } from '../../src/conformance/oracle/judge-link';
import { substitute } from '../../src/conformance/scenarios/variables';
import { readRequest } from '../../src/conformance/spec/read-request';
import { loadSpecs } from '../../src/conformance/spec/specs';
import { buildRequest } from '../../src/conformance/stage/request';

const BASE = 'http://127.0.0.1:8080';
const SEEDED = { seed: 1, numRuns: 300 };

describe('a Link header', () => {
  it.each([
    '</monitor/12>;rel=related;title=monitor',
    '</monitor/12> ; Title="monitor" ; REL = "related"',
    '</docs>; rel=help, <http://127.0.0.1:8080/monitor/12>; rel="alternate related"; title=monitor',
  ])('names its monitor in %s', (header) => expect(monitorIdIn(header, BASE)).toBe('12'));

  it.each([
    '/monitor/12;rel=related;title=monitor',
    '</monitor/12>;rel=related',
    '</monitor/12>;rel=self;title=monitor',
    '</monitors/12>;rel=related;title=monitor',
    '</monitor/a1>;rel=related;title=monitor',
    '<http://127.0.0.1:9/monitor/12>;rel=related;title=monitor',
  ])('names none in %s', (header) => expect(monitorIdIn(header, BASE)).toBeUndefined());

  it('keeps every digit of any id', () => {
    const read = (id: bigint) => monitorIdIn(`</monitor/${id}>;rel=related;title=monitor`, BASE);
    fc.assert(
      fc.property(fc.bigInt(), (id) => read(id) === String(id)),
      SEEDED,
    );
  });
});

describe('reading a request', () => {
  const operation = loadSpecs().bff.core.get('POST /products')!;

  it('takes as an inventory the integers from 1 to 101, and nothing else', () => {
    const property = fc.property(fc.oneof(fc.jsonValue(), fc.integer({ min: -2, max: 104 })), (inventory) => {
      const { problem } = readRequest(
        operation,
        buildRequest({ to: operation.name, with: { inventory } }, operation, {}),
      );
      const isValid =
        typeof inventory === 'number' && Number.isInteger(inventory) && inventory >= 1 && inventory <= 101;
      expect(problem === undefined).toBe(isValid);
    });
    fc.assert(property, SEEDED);
  });
});

describe('variables', () => {
  it('keep their type alone, become text inside a text, and can be escaped', () => {
    expect(substitute(['$n', 'a${n}b', '$row.id', '$$n', '$${n}', '$5'], { n: 7, row: { id: [1] } })).toEqual(
      [7, 'a7b', [1], '$n', '${n}', '$5'],
    );
  });

  it('put in any value as it is, without reading it again', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom('$', '{', '}', 'v', '&') }),
        (v) => substitute('<${v}>', { v }) === `<${v}>`,
      ),
      SEEDED,
    );
  });
});

describe('folding causes', () => {
  const seen = (status: number) => ({ expected: '', found: '', status });
  const timeout = finding('creation-timeout-not-202', seen(400))[0]!;

  it('puts a dropped connection under the timeout only when both got the same wrong status', () => {
    const [same, other] = [400, 500].flatMap((status) =>
      finding('dropped-connection-mapped-wrongly', seen(status)),
    );
    const toRoot = rootCauses([timeout, same!, other!]);

    expect([same!, other!].map((one) => toRoot(one).cause)).toEqual([
      'creation-timeout-not-202',
      'dropped-connection-mapped-wrongly',
    ]);
  });
});
