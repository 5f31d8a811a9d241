import type { Check } from './check';
import { WRITTEN_CHECKS } from './checks';
import { answerScenarios } from './derived/answers';
import { inputScenarios } from './derived/inputs';
import { fieldsOf } from './json';
import { readScenarios, type Written } from './scenarios/load';
import type { Scenario } from './scenarios/scenario';
import { toCheck } from './scenarios/to-check';
import { scenarioProblems } from './scenarios/validate';
import { readText } from './spec/spec-files';
import type { Specs } from './spec/specs';
import { validateInlineExamples } from './spec/validate-examples';

export interface Catalogue {
  /** Of both levels. */
  checks: Check[];
  /** Each names its file and line. With any, the catalogue must not be run. */
  problems: string[];
  counts: { inlineExamples: number; scenarios: number; derived: number };
}

function readPack(dir: string, problems: string[]): Written[] {
  const before = problems.length;
  const found = readScenarios(dir, problems);
  if (found.length === 0 && problems.length === before)
    problems.push(`${dir}: there is no scenario in any .yaml file`);
  return found;
}

/** Gathers every check, and holds each example and scenario to the specs. */
export function loadCatalogue(specs: Specs, packs: readonly string[] = []): Catalogue {
  const { files } = specs;
  const { count, problems } = validateInlineExamples(specs);
  const schema = fieldsOf(JSON.parse(readText(files.scenarioSchema)));
  const written = [
    ...[files.scenarios, files.examples].flatMap((dir) => readScenarios(dir, problems)),
    ...[...new Set(packs)].flatMap((dir) => readPack(dir, problems)),
  ];
  const derived = [...[...specs.bff.core.values()].flatMap(inputScenarios), ...answerScenarios(specs)];

  const checks = [...WRITTEN_CHECKS, ...derived.map(toCheck)];
  const sources = new Map(checks.map(({ id }) => [id, 'a built-in check']));
  for (const { value, source } of written) {
    const found = scenarioProblems(value, schema, specs);
    const { id } = fieldsOf(value);
    const name = typeof id === 'string' ? id : '';
    if (sources.has(name)) found.push(`its id is taken by ${sources.get(name) ?? ''}`);
    if (name) sources.set(name, source);
    problems.push(...found.map((problem) => `${source}: ${name && `${name}: `}${problem}`));
    if (found.length === 0) checks.push(toCheck(value as Scenario));
  }
  return {
    checks,
    problems,
    counts: { inlineExamples: count, scenarios: written.length, derived: derived.length },
  };
}

const PROBLEMS_SHOWN = 20;

export function describeProblems(problems: readonly string[]): string {
  const more = problems.length > PROBLEMS_SHOWN ? [`… and ${problems.length - PROBLEMS_SHOWN} more`] : [];
  const lines = [...problems.slice(0, PROBLEMS_SHOWN), ...more].map(
    (line) => `  ${line.replace(/\p{Cc}/gu, ' ')}`,
  );
  return ['Examples or scenarios do not match the specs:', ...lines].join('\n');
}
