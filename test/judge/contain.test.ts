import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inWorkspace } from '../../src/judge/contain/workspace';
import { inheritedEnvironment } from '../../src/judge/contain/environment';
import type { RunSuite } from '../../src/judge/contain/suite-process';
import { ROOT } from '../support/cli';
import { eventually } from '../support/eventually';
import { aLaunch, folderWith, isRunning, read } from './support';

const NEVER = new AbortController().signal;
/** Starts a sleeper that outlives its parent. On Linux it also leaves its process group. */
const DAEMON = `node -e "const child = require('child_process').spawn('sleep', ['100'], { detached: ${process.platform === 'linux'}, stdio: 'inherit' }); child.unref(); require('fs').writeFileSync('pid', String(child.pid))"`;

it('passes on where tools are, and no secret', () => {
  const kept = { PATH: '/bin', JAVA_HOME: '/jdk', LC_ALL: 'C', https_proxy: 'http://proxy.example:3128' };
  const dropped = {
    OPENAI_API_KEY: 'k',
    ANYTHING: 'x',
    NODE_OPTIONS: '-r x',
    PIP_INDEX_URL: 'https://me:pw@a.example',
  };
  expect(inheritedEnvironment({ ...kept, ...dropped })).toEqual(kept);
});

describe("a run's suite", () => {
  // The built one, since it starts its compiled neighbour.
  const runSuite: RunSuite = jest.requireActual(
    join(ROOT, 'dist/judge/contain/suite-process.js'),
  ).runSuiteProcess;

  function check(dir: string, changes: object, signal = NEVER) {
    const launch = { ...aLaunch(dir), ...changes };
    return inWorkspace(launch, { privatePaths: [] }, 'original', (workspace) =>
      runSuite(
        { launch, workspace, level: 'core', edition: 2, seed: 1, packs: [] },
        { signal, onStarted: () => undefined },
      ),
    );
  }

  it('ends a service and its daemon when interrupted', async () => {
    const dir = folderWith();
    const stopping = new AbortController();
    const judged = check(dir, { cmd: `${DAEMON}; touch ready; sleep 100` }, stopping.signal);
    await eventually(() => expect(existsSync(join(dir, 'ready'))).toBe(true), 50_000);
    stopping.abort();
    await expect(judged).rejects.toThrow(/abort/);
    await eventually(() => expect(isRunning(Number(read(dir, 'pid')))).toBe(false));
  });

  it('counts stalling against the run', async () => {
    const { verdict, reason } = await check(folderWith(), { cmd: 'sleep 100', suiteTimeoutSeconds: 1 });
    expect([verdict, reason]).toEqual(['rejected', 'The suite did not end within 1 s.']);
  });
});
