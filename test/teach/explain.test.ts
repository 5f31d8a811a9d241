import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { FAILURES } from '../../src/service/errors/failures';
import { explain } from '../../src/teach/explain';
import { usePrograms } from '../support/long-running';
import { BIN, runCli } from '../support/cli';
import { eventually } from '../support/eventually';

const start = usePrograms();
const causable = Object.entries(FAILURES)
  .filter(([code]) => code !== 'internal-error')
  .map(([code, { status }]) => ({ code, status }));

async function said(subject?: string, json?: boolean) {
  let text = '';
  await explain(subject, { json }, (line) => (text += line));
  return text;
}

it('--json lists every code that can be caused, with its status', async () => {
  const { code, stdout } = await runCli(['explain', '--json']);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject(causable);
});

it('the table has the same codes, and a status lists only its own', async () => {
  const [all, only503] = [await said(), stripVTControlCharacters(await said('503'))];
  for (const { code, status } of causable) {
    expect(all).toContain(code);
    expect(only503.includes(` ${code} `)).toBe(status === 503);
  }
  expect(all).not.toContain('internal-error');
  expect(JSON.parse(await said('429', true))).toMatchObject(causable.filter(({ status }) => status === 429));
  expect(await said('internal-error')).toContain('cannot be caused from outside');
});

it.each([
  ['kafka-dwon', 'Did you mean kafka-down?'],
  ['throttled', 'Did you mean read-throttled or creation-throttled?'],
  ['constructor', 'There is no code "constructor". "product-bff explain" lists'],
  ['\x1b[2J', 'There is no code "\\x1b[2j".'],
  ['299', 'never answers 299. Try one of 200, 201, 202, 400'],
])('%j is refused with a hint', (subject, hint) => expect(said(subject)).rejects.toThrow(hint));

it('a live run ignores the settings of a real deployment, and other spellings of a code work', async () => {
  const env = { ORDER_API_URL: 'not a URL', PORT: 'none', KAFKA_TLS: 'true' };
  const { code, stdout, stderr } = await runCli(['explain', 'PUBLISH_REJECTED', '--json'], { env });

  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  const { answer, timeline } = JSON.parse(stdout);
  expect(answer.headers).toContainEqual({ name: 'Error-Code', value: 'publish-rejected' });
  expect(timeline).toContainEqual(expect.objectContaining({ from: 'kafka', label: 'rejects it' }));
});

it('Ctrl-C leaves nothing behind', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'explain-test-'));
  try {
    const run = start([BIN, 'explain', 'request-too-slow'], {
      env: { TMPDIR: dir, NODE_DISABLE_COMPILE_CACHE: '1' },
    });
    await eventually(() => expect(readdirSync(dir)).toHaveLength(1), 45_000);
    expect(await run.stop('SIGINT')).toBe(130);
    expect(readdirSync(dir)).toEqual([]);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
});
