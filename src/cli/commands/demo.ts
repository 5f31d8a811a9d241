import { type Command, InvalidArgumentError } from 'commander';
import { runUntilStopped } from '../run-until-stopped';

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Expected a whole number from 0 to 65535.');
}

export function define(command: Command): void {
  command
    .summary('Try the BFF, with nothing else to install')
    .description(
      'Run the BFF on the sandbox, at 127.0.0.1 and PORT, with a playground page, API docs and curl lines to try. ' +
        'It reaches no real Order API, Kafka or database, whatever the settings say, and keeps nothing.',
    )
    .option('--playground-port <port>', "the playground's port (default: a free one)", port)
    .addHelpText('after', '\nExample:\n  PORT=3000 product-bff demo')
    .action(({ playgroundPort }: { playgroundPort?: number }) =>
      runUntilStopped(async () => {
        const { loadEnvironment } = await import('../../service/platform/config/environment.js');
        const { startDemo } = await import('../../teach/demo.js');
        return startDemo(loadEnvironment(), console.log, playgroundPort);
      }),
    );
}
