import { closest, distance } from 'fastest-levenshtein';
import { clip } from '../../support/text';

/** Other words for our keys, which no edit distance would find. */
const SYNONYMS = new Map(
  Object.entries({
    cmd: ['command', 'run', 'start'],
    dir: ['directory', 'folder', 'path', 'glob', 'cwd'],
    setup: ['build', 'install'],
    id: ['name'],
    costUsd: ['cost', 'usd'],
    seconds: ['time', 'duration'],
    env: ['environment'],
  }).flatMap(([key, words]) => words.map((word) => [word, key] as const)),
);

export const quoted = (text: string): string => JSON.stringify(clip(text, 120));

const plain = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, '');

/** `Did you mean "cmd"?`, or the choices when none is near. */
export function suggestion(found: string, choices: readonly string[]): string {
  const word = plain(clip(found, 200));
  const words = choices.map(plain);
  const nearest = closest(word, words);
  const isNear = distance(word, nearest) <= Math.max(2, word.length / 4);
  const meant =
    choices.find((choice) => choice === SYNONYMS.get(word)) ?? (isNear && choices[words.indexOf(nearest)]);
  return meant ? `Did you mean ${quoted(meant)}?` : `Expected one of: ${choices.join(', ')}.`;
}
