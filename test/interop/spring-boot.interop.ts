import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCli } from '../support/cli';
import { tool } from '../support/tools';

const DEFAULT_SERIALIZER = 'org.springframework.kafka.support.serializer.JsonSerializer';
const TIMEOUT_MS = 600_000;

interface Result {
  checks: { id: string; findings: { rule: string }[] }[];
}

/** Runs the core level against the jar. The slack allows for two JVMs on a busy machine. */
async function conform(properties: string[] = [], flags: string[] = []) {
  const out = await mkdtemp(join(tmpdir(), 'spring-boot-'));
  try {
    const command = ['java -XX:TieredStopAtLevel=1 -jar app.jar', ...properties].join(' ');
    const { code, stderr } = await runCli([
      'conform',
      ...['--cmd', command, '--cwd', tool('spring-boot'), '--out', out],
      ...['--slack', '1500', '--start-timeout', '180', ...flags],
    ]);
    if (code !== 0 && code !== 1) throw new Error(`conform gave no verdict: ${stderr}`);
    const { checks } = JSON.parse(await readFile(join(out, 'result.json'), 'utf8')) as Result;
    return {
      code,
      findings: checks.flatMap(({ id, findings }) => findings.map((found) => ({ check: id, ...found }))),
    };
  } finally {
    await rm(out, { recursive: true, force: true });
  }
}

// A run mostly waits, so the two share their time.
describe('a Spring Boot service written from the core rules alone', () => {
  it.concurrent(
    'passes',
    async () => {
      expect(await conform()).toEqual({ code: 0, findings: [] });
    },
    TIMEOUT_MS,
  );

  it.concurrent(
    "fails on EVENT-3 alone when Spring's default JsonSerializer adds its type header",
    async () => {
      const { code, findings } = await conform(
        [`--spring.kafka.producer.value-serializer=${DEFAULT_SERIALIZER}`],
        process.env.FULL ? [] : ['--only', 'events/'],
      );

      expect(findings.filter(({ rule }) => rule !== 'EVENT-3')).toEqual([]);
      expect(findings).not.toEqual([]);
      expect(code).toBe(1);
    },
    TIMEOUT_MS,
  );
});
