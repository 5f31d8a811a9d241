/** Text as people save it: UTF-8 or UTF-16, with or without a byte order mark, with any line ending. */
export function decodeText(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    // One character for each byte, so that two different files never read as the same.
    text = bytes.toString('latin1');
  }
  return text.replace(/\r\n?/g, '\n');
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The width of a line's indentation. */
export const indentOf = (line: string): number => line.length - line.trimStart().length;

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
