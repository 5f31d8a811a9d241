import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { readConfig } from '../../src/service/platform/config/config';
import { parseEnvFile } from '../../src/service/platform/config/environment';
import { FAILURES } from '../../src/service/errors/failures';
import { ROOT } from '../support/cli';

const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');

it('the generated pages are current', () => {
  const check = spawnSync(process.execPath, ['scripts/generate-docs.js', '--check'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect(check).toMatchObject({ stderr: '', status: 0 });
});

it('.env.example lacks only the three required values', () => {
  const env = parseEnvFile(read('.env.example'));
  expect(env).toEqual({ ORDER_API_URL: '', ORDER_API_KEY: '', KAFKA_BOOTSTRAP_SERVERS: '' });
  expect(() => readConfig(env)).toThrow('ORDER_API_URL is required but empty');
});

it('every failure names a rule that exists, and a status that openapi.yaml declares', () => {
  const stated = parse(read('spec/rules.yaml'));
  const rules = [...stated.rules, ...stated.access].map(({ id }: any) => id);
  const spec = parse(read('openapi.yaml'));
  const operations = Object.values<any>(spec.paths).flatMap((path) => Object.values<any>(path));
  const declared = [
    spec['x-unmatched-responses'],
    ...operations.map(({ responses = {} }) => responses),
  ].flatMap(Object.keys);
  for (const { rule, status } of Object.values(FAILURES)) {
    expect(rules).toContain(rule);
    // Only a monitor shows a 504.
    if (status !== 504) expect(declared).toContain(String(status));
  }
});
