import type { Line } from './file-diff';

/** An import statement in JavaScript, TypeScript, Python, Go or Java. `names` lists what it binds. */
const STATEMENTS = [
  /^import[ \t]+(?:type[ \t]+)?(?<names>[\w$*, \t]*(?:\{[^{}]*\})?)\s*from[ \t]*['"](?<from>[^'"\n]+)['"];?$/gm,
  /^(?:const|let|var)[ \t]+(?<names>\{[^{}]*\}|[\w$]+)[ \t]*=[ \t]*(?:require|await import)\(['"](?<from>[^'"\n]+)['"]\);?$/gm,
  /^from[ \t]+(?<from>[\w.]+)[ \t]+import[ \t]+(?<names>\([^()]*\)|[\w, \t]+)$/gm,
  /^import[ \t]+(?<names>\([^()]*\)|"[^"\n]+"|\w[\w.*, \t]*);?$/gm,
];

interface Statement {
  /** Indexes into the diff's lines. */
  indexes: number[];
  bindings: string[];
}

function statementsIn(lines: Line[], without: Line['mark']): Statement[] {
  const indexes = lines.flatMap(({ mark }, index) => (mark === without ? [] : index));
  const source = indexes.map((index) => lines[index]?.text).join('\n');
  const lineCount = (text: string): number => text.split('\n').length;
  return STATEMENTS.flatMap((pattern) => [...source.matchAll(pattern)]).map((match) => {
    const { names = '', from = '' } = match.groups ?? {};
    const first = lineCount(source.slice(0, match.index)) - 1;
    const bindings = names.split(/[,{}()\n]/).filter((name) => name.trim() !== '');
    return {
      indexes: indexes.slice(first, first + lineCount(match[0])),
      bindings: bindings.map((name) => `${name.trim()} from ${from}`),
    };
  });
}

/** The lines of old imports whose every name is still bound as it was. A new test often needs one name more. */
export function widenedImports(lines: Line[]): Set<number> {
  const bound = new Set(statementsIn(lines, '-').flatMap(({ bindings }) => bindings));
  const kept = statementsIn(lines, '+').filter(({ bindings }) => bindings.every((name) => bound.has(name)));
  return new Set(kept.flatMap(({ indexes }) => indexes));
}
