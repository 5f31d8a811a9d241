import { progress } from '../../../src/conformance/reports/progress';

function watch(isTTY: boolean, TERM = 'xterm') {
  jest.replaceProperty(process, 'env', { TERM });
  const written: string[] = [];
  return { written, bar: progress({ isTTY, write: (text) => written.push(text) }) };
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers().restoreAllMocks());

it('redraws one line on a terminal, and clears it for good', () => {
  const { bar, written } = watch(true);

  bar.update(150, 300);
  bar.end();
  bar.update(151, 300);
  bar.end();

  expect(written).toEqual([`\r\x1b[K${'█'.repeat(12)}${'░'.repeat(12)} 150/300 checks`, '\r\x1b[K']);
});

it.each([
  ['a pipe', false, 'xterm'],
  ['a dumb terminal', true, 'dumb'],
])('writes a plain line every ten seconds to %s', (_, isTTY, term) => {
  const { bar, written } = watch(isTTY, term);

  for (let done = 1; done <= 250; done++) {
    jest.advanceTimersByTime(100);
    bar.update(done, 250);
  }
  bar.end();

  expect(written).toEqual(['100/250 checks\n', '200/250 checks\n']);
});
