import type { Command } from 'commander';
import { runUntilStopped } from '../run-until-stopped';

export function define(command: Command): void {
  command
    .summary('Try the BFF, with nothing else to install')
    .description(
      'Run the BFF on the sandbox, at 127.0.0.1 and PORT, and print curl lines to try. ' +
        'It reaches no real Order API, Kafka or database, whatever the settings say, and keeps nothing.',
    )
    .addHelpText('after', '\nExample:\n  PORT=3000 product-bff demo')
    .action(() =>
      runUntilStopped(async () => {
        const { loadEnvironment } = await import('../../service/config/environment.js');
        const { startDemo } = await import('../../teach/demo.js');
        return startDemo(loadEnvironment(), console.log);
      }),
    );
}
