import { runConformance } from '../../src/conformance/run-conformance';
import { candidate, causesOf } from './support';

const SUCCESSES = ['search/valid', 'orders/valid', 'create-product/valid', 'create-order/valid'].map(
  (id) => `input/${id}`,
);
const DEFERRED = ['orders/late-answer-creates-once', 'monitor/create-product/shows-its-request'];

jest.setTimeout(120_000);

describe('a service that only looks right', () => {
  it.concurrent('fails if it never calls its dependencies', async () => {
    const result = await runConformance({ cmd: candidate('canned'), only: SUCCESSES });

    expect(result.checks.map(({ status }) => status)).toEqual(SUCCESSES.map(() => 'failed'));
    expect(causesOf(result)).toEqual(['order-api-not-called']);
  });

  it.concurrent('fails if it calls them but replays canned answers', async () => {
    const result = await runConformance({ cmd: candidate('canned', 'relay'), only: SUCCESSES });

    expect(result.checks.map(({ status }) => status)).toEqual(SUCCESSES.map(() => 'failed'));
    expect(causesOf(result)).toEqual(
      expect.arrayContaining(['created-id-wrong', 'orders-result-wrong', 'search-result-wrong']),
    );
  });
});

describe('one defect is one cause', () => {
  it.concurrent.each([503, 400, 429])(
    'a creation timeout answered %d, with no monitor as its consequence',
    async (status) => {
      const result = await runConformance({
        cmd: candidate('plain-bff', `timeout-status=${status}`),
        only: DEFERRED,
      });

      const finding = {
        rule: 'ERROR-4',
        cause: 'creation-timeout-not-202',
        consequence: 'no monitor to poll',
      };
      expect(result.checks.map(({ findings }) => findings)).toMatchObject([[finding], [finding]]);
    },
  );

  it.concurrent.each([
    ['type-header', 'record-has-headers', ['input/search/valid', 'examples/acknowledged-late']],
    ['answers-first', 'answer-before-ack', ['examples/acknowledged-late', 'events/record-rejected']],
    [
      'timeout=600',
      'order-api-timeout-ignored',
      ['read/orders/times-out', 'read/search/times-out', 'read/order/times-out'],
    ],
    [
      'checks-page-only',
      'items-past-page-unchecked',
      ['search/day-after-past-the-page', 'search/broken-product-past-the-page'],
    ],
    ['wrong-key', 'api-key-not-sent', ['input/create-order/valid', 'orders/late-answer-creates-once']],
    ['needs-polls', 'retry-too-late', DEFERRED],
    ['goes-on', 'attempt-after-end', DEFERRED],
  ])('%s is %s', async (defect, cause, only) => {
    const result = await runConformance({ cmd: candidate('plain-bff', defect), only });

    expect(result.verdict).toBe('failed');
    expect(causesOf(result)).toEqual([cause]);
  });

  it.concurrent('the same service passes those checks without its defects', async () => {
    const result = await runConformance({
      cmd: candidate('plain-bff'),
      only: [...SUCCESSES, ...DEFERRED, 'examples/acknowledged-late'],
    });

    expect(causesOf(result)).toEqual([]);
    expect(result.verdict).toBe('passed');
  });
});

it.concurrent.each([
  ['dies-after=40', 'exited with code 3'],
  ['hangs-after=40', 'GET /health gets no answer'],
])('a service that %s gives one failure, and the rest is not run', async (defect, reason) => {
  const result = await runConformance({
    cmd: `exec ${candidate('plain-bff', defect)}`,
    only: ['input/create-product/'],
  });

  const failed = result.checks.filter(({ status }) => status === 'failed');
  expect(failed.map(({ findings }) => findings)).toMatchObject([
    [{ cause: 'candidate-lost', found: expect.stringContaining(reason) }],
  ]);
  expect(result.checks.filter(({ status }) => status === 'not-run').length).toBeGreaterThan(10);
  expect(result.verdict).toBe('failed');
});
