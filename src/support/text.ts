/** Controls that move a cursor, marks that reorder text, and what XML cannot hold. Tab and newline stay. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufffe\uffff]/gu;
// eslint-disable-next-line no-control-regex -- a colour code starts with the escape character
const COLOUR_CODE = /\x1b\[[0-9;]*m/g;

function spell(character: string): string {
  const code = character.charCodeAt(0).toString(16);
  return code.length <= 2 ? `\\x${code.padStart(2, '0')}` : `\\u${code.padStart(4, '0')}`;
}

/** Spells out, rather than drops, what is unsafe to show: the stray byte may be the defect. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, spell);
}

/** At most `maxChars` long, and never cut inside a character. */
export function clip(text: string, maxChars = 300): string {
  if (text.length <= maxChars) return text;
  return `${text.slice(0, Math.max(0, maxChars - 1)).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Printable and on one line, so that it cannot pass for a line of ours. */
export function oneLine(text: string, maxChars = Infinity): string {
  const flat = printable(clip(text, maxChars * 4)).split(/[\t\n]/);
  const parts = flat.map((part) => part.trim()).filter(Boolean);
  return clip(parts.join(' '), maxChars);
}

/** The last lines of a log, printable and without its colours. */
export function logTail(log: string, maxLines: number, maxLineChars: number): string[] {
  const text = log.replace(COLOUR_CODE, '').trimEnd();
  if (text === '') return [];
  const lines = text.split(/\r?\n/).slice(-maxLines);
  return lines.map((line) => clip(printable(clip(line, maxLineChars)), maxLineChars));
}

export function duration(ms: number): string {
  return Math.round(ms) < 10_000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
