// A run may leave a file whose name is not UTF-8. As a string that name is garbled, so its folder is walked in bytes.
import { readdirSync } from 'node:fs';

export const joinBytes = (folder: Buffer | string, name: Buffer): Buffer =>
  Buffer.concat([Buffer.from(folder), Buffer.from('/'), name]);

/** In the order of their text. */
export const namesIn = (folder: Buffer): Buffer[] =>
  readdirSync(folder, 'buffer').sort((a, b) => {
    const [first, second] = [a.toString(), b.toString()];
    return first === second ? a.compare(b) : first < second ? -1 : 1;
  });
