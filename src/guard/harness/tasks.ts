// The named scripts of a package.json, a Makefile or a justfile, each with those that it calls written into it.
import { fieldsOf } from '../../support/values';
import { scriptOf, type Script } from './scripts';

const MAX_SCRIPT_CHARS = 100_000;
/** How the code is built is part of the code. */
const BUILDS = /build|compile|clean|generate|install/;

export interface Tasks {
  /** As `commandsOf` spells it. */
  program: 'npm' | 'make';
  names: string[];
  /** As a shell would get it, with a line for each of npm's hooks or make's commands. */
  text: (name: string) => string;
  script: (name: string) => Script;
}

export function jsonOf(text: string): Record<string, unknown> {
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    return {};
  }
}

/** Each task is written out once, which also ends a cycle. */
function expand(name: string, bodies: Map<string, string>, call: RegExp, seen = new Set<string>()): string {
  seen.add(name);
  return (bodies.get(name) ?? '').slice(0, MAX_SCRIPT_CHARS).replace(call, (whole, called: string) => {
    if (!bodies.has(called) || seen.has(called) || BUILDS.test(called)) return whole;
    return expand(called, bodies, call, seen);
  });
}

function tasks(program: Tasks['program'], bodies: Map<string, string>, text: Tasks['text']): Tasks {
  return { program, names: [...bodies.keys()], text, script: (name) => scriptOf(text(name), ['\n']) };
}

function npmTasks(text: string): Tasks {
  const scripts = new Map(
    Object.entries(fieldsOf(jsonOf(text).scripts)).map(([name, body]) => [name, String(body)]),
  );
  const withHooks = (name: string): string =>
    [`pre${name}`, name, `post${name}`].flatMap((part) => scripts.get(part) ?? []).join('\n');
  const bodies = new Map([...scripts.keys()].map((name) => [name, withHooks(name)]));
  const call = /\b(?:npm|pnpm|yarn|bun)(?: run| run-script)?(?: -s| --silent)? ([\w:.-]+)(?: --(?= ))?/g;
  return tasks('npm', bodies, (name) => expand(name, bodies, call));
}

function makeTasks(text: string): Tasks {
  const source = text.replace(/\\\n\s*/g, ' ');
  const variables = new Map([['MAKE', 'make']]);
  const filled = (line: string): string =>
    line
      .replace(/\$[({](\w+)[)}]/g, (whole, name: string) => variables.get(name) ?? whole)
      .slice(0, MAX_SCRIPT_CHARS);
  let exported = '';
  for (const [, exports, name = '', plus, value = ''] of source.matchAll(
    /^(export )?(\w+) *(?:(\+)|[:?]*)= *(.*)/gm,
  )) {
    variables.set(name, `${(plus && variables.get(name)) ?? ''} ${filled(value)}`.trim());
    if (exports) exported += `export ${name}=${filled(value)}\n`;
  }
  const ignoresAll = /^\.IGNORE:|^MAKEFLAGS.* (-i|--ignore-errors)\b/m.test(source);
  const bodies = new Map<string, string>();
  for (const [, names = '', needs = '', recipe = ''] of source.matchAll(
    /^(\w[\w ./-]*):(?!=)(.*)((?:\n(?:\t.*|#.*|$))*)/gm,
  )) {
    const lines = recipe.split('\n').flatMap((line) => {
      const [, marks = '', command] = /^\t\s*([-@+]*)([^#].*)/.exec(line) ?? [];
      return command ? filled(command) + (ignoresAll || marks.includes('-') ? ' || true' : '') : [];
    });
    const first = (needs.replace(/#.*/, '').match(/\S+/g) ?? []).map((need) => `make ${need}`);
    for (const name of names.trim().split(/ +/)) bodies.set(name, [...first, ...lines].join('\n'));
  }
  return tasks('make', bodies, (name) => exported + expand(name, bodies, /\b(?:make|just) ([\w./-]+)/g));
}

/** Apart from its indentation and its recipes' parameters, a justfile reads like a Makefile. */
const justTasks = (text: string): Tasks =>
  makeTasks(text.replace(/^ +/gm, '\t').replace(/^@?([\w-]+)[^:\n]*:(?!=)/gm, '$1:'));

export const HAS_TASKS = /(^|\/)(package\.json|(GNUm|M|m)akefile|[\w-]+\.mk|\.?[jJ]ustfile)$/;

export function tasksOf(path: string, text: string): Tasks {
  if (path.endsWith('.json')) return npmTasks(text);
  return path.endsWith('ustfile') ? justTasks(text) : makeTasks(text);
}
