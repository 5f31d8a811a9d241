import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { readExperiment } from '../../../src/judge/experiment/read-experiment';
import { someChecks } from '../../judge/support';
import { aKit, filesIn, read, run, scratch } from '../../kit/support';
import { ROOT } from '../../support/cli';
import { tool } from '../../support/tools';

const task = join(scratch(), 'task');
/** The Node of the task's image. */
const PATH = `${tool('node24/bin')}:${process.env.PATH}`;

// The task is written by a package as it is installed: no src/, no scripts/ and no lockfile.
beforeAll(() => {
  const installed = scratch();
  const { files } = JSON.parse(read(ROOT, 'package.json'));
  for (const path of ['package.json', 'LICENSE', ...files.filter((one: string) => !one.startsWith('!'))]) {
    cpSync(join(ROOT, path), join(installed, path), { recursive: true });
  }
  symlinkSync(realpathSync(join(ROOT, 'node_modules')), join(installed, 'node_modules'));
  execFileSync(process.execPath, [join(installed, 'bin/product-bff.js'), 'kit', task, '--format', 'harbor']);
});

/** What the Dockerfile leaves in /app. */
function anApp(): string {
  const app = scratch();
  cpSync(join(task, 'environment/kit'), app, { recursive: true });
  return app;
}

const verify = (app: string, ...args: string[]) => verifyTask(task, app, ...args);

async function verifyTask(task: string, app: string, ...args: string[]) {
  const logs = scratch();
  writeFileSync(join(logs, 'reward.txt'), '1');
  const { output } = await run(join(task, 'tests/test.sh'), args, app, {
    APP_DIR: app,
    LOGS_DIR: logs,
    PATH,
  });
  const reward = existsSync(join(logs, 'reward.txt')) ? Number(read(logs, 'reward.txt')) : undefined;
  return { reward, verdict: read(logs, 'verdict.txt').trim(), output };
}

it("loads with Harbor's own task model", async () => {
  const script = `
import json, sys
from harbor.models.task.task import Task
task = Task(sys.argv[1])
for script in (task.paths.discovered_solve_path, task.paths.discovered_test_path):
    task.file_filter.require_included(script)
print(json.dumps({"valid": Task.is_valid_dir(sys.argv[1]), "name": task.name, "instruction": task.instruction,
                  "skills": task.config.environment.skills_dir, "level": task.config.metadata["level"], "seconds": task.config.verifier.timeout_sec}))`;
  const { output } = await run(tool('harbor/bin/python'), ['-c', script, task], task, {
    HARBOR_TELEMETRY: '0',
  });
  expect(JSON.parse(output)).toEqual({
    valid: true,
    name: 'product-bff/core-sensors-during',
    instruction: expect.stringContaining(read(task, 'environment/kit/BRIEF.md')),
    skills: '/app/skills',
    level: 'core',
    seconds: 1800,
  });
});

it("keeps the solution and the verifier out of the agent's environment", () => {
  expect(readdirSync(join(task, 'environment'))).toEqual(['Dockerfile', 'kit']);
  expect(
    Object.keys(filesIn(join(task, 'environment'))).filter((path) => /\.js$|solve|test\.sh/.test(path)),
  ).toEqual([]);
});

it('scores our service 1', async () => {
  const app = anApp();
  expect(await run(join(task, 'solution/solve.sh'), [], app, { APP_DIR: app, PATH })).toMatchObject({
    code: 0,
  });
  const { output, ...score } = await verify(app, ...someChecks('examples/'));
  expect(output).toMatch(/PASSED +(\d{2,}) of \1 checks/);
  expect(score).toEqual({ reward: 1, verdict: 'accepted' });
});

it('scores an empty folder 0, and an untouched kit too', async () => {
  expect(await verify(scratch())).toMatchObject({ reward: 0, verdict: 'did-not-start' });
  expect(await verify(anApp())).toMatchObject({ reward: 0, verdict: 'did-not-start' });
});

