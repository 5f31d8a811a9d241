// Checks derived from openapi.yaml: the valid, boundary, missing, null and wrong-type cases of each input.
import { sample } from '../scenarios/sample';
import type { Scenario } from '../scenarios/scenario';
import { substitute } from '../scenarios/variables';
import { isAddedOperation } from '../spec/additions';
import type { Input, Operation } from '../spec/operations';
import { readRequest } from '../spec/read-request';
import { buildRequest, MONITOR, ORDERS, SEARCH } from '../stage/request';
import { bodyCases, type Case } from './bodies';
import { slug } from './names';
import { inputValues } from './values';

const WORK_RULES: Record<string, string[]> = {
  [SEARCH]: ['SEARCH-1', 'SEARCH-2', 'EVENT-1'],
  [ORDERS]: ['ORDERS-1'],
  [MONITOR]: ['MONITOR-5'],
};

function inputCases(operation: Operation, input: Input): Case[] {
  const isParameter = input.in !== 'body' && !input.schema.enum;
  const rule = input.schema.format === 'date' ? 'INPUT-5' : isParameter ? 'INPUT-6' : 'INPUT-4';
  return Object.entries(inputValues(input)).map(([name, value]) => {
    const filtersType =
      operation.name === SEARCH && input.name === 'type' && input.schema.enum?.includes(value);
    return {
      name: `${slug(input.name)}-${name}`,
      title: `${input.name} (${name.replaceAll('-', ' ')})`,
      send: { to: operation.name, with: { [input.name]: value } },
      ...(filtersType && { given: { products: [{ type: value }, { type: value }] } }),
      covers: [rule],
    };
  });
}

function casesOf(operation: Operation): Case[] {
  const to = operation.name;
  const covers = ['INPUT-7'];
  const query = { origin: '${token}', debug: 'true' };
  const extra = {
    id: '$unknownId',
    status: 'fulfilled',
    createdOn: '$from',
    unlisted: { text: '$token', tags: [null] },
  };
  const cases: Case[] = [
    { name: 'valid', title: 'ordinary input', send: { to }, covers: [] },
    { name: 'unknown-parameter', title: 'unknown query parameters', send: { to, query }, covers },
  ];
  if (operation.hasBody) {
    cases.push({ name: 'unknown-fields', title: 'unknown fields', send: { to, with: extra }, covers });
    cases.push(...bodyCases(operation));
  }
  return [...cases, ...operation.inputs.flatMap((input) => inputCases(operation, input))];
}

export function inputScenarios(operation: Operation): Scenario[] {
  if (operation.inputs.length === 0 || isAddedOperation(operation.name)) return [];
  const { data, variables } = sample();
  return casesOf(operation).map(({ name, title, send, given, covers }) => {
    const request = buildRequest(substitute(send, variables), operation, data.inputs());
    const { problem, mayRefuse } = readRequest(operation, request);
    const verb = problem ? 'refuses' : mayRefuse ? 'refuses, or works unchanged on,' : 'accepts';
    const work = WORK_RULES[operation.name] ?? ['CREATE-1'];
    return {
      id: `input/${slug(operation.name)}/${name}`,
      title: `${operation.name} ${verb} ${title}`,
      covers: problem ? [problem.rule, 'INPUT-1', 'ERROR-1'] : [...covers, ...work],
      given,
      steps: [problem ? { send, invalid: true, expect: { status: 400 } } : { send }],
    };
  });
}
