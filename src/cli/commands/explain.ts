import type { Command } from 'commander';

const EXIT_INTERRUPTED = 130;

export function define(command: Command): void {
  command
    .summary('List the failures, or cause one and watch it')
    .description(
      'Print the failure table. Given an Error-Code, start the real service and the sandbox, cause that ' +
        'failure, and show what happened and why. Given a status, list its causes; 202 follows a monitor to its end.',
    )
    .argument('[code]', 'an Error-Code, or a status')
    .option('--json', 'print JSON: an array of rows, or for a live run one row with its timeline and answer')
    .addHelpText(
      'after',
      '\nExamples:\n  product-bff explain\n  product-bff explain read-timed-out\n  product-bff explain 503\n  product-bff explain 202',
    )
    .action(async (code: string | undefined, { json }: { json?: boolean }) => {
      const { explain } = await import('../../teach/explain.js');
      // An interrupted run still removes its temporary database.
      const interruption = new AbortController();
      for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interruption.abort());
      const { signal } = interruption;
      await explain(code, { json, width: process.stdout.columns, signal }, console.log).catch(
        (error: unknown) => {
          if (!signal.aborted) throw error;
          process.exitCode = EXIT_INTERRUPTED;
        },
      );
    });
}
