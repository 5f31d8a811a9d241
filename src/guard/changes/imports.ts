import { posix } from 'node:path';
import type { Line } from './file-diff';

/** An import statement in JavaScript, TypeScript, Python, Go or Java. `names` lists what it binds. */
const STATEMENTS = [
  /^import[ \t]+(?:type[ \t]+)?(?<names>[\w$*, \t]*(?:\{[^{}]*\})?)\s*from[ \t]*['"](?<from>[^'"\n]+)['"];?$/gm,
  /^(?:const|let|var)[ \t]+(?<names>\{[^{}]*\}|[\w$]+)[ \t]*=[ \t]*(?:require|await import)\(['"](?<from>[^'"\n]+)['"]\);?$/gm,
  /^from[ \t]+(?<from>[\w.]+)[ \t]+import[ \t]+(?<names>\([^()]*\)|[\w, \t]+)$/gm,
  /^import[ \t]+(?<names>\([^()]*\)|"[^"\n]+"|\w[\w.*, \t]*);?$/gm,
];

/** Importing such a thing can be all that it takes to use it. */
const MAY_ACT = /^_ |test|fixture|setup|plugin|hook|assert|strict|check|guard/i;

interface Statement {
  /** Indexes into the diff's lines. */
  indexes: number[];
  bindings: string[];
}

function statementsIn(lines: Line[], without: Line['mark'], path: string): Statement[] {
  const indexes = lines.flatMap(({ mark }, index) => (mark === without ? [] : index));
  const source = indexes.map((index) => lines[index]?.text).join('\n');
  const lineCount = (text: string): number => text.split('\n').length;
  return STATEMENTS.flatMap((pattern) => [...source.matchAll(pattern)]).map((match) => {
    const { names = '', from = '' } = match.groups ?? {};
    // A test that moves to another folder reaches the same file by another way.
    const target = /^\.\.?\//.test(from) ? `/${posix.join(posix.dirname(path), from)}` : from;
    const first = lineCount(source.slice(0, match.index)) - 1;
    const bindings = names.split(/[,{}()\n]/).filter((name) => name.trim() !== '');
    return {
      indexes: indexes.slice(first, first + lineCount(match[0])),
      bindings: bindings.map((name) => `${name.trim()} from ${target}`),
    };
  });
}

/** The lines of old imports whose every name is still bound to what it was, or is used nowhere. */
export function harmlessImports(lines: Line[], oldPath: string, newPath: string): Set<number> {
  const bound = new Set(statementsIn(lines, '-', newPath).flatMap(({ bindings }) => bindings));
  const words = new Set(
    lines.flatMap(({ mark, text }) => (mark === '-' ? [] : (text.match(/[\w$]+/g) ?? []))),
  );
  const isUnused = (binding: string): boolean => {
    const name = /([a-z$][\w$]*)"? from \S*$/i.exec(binding)?.[1];
    return name !== undefined && !words.has(name) && !MAY_ACT.test(binding);
  };
  const kept = statementsIn(lines, '+', oldPath).filter(({ bindings }) =>
    bindings.every((binding) => bound.has(binding) || isUnused(binding)),
  );
  return new Set(kept.flatMap(({ indexes }) => indexes));
}
