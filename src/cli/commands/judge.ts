import { type Command, InvalidArgumentError } from 'commander';
import type { JudgeArguments } from '../../judge/judge';

type Flags = Omit<JudgeArguments, 'packs' | 'slackMs'> & { pack?: string[]; slack?: number };

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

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
  product-bff judge experiment.yaml --out verdicts --pack ~/private-pack --isolate`;

export function define(command: Command): void {
  command
    .summary("judge many agents' runs, and write a verdict table")
    .description('Put each run of an experiment through the conformance suite, and compare the groups.')
    .argument('<experiment>', 'the YAML file that lists the runs')
    .option('--out <dir>', 'where the reports go; an earlier judging there is resumed', 'verdicts')
    .option('--jobs <n>', 'runs at a time (default: 3 for each core, 12 at most)', wholeNumber(1, 64))
    .option('--pack <dir>', 'add the scenarios in this folder (repeatable)', collect)
    .option('--isolate', 'hide the packs, the other runs and your home from each run (needs bubblewrap)')
    .option('--slack <ms>', 'added to every time limit of the suite (default: 500)', wholeNumber(100, 60_000))
    .option('--fresh', 'judge every run again, even if it is unchanged')
    .option('--check', 'only read the file, and show the runs that it describes')
    .addHelpText('after', HELP)
    .action(async (file: string, { pack, slack, ...flags }: Flags) => {
      const { judge } = await import('../../judge/judge.js');
      process.exitCode = await judge(file, { ...flags, packs: pack, slackMs: slack });
    });
}
