import { type Command, InvalidArgumentError } from 'commander';
import { MANNERS, type Manners } from '../../sandbox/order-api/manners';
import type { StandaloneOptions } from '../../sandbox/standalone';
import { runUntilStopped } from '../run-until-stopped';

const wholeNumberUpTo =
  (max: number, min = 0) =>
  (text: string) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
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
    .option('--quiet', 'do not show calls and records');
  for (const [name, meaning] of Object.entries(MANNERS)) {
    command.option(`--${name.replace(/[A-Z]|\d+/g, '-$&').toLowerCase()}`, meaning);
  }
  command
    .option(
      '--gateway-timeout-ms <ms>',
      'a gateway in front answers 504 after this long, and 502 for a dropped call',
      wholeNumberUpTo(3_600_000, 1),
    )
    .addHelpText(
      'after',
      '\nExample:\n  product-bff sandbox --order-api-port 8090 --kafka-port 9092 --control-port 8091',
    )
    .action(async (options: StandaloneOptions & Manners) => {
      const manners = Object.fromEntries(
        Object.entries(options).filter(([name]) => name in MANNERS || name === 'gatewayTimeoutMs'),
      );
      const { startStandalone } = await import('../../sandbox/standalone.js');
      await runUntilStopped(() => startStandalone({ ...options, manners }, console.log));
    });
}
