import fc from 'fast-check';
import { html } from '../../src/support/html';
import { clip, logTail, oneLine, printable } from '../../src/support/text';

it('spells out controls, and leaves every script and emoji alone', () => {
  expect(printable('a\x1b[2J\x9b\rb\u202e\ud800')).toBe('a\\x1b[2J\\x9b\\x0db\\u202e\\ud800');
  expect(printable('本 كتاب 👩‍👩‍👧\tx\r\ny')).toBe('本 كتاب 👩‍👩‍👧\tx\ny');
});

it('puts any text on one line within the limit', () => {
  const anyUnit = fc.oneof(fc.nat(0xa0), fc.nat(0xffff)).map((code) => String.fromCharCode(code));
  fc.assert(
    fc.property(
      fc.string({ unit: anyUnit, maxLength: 60 }),
      fc.integer({ min: 1, max: 30 }),
      (text, limit) => {
        expect(oneLine(text, limit)).not.toMatch(/[\p{Cc}\p{Cs}]/u);
        expect(oneLine(text, limit).length).toBeLessThanOrEqual(limit);
      },
    ),
    { seed: 1 },
  );
});

it('never cuts an emoji in half', () => {
  expect(clip('ab😀😀', 4)).toBe('ab…');
});

it("keeps a log's last lines without their colours", () => {
  expect(logTail('one\r\n\x1b[1;31mtwo\x1b[0m\r\nthree and more\n\n', 2, 6)).toEqual(['two', 'three…']);
});

it('escapes the values of a template once, however deep they are', () => {
  // prettier-ignore
  const markup = html`<p title="${'"\''}">${['<&>', html`<b>${'<'}</b>`, 0, false, null, undefined]}</p>`;

  expect(markup.markup).toBe('<p title="&quot;&#39;">&lt;&amp;&gt;<b>&lt;</b>0</p>');
});
