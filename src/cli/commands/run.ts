import type { Command } from 'commander';
import {
  judgeArguments,
  type JudgingFlags,
  practices,
  wholeNumber,
  withJudgingOptions,
} from '../judging-options';

const HELP = `
An experiment file:
  baseline: bare
  defaults: { agent: ./my-agent.sh, repeats: 10, timeoutSeconds: 3600 }
  groups:
    - { name: bare, kit: { sensors: none } }
    - { name: harness, kit: { sensors: during } }
    - { name: conflict, kit: { task: repair, conflict: true } }

The exit codes are those of judge.

Example:
  product-bff run experiment.yaml --out results`;

export function define(command: Command): void {
  withJudgingOptions(command)
    .summary("run an experiment's agents, and judge what they leave")
    .description("Write each group's kit, run its agent in fresh copies, and judge the runs.")
    .argument('<experiment>', 'the YAML file that lists the groups')
    .option('--agents <n>', 'agents at a time (default: 1 for each core, 8 at most)', wholeNumber(1, 64))
    .addHelpText('after', HELP)
    .action(async (file: string, flags: JudgingFlags) => {
      const { runExperiment } = await import('../../judge/agents/run-experiment.js');
      process.exitCode = await runExperiment(file, judgeArguments(flags), await practices());
    });
}
