import { distance } from 'fastest-levenshtein';
import type { Environment } from './environment';
import { SETTINGS } from './settings';

const words = (name: string): string => [...new Set(name.split('_'))].sort().join('_');

/** Says which variable, set but not ours, was probably meant to be the setting `name` (SAFE-1). */
export function nearMiss(name: string, env: Environment, maxEdits: number): string | undefined {
  const [closest] = Object.keys(env)
    .filter((other) => !(other in SETTINGS) && !(other.replace(/_FILE$/, '') in SETTINGS))
    .map((other) => {
      const upper = other.toUpperCase();
      return { other, edits: words(upper) === words(name) ? 0 : distance(upper, name) };
    })
    .sort((a, b) => a.edits - b.edits);
  return closest && closest.edits <= maxEdits ? `${closest.other} is set; ${name} is meant` : undefined;
}

/** Optional settings that a typo has left at their default. They do not stop the start. */
export function likelyTypos(env: Environment): string[] {
  return Object.keys(SETTINGS)
    .filter((name) => name.length >= 10 && env[name] === undefined)
    .flatMap((name) => nearMiss(name, env, 3) ?? []);
}
