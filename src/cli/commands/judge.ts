import type { Command } from 'commander';
import { judgeArguments, type JudgingFlags, withJudgingOptions } from '../judging-options';

const HELP = `
An experiment file:
  kit: ./kit
  baseline: bare
  defaults: { setup: npm ci, cmd: npm start }
  runs:
    - { group: bare, dir: runs/bare/*, usage: { costUsd: 0.086 } }
    - { group: harness, dir: runs/harness/*, usage: "logs/{name}.jsonl" }

Exit codes: 0 every run has a verdict, whichever it is; 1 the table is written, but the control failed or a run
has a harness error; 2 bad usage, or a mistake in the file; 130 interrupted (the same command resumes).

Example:
  product-bff judge experiment.yaml --out verdicts --pack ~/private-pack`;

export function define(command: Command): void {
  withJudgingOptions(command)
    .summary("judge many agents' runs, and write a verdict table")
    .description('Put each run of an experiment through the conformance suite, and compare the groups.')
    .argument('<experiment>', 'the YAML file that lists the runs, or the folder of a Harbor job')
    .addHelpText('after', HELP)
    .action(async (file: string, flags: JudgingFlags) => {
      const { judge } = await import('../../judge/judge.js');
      process.exitCode = await judge(file, judgeArguments(flags));
    });
}
