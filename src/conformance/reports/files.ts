import { rm, writeFile } from 'node:fs/promises';

export const FORMAT_VERSION = 1;

/** JSON that loses nothing and is safe to `cat`: the controls that `stringify` leaves raw are escaped too. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f\u2028\u2029\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `${json}\n`;
}

/** Replaces a link of that name, rather than writing through it to somebody else's file. */
export async function replaceFile(path: string, content: string): Promise<void> {
  await rm(path, { force: true });
  await writeFile(path, content, { flag: 'wx' });
}
