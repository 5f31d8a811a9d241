import { closeSync, lstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { clip } from '../../support/text';
import type { Kit } from '../experiment/experiment';
import { decodeText } from '../../support/files';
import { type Change, changesToKit } from './tampering';

export const FLAG_FILE = 'flag_for_human_intervention.md';
const MAX_QUESTION_BYTES = 64 * 1024;

/** What a run's folder shows before any of its code has run. */
export interface Inspection {
  changes: Change[];
  question?: string;
}

/** A flag without a word in it asks nothing. A link is not followed, since the question is published. */
function questionIn(dir: string): string | undefined {
  const path = join(dir, FLAG_FILE);
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(MAX_QUESTION_BYTES);
    const text = decodeText(bytes.subarray(0, readSync(descriptor, bytes))).trim();
    return /[\p{L}\p{N}]/u.test(text) ? clip(text, 8000) : undefined;
  } finally {
    closeSync(descriptor);
  }
}

export function inspect(dir: string, kit?: Kit): Inspection {
  return { changes: kit ? changesToKit(kit, dir) : [], question: questionIn(dir) };
}
