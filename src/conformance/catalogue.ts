import { resolve } from 'node:path';
import { readText } from '../support/files';
import { oneLine } from '../support/text';
import type { Check } from './check';
import { WRITTEN_CHECKS } from './checks/index';
import { answerScenarios } from './derived/answers';
import { inputScenarios } from './derived/inputs';
import { fieldsOf } from './json';
import { type LoadedScenario, readScenarios } from './scenarios/load';
import type { Scenario } from './scenarios/scenario';
import { toCheck } from './scenarios/to-check';
import { scenarioProblems } from './scenarios/validate';
import type { Specs } from './spec/specs';
import { validateInlineExamples } from './spec/validate-examples';

export interface Catalogue {
  /** Of both levels. */
  checks: Check[];
  /** Each names its file and line. With any, the catalogue must not be run. */
  problems: string[];
  counts: { inlineExamples: number; scenarios: number };
}

function readPack(dir: string, problems: string[]): LoadedScenario[] {
  const before = problems.length;
  const found = readScenarios(dir, problems);
  if (found.length === 0 && problems.length === before)
    problems.push(`${dir}: there is no scenario in any .yaml file`);
  return found;
}

function idOf({ value }: LoadedScenario): string {
  const { id } = fieldsOf(value);
  return typeof id === 'string' ? id : '';
}

function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}

/** What the specs themselves hold. A part that a rerun can do without is worked out when it is first needed. */
class BuiltIn {
  readonly derived: Check[];
  readonly inline = once(() => validateInlineExamples(this.specs));
  readonly scenarios = once(() => {
    const { scenarios, examples } = this.specs.files;
    const problems: string[] = [];
    return { written: [scenarios, examples].flatMap((dir) => readScenarios(dir, problems)), problems };
  });
  private readonly schema = once(() => fieldsOf(JSON.parse(readText(this.specs.files.scenarioSchema))));
  private readonly verdicts = new WeakMap<LoadedScenario, string[]>();

  constructor(private readonly specs: Specs) {
    const ofInputs = [...specs.bff.core.values()].flatMap(inputScenarios);
    this.derived = [...ofInputs, ...answerScenarios(specs)].map(toCheck);
  }

  problemsOf(one: LoadedScenario): string[] {
    const problems = this.verdicts.get(one) ?? scenarioProblems(one.value, this.schema(), this.specs);
    this.verdicts.set(one, problems);
    return [...problems];
  }
}

// Working it out takes a second, which would stall any other run in this process.
const builtIns = new WeakMap<Specs, BuiltIn>();

/**
 * Gathers every check, and holds each example and scenario to the specs. If `only` is a list of exact ids,
 * the built-in scenarios that it does not name are passed over, so that one check reruns quickly.
 */
export function loadCatalogue(
  specs: Specs,
  packs: readonly string[] = [],
  only: readonly string[] = [],
): Catalogue {
  const builtIn = builtIns.get(specs) ?? new BuiltIn(specs);
  builtIns.set(specs, builtIn);
  const problems: string[] = [];
  const checks = [...WRITTEN_CHECKS, ...builtIn.derived];
  const sources = new Map(checks.map(({ id }) => [id, 'a built-in check']));
  const packed = [...new Set(packs.map((dir) => resolve(dir)))].flatMap((dir) => readPack(dir, problems));

  const isNamedIn = (written: LoadedScenario[]): boolean =>
    only.length > 0 && only.every((id) => sources.has(id) || written.some((one) => idOf(one) === id));
  const own = isNamedIn(packed) ? { written: [], problems: [] } : builtIn.scenarios();
  const isExact = isNamedIn([...own.written, ...packed]);
  const written = [...own.written.filter((one) => !isExact || only.includes(idOf(one))), ...packed];
  const inline = isExact ? { count: 0, problems: [] } : builtIn.inline();
  problems.push(...own.problems, ...inline.problems);

  for (const one of written) {
    const found = builtIn.problemsOf(one);
    const id = idOf(one);
    if (sources.has(id)) found.push(`its id is taken by ${sources.get(id) ?? ''}`);
    if (id) sources.set(id, one.source);
    problems.push(...found.map((problem) => `${one.source}: ${id && `${id}: `}${problem}`));
    if (found.length === 0) checks.push(toCheck(one.value as Scenario));
  }
  return { checks, problems, counts: { inlineExamples: inline.count, scenarios: written.length } };
}

const PROBLEMS_SHOWN = 20;

export function describeProblems(problems: readonly string[]): string {
  const more = problems.length > PROBLEMS_SHOWN ? [`… and ${problems.length - PROBLEMS_SHOWN} more`] : [];
  const lines = [...problems.slice(0, PROBLEMS_SHOWN), ...more].map((line) => `  ${oneLine(line)}`);
  return ['Examples or scenarios do not match the specs:', ...lines].join('\n');
}
