import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/cli';
import { tool } from '../../support/tools';

const text = (path: string) => readFileSync(join(ROOT, path), 'utf8');

const validateOpenApi = (input: string) =>
  spawnSync(tool('schemathesis/bin/openapi-spec-validator'), ['-'], { input, encoding: 'utf8' });

/** The parser's errors and warnings. Its note that a newer AsyncAPI exists is neither. */
function asyncApiProblems(input: string): string[] {
  const program = `
    const { Parser } = require('@asyncapi/parser');
    new Parser().validate(require('fs').readFileSync(0, 'utf8')).then((all) =>
      console.log(JSON.stringify(all.filter((one) => one.severity <= 1).map((one) => one.message))));`;
  const { stdout } = spawnSync(process.execPath, ['-e', program], {
    cwd: tool('asyncapi'),
    input,
    encoding: 'utf8',
  });
  return JSON.parse(stdout);
}

it.each(['openapi.yaml', 'spec/order-api.yaml'])('%s passes openapi-spec-validator', (path) => {
  expect(validateOpenApi(text(path))).toMatchObject({ status: 0, stdout: expect.stringContaining('OK') });
});

it('asyncapi.yaml passes the AsyncAPI parser', () => {
  expect(asyncApiProblems(text('asyncapi.yaml'))).toEqual([]);
});

it('has validators that notice a mistake', () => {
  expect(validateOpenApi(text('openapi.yaml').replace('in: query', 'in: body')).status).toBe(1);
  expect(asyncApiProblems(text('asyncapi.yaml').replace('action: send', 'action: publish'))).not.toEqual([]);
});
