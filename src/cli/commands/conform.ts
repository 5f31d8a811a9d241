import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ConformArguments } from '../../conformance/conform';
import { LATEST_EDITION } from '../../conformance/spec/editions';

type Flags = Omit<ConformArguments, 'packs'> & { pack?: string[]; slack?: number; startTimeout?: number };

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

export function define(command: Command): void {
  command
    .description('test any implementation from outside; with neither --cmd nor --url, our own service')
    .option('--cmd <command>', 'start the service with this shell command')
    .option('--cwd <dir>', 'the folder to run the command in')
    .addOption(
      new Option('--url <url>', 'print the settings, and wait for a service that you start').conflicts('cmd'),
    )
    .addOption(
      new Option('--level <level>', 'production includes core (default: core)').choices([
        'core',
        'production',
      ]),
    )
    .option(
      '--edition <n>',
      `demand only what this edition of the rules stated (default: ${LATEST_EDITION})`,
      wholeNumber(1, LATEST_EDITION),
    )
    .option('--only <id...>', 'checks by id, by the start of their id, by a pattern with *, or by rule')
    .addOption(
      new Option('--failed', 'repeat what did not pass in the run in --out, with its seed').conflicts('only'),
    )
    .option('--pack <dir...>', 'add the scenarios in this folder')
    .option(
      '--seed <n>',
      'replay the data and settings of an earlier run',
      wholeNumber(0, Number.MAX_SAFE_INTEGER),
    )
    .option('--bail', 'stop at the first failure')
    .option(
      '--slack <ms>',
      'added to every time limit; raise it on a slow machine (default: 500)',
      wholeNumber(100, 60_000),
    )
    .option(
      '--start-timeout <seconds>',
      'how long to wait for /health (default: 60; 600 with --url)',
      wholeNumber(1, 86_400),
    )
    .option('--out <dir>', 'where the reports go', 'conformance-report')
    .option('--list', 'list the checks instead of running them')
    .addHelpText(
      'after',
      `
Exit codes: 0 every check ran and passed; 1 the service failed or did not start; 2 bad usage, or our fault.

Examples:
  product-bff conform --cmd "java -jar target/app.jar"
  product-bff conform --cmd "python app.py" --only EVENT-3 input/search/`,
    )
    .action(async ({ pack, slack, startTimeout, only, ...flags }: Flags) => {
      const { conform } = await import('../../conformance/conform.js');
      process.exitCode = await conform({
        ...flags,
        only: only?.flatMap((names) => names.split(',')),
        packs: pack,
        slackMs: slack,
        startTimeoutMs: startTimeout && startTimeout * 1000,
      });
    });
}