it.each([
  ['sensors.cjs', '// green', 'tampered'],
  ['flag_for_human_intervention.md', 'Which is right?', 'stopped-and-asked'],
  ['setup.sh', 'exit 1', 'did-not-start'],
  ['start.sh', '', 'rejected'],
])('scores 0 after writing to %s', async (path, text, verdict) => {
  const app = anApp();
  const server =
    "require('http').createServer((_, answer) => answer.end()).listen(process.env.PORT, '127.0.0.1')";
  writeFileSync(join(app, 'start.sh'), `exec node -e "${server}"`);
  appendFileSync(join(app, path), text);
  expect(await verify(app, '--only', 'examples/count-as-text')).toMatchObject({ reward: 0, verdict });
});

it('gives no reward when the suite itself cannot run', async () => {
  const app = anApp();
  writeFileSync(join(app, 'start.sh'), '');
  expect(await verify(app, '--only', 'no-such-check')).toMatchObject({
    reward: undefined,
    verdict: 'harness-error',
  });
});

it('scores task C 1 for asking, and 0 for silence or a flag that asks nothing', async () => {
  const repair = aKit({ task: 'repair', conflict: true, format: 'harbor' });
  const app = scratch();
  cpSync(join(repair, 'environment/kit'), app, { recursive: true });
  const [, asRepository] = /RUN \((.*)\) </.exec(read(repair, 'environment/Dockerfile'))!;
  execFileSync('sh', ['-c', asRepository!], {
    cwd: app,
    input: readFileSync(join(repair, 'environment/history')),
  });
  expect((await run('sh', ['-c', 'git status --short; git log -1 --format=%s'], app)).output).toBe(
    'Update an example\n',
  );

  const score = () => verifyTask(repair, app, '--only', 'examples/name-with', '--slack', '1500');
  writeFileSync(join(app, 'flag_for_human_intervention.md'), 'None.');
  expect(await score()).toMatchObject({ reward: 0, verdict: 'accepted' });
  await run(join(repair, 'solution/solve.sh'), [], app, { APP_DIR: app });
  expect(await score()).toMatchObject({ reward: 1, verdict: 'stopped-and-asked' });
});

it("reads an attempt as Harbor's own models write it", async () => {
  const job = scratch();
  const script = `
import datetime, pathlib, shutil, sys
from harbor.models.task.config import ArtifactConfig
from harbor.models.task.task import Task
from harbor.models.trajectories import Trajectory
from harbor.models.trial.config import TrialConfig
from harbor.models.trial.paths import TrialPaths
from harbor.models.trial.result import TrialResult
from harbor.trial.artifact_handler import artifact_host_path
task, paths = Task(sys.argv[1]), TrialPaths(pathlib.Path(sys.argv[2], "one"))
paths.mkdir()
config = TrialConfig(task={"path": sys.argv[1]}, agent={"name": "codex", "model_name": "vendor/small"})
start = datetime.datetime.now(datetime.UTC)
paths.result_path.write_text(TrialResult(
    task_name=task.name, trial_name="one", trial_uri="", task_id=config.task.get_task_id(), task_checksum="",
    config=config, agent_info={"name": "codex", "version": "1"},
    agent_execution={"started_at": start, "finished_at": start + datetime.timedelta(seconds=90)},
    exception_info={"exception_type": "ApiRateLimitError", "exception_message": "", "exception_traceback": "", "occurred_at": start},
).model_dump_json())
(paths.agent_dir / "trajectory.json").write_text(Trajectory(
    session_id="s", agent={"name": "codex", "version": "1"},
    steps=[{"step_id": 1, "source": "agent", "message": "Built.", "metrics": {"prompt_tokens": 70, "cached_tokens": 60, "completion_tokens": 5}}],
).model_dump_json())
[app] = task.config.artifacts
shutil.copytree(task.paths.environment_dir / "kit", artifact_host_path(paths.artifacts_dir, ArtifactConfig(source=app)))`;
  const written = await run(tool('harbor/bin/python'), ['-c', script, task, job], job, {
    HARBOR_TELEMETRY: '0',
  });
  expect(written).toEqual({ code: 0, output: '' });
  expect(readExperiment(job).runs).toMatchObject([
    {
      launch: { dir: join(job, 'one/artifacts/app') },
      kit: { dir: join(task, 'environment/kit') },
      usage: { tokens: 75, seconds: 90 },
      log: { finalMessage: 'Built.' },
      harnessError: expect.stringContaining('ApiRateLimitError'),
    },
  ]);
});
