import { join } from 'node:path';
import { readExperiment } from '../../src/judge/experiment/read-experiment';
import { folderWith, write } from './support';

const EXECUTION = { started_at: '2026-01-01T10:00:00Z', finished_at: '2026-01-01T10:02:00Z' };
const failed = (exception_type: string, has_valid_reward: boolean) => ({
  exception_info: { exception_type, policy: { has_valid_reward } },
});

function aJob(attempts: Record<string, object>) {
  const dir = folderWith({
    'task/task.toml': '',
    'task/environment/kit/kit.json': '{"formatVersion":1,"edition":2,"level":"core","protected":[]}',
    'jobs/one/result.json': '{}',
  });
  const config = { task: { path: 'task' }, agent: { name: 'codex', model_name: 'vendor/small' } };
  for (const [name, result] of Object.entries(attempts)) {
    write(dir, {
      [`jobs/one/${name}/result.json`]: JSON.stringify({ config, agent_execution: EXECUTION, ...result }),
      [`jobs/one/${name}/artifacts/app/kit.json`]: '{}',
    });
  }
  return dir;
}

it("reads a job's folder as an experiment, with each attempt's kit, time and usage", () => {
  const dir = aJob({ a: {}, b: { agent_result: { n_input_tokens: 90, n_output_tokens: 9, cost_usd: 2 } } });
  const steps = [{ source: 'agent', message: 'Built.', metrics: { prompt_tokens: 7, cost_usd: 1 } }];
  write(dir, { 'jobs/one/a/agent/trajectory.json': JSON.stringify({ schema_version: 'ATIF-v1.6', steps }) });
  expect(readExperiment(join(dir, 'jobs/one')).runs).toMatchObject([
    {
      id: 'a',
      group: 'codex, vendor/small, task',
      kit: { dir: join(dir, 'task/environment/kit') },
      launch: { dir: join(dir, 'jobs/one/a/artifacts/app'), cmd: 'bash start.sh' },
      usage: { tokens: 7, seconds: 120, costUsd: 1 },
      log: { finalMessage: 'Built.' },
    },
    { id: 'b', usage: { tokens: 99, costUsd: 2 } },
  ]);
});

it('counts an attempt unless its agent never had its chance', () => {
  const dir = aJob({
    a: failed('AgentTimeoutError', true),
    b: failed('RewardFileNotFoundError', false),
    c: failed('ApiRateLimitError', false),
    d: { ...failed('SandboxBuildFailedError', false), agent_execution: null },
  });
  write(dir, { 'e.yaml': 'runs: [{ harbor: jobs/one, group: mine }]' });
  const { runs } = readExperiment(join(dir, 'e.yaml'));
  expect(runs.map(({ group, harnessError }) => [group, harnessError])).toEqual([
    ['mine', undefined],
    ['mine', undefined],
    ['mine', expect.stringContaining('ApiRateLimitError')],
    ['mine', expect.stringContaining('did not run')],
  ]);
});

it('names a folder that is no job, and a result that is damaged', () => {
  const dir = aJob({ a: {} });
  expect(() => readExperiment(join(dir, 'task'))).toThrow('is not the folder of a Harbor job');
  write(dir, { 'jobs/one/a/result.json': '{' });
  expect(() => readExperiment(join(dir, 'jobs/one'))).toThrow('a/result.json is not JSON');
});
