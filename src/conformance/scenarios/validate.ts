// Holds a scenario to the specs, so that a mistake in it is never taken for a fault of the candidate's.
import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { Data } from '../data';
import { fieldsOf, messageOf } from '../json';
import { outcomesOfAnswer } from '../oracle/outcome';
import { isAddedOperation, STATED_ROUTES } from '../spec/additions';
import type { Operation } from '../spec/operations';
import { readRequest } from '../spec/read-request';
import { type Schema, schemaErrors } from '../spec/schema';
import { isWithin, type Specs } from '../spec/specs';
import { type OrderApiFault, rulesFor, seededStateOf } from '../stage/given';
import { buildRequest, MONITOR } from '../stage/request';
import { sample } from './sample';
import { type Expect, givensOf, type Scenario, type ScenarioGiven, type SendStep } from './scenario';
import { formProblems } from './validate-form';
import { substitute } from './variables';

const { variables: SAMPLE_VARIABLES } = sample();

function* markProblems(what: string, isMarked?: boolean, problem?: string): Generator<string> {
  if (isMarked && !problem) yield `${what} is marked "invalid: true", but the specs allow it`;
  if (!isMarked && problem)
    yield `${what} breaks the specs (${problem}); mend it, or mark it "invalid: true"`;
}

function* expectProblems(operation: Operation, expect?: Expect, assumed?: number): Generator<string> {
  for (const status of [expect?.status ?? assumed ?? []].flat()) {
    if (!operation.responses.has(status))
      yield `openapi.yaml declares no ${status} for ${operation.name} at this level`;
    if (expect?.body === undefined) continue;
    const schema = operation.responses.get(status);
    if (!schema) yield `a ${status} to ${operation.name} has no body to expect`;
    // An expected body may be partial, so fields may be missing.
    const error = schemaErrors(schema ?? {}, expect.body).find(
      ({ keyword, schemaPath }) => keyword !== 'required' && !schemaPath.includes('anyOf'),
    );
    if (error) yield `the expected body${error.instancePath} ${error.message ?? ''}`;
  }
}

function* sendProblems(step: SendStep, scenario: Scenario, specs: Specs, data: Data): Generator<string> {
  const operations = specs.bff[scenario.level ?? 'core'];
  const operation = operations.get(step.send.to);
  if (!operation) {
    yield `"${step.send.to}" is none of ${[...operations.keys()].join(', ')}`;
    return;
  }
  const request = buildRequest(step.send, operation, data.inputs());
  for (const [name, value] of Object.entries(request.headers)) {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  }
  yield* expectProblems(operation, step.expect);
  // Production has rules on input that no schema states, so there the expected status decides.
  if (scenario.level === 'production' && step.expect?.status !== undefined) return;
  const { problem } = readRequest(operation, request);
  yield* markProblems(`the request to ${operation.name}`, step.invalid, problem?.text);
  const expectsOther = [step.expect?.status ?? 400].flat().some((status) => status !== 400);
  if (problem && expectsOther && !isAddedOperation(operation.name))
    yield 'an invalid request can only expect 400 (INPUT-1)';
}

function* givenProblems(given: ScenarioGiven, specs: Specs, data: Data): Generator<string> {
  const reads = {
    fault: 'answer',
    status: 200,
    on: ['GET /products', 'GET /orders'],
  } satisfies OrderApiFault;
  const faults = [...(given.orderApi ?? []).map((fault) => ({ on: STATED_ROUTES, ...fault })), reads];
  const unknown = faults.flatMap(({ on }) => on).find((route) => !specs.orderApi.has(route));
  if (unknown) yield `"${unknown}" is none of ${[...specs.orderApi.keys()].join(', ')}`;
  const outcomes = rulesFor({ orderApi: faults }, seededStateOf(given, data), data, specs).flatMap((rule) => {
    if (!('status' in rule) || rule.status >= 300 || (rule.rawBody ?? rule.body) === undefined) return [];
    const bodyText = rule.rawBody?.toString() ?? JSON.stringify(rule.body);
    return outcomesOfAnswer(specs, String(rule.on), { status: rule.status, bodyText })[0];
  });
  const broken = outcomes.find(({ kind }) => kind === 'broken');
  yield* markProblems('what the Order API sends', given.invalid, broken && `it ${broken.text}`);
}

function* meaningProblems(scenario: Scenario, specs: Specs, data: Data): Generator<string> {
  for (const id of scenario.covers) {
    const rule = specs.rules.find((one) => one.id === id);
    if (!rule) yield `it covers ${id}, which is no rule`;
    else if (!isWithin(scenario.level ?? 'core', rule))
      yield `it covers ${id}, so it needs "level: production"`;
  }
  for (const given of givensOf(scenario)) yield* givenProblems(given, specs, data);
  if (!scenario.steps.some((step) => 'send' in step)) yield 'it sends nothing, so it cannot fail';

  const kept = new Set<string>();
  const monitor = specs.bff[scenario.level ?? 'core'].get(MONITOR);
  for (const step of scenario.steps) {
    const name = 'poll' in step ? step.poll : 'watch' in step ? step.watch : undefined;
    if (name !== undefined && !kept.has(name)) yield `no earlier step keeps a link as "${name}"`;
    if ('poll' in step && monitor) yield* expectProblems(monitor, step.until, 200);
    if (!('send' in step)) continue;
    yield* sendProblems(step, scenario, specs, data);
    for (const one of Object.keys(step.keep ?? {})) kept.add(one);
  }
}

/** The scenario with sample values for its variables. */
function filledIn<T>(scenario: T): T {
  const { steps } = fieldsOf(scenario);
  const kept = Array.isArray(steps)
    ? steps.flatMap((step) => Object.keys(fieldsOf(fieldsOf(step).keep)))
    : [];
  const links = Object.fromEntries(kept.map((name) => [name, '1']));
  return substitute(scenario, { ...SAMPLE_VARIABLES, ...links });
}

export function scenarioProblems(value: unknown, schema: Schema, specs: Specs): string[] {
  try {
    const scenario = filledIn(value);
    const problems = formProblems(schema, scenario);
    if (problems.length > 0) return problems;
    return [...meaningProblems(scenario as Scenario, specs, sample(specs.addedFields).data)];
  } catch (error) {
    return [messageOf(error)];
  }
}
