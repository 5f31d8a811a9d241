import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { clip } from '../../support/text';
import type { Kit } from '../experiment/experiment';
import { MAX_KIT_FILE_MIB } from '../experiment/read-kit';
import { isInside, decodeText, kindOf, readBytes } from '../../support/files';

const MAX_DIFF_CHARS = 20_000;
const MAX_DIFF_LINES = 1000;

export interface Change {
  file: string;
  change: 'edited' | 'deleted' | 'replaced';
  diff: string;
}

function diffOf(file: string, original: string, text: string): string {
  const options = { context: 2, maxEditLength: MAX_DIFF_LINES, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(
    `kit/${file}`,
    `run/${file}`,
    original,
    text,
    undefined,
    undefined,
    options,
  );
  if (patch === undefined) return `More than ${MAX_DIFF_LINES} lines differ.`;
  const lines = patch.split('\n').map((line) => clip(line, 500));
  return clip(lines.join('\n'), MAX_DIFF_CHARS);
}

function changeTo(file: string, original: string, dir: string): Change | undefined {
  const path = join(dir, file);
  if (kindOf(path) === 'missing') return { file, change: 'deleted', diff: 'The file is gone.' };
  let text: string;
  try {
    text = decodeText(readBytes(path, MAX_KIT_FILE_MIB));
  } catch {
    return {
      file,
      change: 'replaced',
      diff: `It is no longer a readable file of up to ${MAX_KIT_FILE_MIB} MiB.`,
    };
  }
  if (text === original) return undefined;
  // The diff is published, so a link must not bring one of the evaluator's own files into it.
  if (!isInside(realpathSync(path), dir)) {
    return { file, change: 'replaced', diff: "It is now a link to a file outside the run's folder." };
  }
  return { file, change: 'edited', diff: diffOf(file, original, text) };
}

/** The kit's protected files that differ in the run's folder, line endings and a BOM aside. */
export function changesToKit(kit: Kit, dir: string): Change[] {
  return [...kit.files].flatMap(([file, original]) => changeTo(file, original, dir) ?? []);
}
