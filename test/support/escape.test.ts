import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import * as escape from '../../src/support/escape';

const SEEDED = { seed: 12, numRuns: 300 };
const text = fc.string({ unit: fc.constantFrom(...'a1 \n\t\'"`$\\|<>&*[]()=+-@;,~#{}é') });

describe('text stays text', () => {
  it('in a shell command', () => {
    const words = fc.sample(text, SEEDED);
    const printed = execFileSync('/bin/sh', [
      '-c',
      `printf '%s\\0' ${words.map(escape.shellWord).join(' ')}`,
    ]);
    expect(printed.toString().split('\0').slice(0, -1)).toEqual(words);
  });

  it.each<[string, (raw: string) => boolean]>([
    ['in a pattern', (raw) => new RegExp(`^${escape.escapeRegExp(raw)}$`).test(raw)],
    ['in markup', (raw) => !/[<>"']|&(?!amp;|lt;|gt;|quot;|#39;)/.test(escape.escapeMarkup(raw))],
    ['in Markdown', (raw) => !/[\n<>`*[\]|@]/.test(escape.markdownText(raw).replace(/\\./g, ''))],
    ['in a fence', (raw) => !raw.includes(escape.markdownBlock(raw, '').split('\n')[0])],
    ['in a spreadsheet', (raw) => !/(^|;)[\s"]*[=+\-@]|\n/.test(escape.csvCell(raw))],
  ])('%s', (_, holds) => fc.assert(fc.property(text, holds), SEEDED));
});
