import '../support/lazy-modules';
import '../../src/service/platform/auth/bearer-tokens';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { FAILURES } from '../../src/service/errors/failures';
import { explain } from '../../src/teach/explain';
import { FAILURE_TOPICS, topicOf } from '../../src/teach/lessons/topics';
import { showLive } from '../../src/teach/show-live';
import { ROOT } from '../support/cli';

async function said(subject: string) {
  const lines: string[] = [];
  await explain(subject, {}, (text) => lines.push(text));
  return stripVTControlCharacters(lines.join('\n'));
}

// The slowest first, so that the others run while it waits.
const topics = FAILURE_TOPICS.toSorted((a, b) => Number(!a.wait) - Number(!b.wait));

it.concurrent.each(topics.map(({ code, file }) => [code!, file]))(
  '%s is shown live, and decided in %s',
  async (code, file) => {
    const text = await said(code);
    const { status } = FAILURES[code as keyof typeof FAILURES];
    const answer = text.slice(text.indexOf('\nThe answer\n'), text.indexOf(`\nWhy ${status}\n`));

    expect(answer).toMatch(new RegExp(`^  ${status} `, 'm'));
    expect(answer).toContain(`Error-Code: ${code}\n`);
    expect(text).toMatch(/Client +BFF +Order API +Kafka/);
    expect(text).toContain(`The file that decides it\n  ${file}`);
    expect(readFileSync(join(ROOT, file), 'utf8')).toContain(`'${code}'`);
  },
  120_000,
);

it.concurrent('202 follows a monitor to its end: one key, one order', async () => {
  const text = await said('202');
  const keys = text.match(/Idempotency-Key: \S+/g)!;

  expect(text).toMatch(/202 Accepted[^]*Link: <\/monitor\/\d+>[^]*ended with 201[^]*orders stored: 1/);
  expect(keys.length).toBeGreaterThan(1);
  expect(new Set(keys).size).toBe(1);
});

it.concurrent.each([
  ['200', /record to product-queries[^]*acknowledges it[^]*200 OK/],
  ['201', /stores order \d+[^]*201 Created/],
])('%s is shown live', async (status, story) => expect(await said(status)).toMatch(story));

it.concurrent('a lesson that causes another code than its own is an error', async () => {
  const mistaken = { ...topicOf(503, 'order-api-failed')!, code: 'order-api-down' };
  await expect(showLive(mistaken)).rejects.toThrow(
    'Expected to cause 503 order-api-down, but the service answered 503 order-api-failed.',
  );
});
