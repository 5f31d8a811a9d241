import { execFile } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { readConfig } from '../../../src/service/platform/config/config';
import { clientOf, monitorOf, withSandbox } from '../../support/bff';
import { ROOT, runCli } from '../../support/cli';
import { startServiceProcess } from '../../support/service-process';
import { tool } from '../../support/tools';

// No Docker engine is assumed. The Dockerfile's steps are followed in a scratch folder, on Node 24.
const run = promisify(execFile);
const scratch = mkdtempSync(join(tmpdir(), 'product-bff-image-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const linesOf = (file: string) =>
  readFileSync(join(ROOT, file), 'utf8')
    .replaceAll('\\\n', ' ')
    .split('\n')
    .filter((line) => /^[^#\s]/.test(line));

async function followDockerfile(path: string) {
  const context = linesOf('.dockerignore').map((line) => line.slice(1));
  const newStage = (name: string) => ({
    root: join(scratch, name),
    dir: '',
    env: {} as any,
    meta: {} as any,
  });
  let stage = newStage('');
  for (const line of linesOf('Dockerfile')) {
    const [instruction, ...words] = line.split(/\s+/);
    const rest = line.slice(instruction.length).trim();
    if (instruction === 'FROM') {
      expect(words[0]).toMatch(/^node:24\b/);
      stage = newStage(words[2] ?? 'image');
    } else if (instruction === 'WORKDIR')
      mkdirSync((stage.dir = join(stage.root, rest)), { recursive: true });
    else if (instruction === 'ENV')
      Object.assign(stage.env, Object.fromEntries(words.map((word) => word.split('='))));
    else if (instruction === 'COPY') {
      const from = /^--from=(.*)/.exec(words[0])?.[1];
      const target = words.pop()!;
      for (const source of words.slice(from ? 1 : 0)) {
        if (!from) expect(context).toContain(source);
        const to = join(stage.dir, target, target.endsWith('/') ? basename(source) : '');
        cpSync(join(from ? join(scratch, from) : ROOT, source), to, { recursive: true });
      }
    } else if (instruction === 'RUN') {
      // The user "node" exists only in the image.
      const command = rest.replace('-o node -g node', '');
      await run('sh', ['-c', command], {
        cwd: stage.dir,
        env: { ...process.env, NODE_ENV: '', ...stage.env, PATH: path },
      });
    } else if (['VOLUME', 'USER', 'EXPOSE', 'HEALTHCHECK', 'ENTRYPOINT', 'CMD'].includes(instruction))
      stage.meta[instruction] = rest;
    else throw new Error(`This test cannot follow ${instruction}.`);
  }
  return stage;
}

it("the Dockerfile's steps give a service that is healthy, keeps its data in the volume and stops cleanly", async () => {
  const PATH = `${dirname(tool('node24/bin/node'))}:${process.env.PATH}`;
  chmodSync(scratch, 0o755);
  const { root, dir, env, meta } = await followDockerfile(PATH);
  expect(meta.USER).toBe('1000:1000');
  expect(
    ['jest', 'typescript', 'kafkajs'].map((name) => existsSync(join(dir, 'node_modules', name))),
  ).toEqual([false, false, true]);

  await withSandbox(async ({ settings, orderApi }) => {
    expect(() => readConfig({ ...env, ...settings })).toThrow('AUTH_DISABLED');
    const command = ['env', '-C', dir, ...JSON.parse(meta.ENTRYPOINT), ...JSON.parse(meta.CMD)];
    const patient = { KAFKA_PUBLISH_TIMEOUT_MS: '20000', ORDER_API_TIMEOUT_MS: '20000' };
    const service = await startServiceProcess(
      { ...env, ...settings, ...patient, PATH, HOST: '127.0.0.1', PORT: '0' },
      command,
    );
    const [program, ...args] = JSON.parse(meta.HEALTHCHECK.split('CMD')[1]);
    const checkHealth = () => run(program, args, { env: { PATH, PORT: new URL(service.url).port } });
    try {
      const bff = clientOf(service.url);
      await checkHealth();
      await bff.search().expect(200);
      orderApi.script({ on: 'POST /orders', times: 1, fault: 'answer', status: 409 });
      expect((await bff.ending(monitorOf(await bff.order()))).statusCode).toBe(201);
    } finally {
      expect(await service.stop()).toBe(0);
    }
    expect(existsSync(join(root, meta.VOLUME, 'product-bff.sqlite'))).toBe(true);
    expect(service.log()).not.toMatch(/Warning/);
    await expect(checkHealth()).rejects.toMatchObject({ code: 1 });
  });
});

it('compose.yaml is valid, and its settings and flags are ones that we take', async () => {
  const { stdout } = await run(tool('compose/bin/docker-compose'), ['config', '--format', 'json'], {
    cwd: ROOT,
  });
  const { services } = JSON.parse(stdout);
  for (const replica of ['bff-1', 'bff-2']) {
    const config = readConfig({ HOST: '0.0.0.0', ...services[replica].environment });
    expect(services[replica].ports).toMatchObject([{ host_ip: '127.0.0.1' }]);
    expect(config.DATABASE_URL.kind).toBe('postgres');
    expect(services['order-api'].command).toEqual(
      expect.arrayContaining([config.ORDER_API_URL.port, config.ORDER_API_KEY]),
    );
    expect(services.topic.command).toEqual(
      expect.arrayContaining([...config.KAFKA_BOOTSTRAP_SERVERS, config.KAFKA_TOPIC]),
    );
  }
  const help = (await runCli([services['order-api'].command[0], '--help'])).stdout;
  for (const word of services['order-api'].command)
    if (word.startsWith('--')) expect(help).toContain(`${word} `);
});
