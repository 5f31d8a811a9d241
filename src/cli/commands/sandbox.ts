import { type Command, InvalidArgumentError } from 'commander';
import type { StandaloneOptions } from '../../sandbox/standalone';
import { runUntilStopped } from '../run-until-stopped';

const wholeNumberUpTo = (max: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from 0 to ${max}.`);
};

function oneWord(text: string): string {
  if (/^[!-~]+$/.test(text)) return text;
  throw new InvalidArgumentError('Expected printable ASCII, without spaces.');
}

export function define(command: Command): void {
  const port = wholeNumberUpTo(65_535);
  command
    .summary('Run stand-ins for the Order API and Kafka, for a BFF in any language')
    .description(
      'Run a simulated Order API and a stand-in for Kafka. It prints the settings that point a BFF at them, ' +
        'then each call and record that arrives.',
    )
    .option('--order-api-port <port>', "the Order API's port (default: a free one)", port)
    .option('--kafka-port <port>', "the broker's port (default: a free one)", port)
    .option(
      '--control-port <port>',
      'where faults are scripted, always on 127.0.0.1 (default: a free one)',
      port,
    )
    .option('--no-control', 'open no control port')
    .option('--host <address>', 'where the Order API and the broker listen', oneWord, '127.0.0.1')
    .option('--api-key <key>', 'the key that creations must carry', oneWord, 'sandbox-key')
    .option('--topic <name>', 'the topic for search events', 'product-queries')
    .option(
      '--seed <number>',
      'decides the catalogue and the ids',
      wholeNumberUpTo(Number.MAX_SAFE_INTEGER),
      1,
    )
    .option('--quiet', 'do not show calls and records')
    .addHelpText(
      'after',
      '\nExample:\n  product-bff sandbox --order-api-port 8090 --kafka-port 9092 --control-port 8091',
    )
    .action(async (options: StandaloneOptions) => {
      const { startStandalone } = await import('../../sandbox/standalone.js');
      await runUntilStopped(() => startStandalone(options, console.log));
    });
}
