import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, CommanderError } from 'commander';

/** What each file in `commands/` exports. The file's name is the command's name. */
interface CommandFile {
  define: (command: Command) => void;
}

/** Bad usage, or a fault of ours. Exit code 1 is kept for verdicts. */
const EXIT_CANNOT_RUN = 2;
const COMMANDS_DIR = join(__dirname, 'commands');

/** Only the named command is loaded, so that `serve` carries none of the others' code. */
function commandsToLoad(named: string | undefined): string[] {
  const all = readdirSync(COMMANDS_DIR)
    .filter((file) => file.endsWith('.js'))
    .map((file) => file.slice(0, -'.js'.length));
  return named !== undefined && all.includes(named) ? [named] : all;
}

async function main(): Promise<void> {
  const manifest = readFileSync(join(__dirname, '../../package.json'), 'utf8');
  const { version, description } = JSON.parse(manifest) as { version: string; description: string };
  const program = new Command('product-bff').description(description).version(version).exitOverride();
  program.addHelpText('after', '\nExample:\n  product-bff demo');

  for (const name of commandsToLoad(process.argv[2])) {
    const file = (await import(join(COMMANDS_DIR, `${name}.js`))) as CommandFile;
    file.define(program.command(name));
  }
  await program.parseAsync();
}

// A reader that closes the pipe early, as `head` does, has simply seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // The service's log has a listener of its own, and outlives any trouble.
  if (error.code !== 'EPIPE' && process.stdout.listenerCount('error') === 1) throw error;
});

main().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : EXIT_CANNOT_RUN);
  console.error(error instanceof Error ? error.message : String(error));
  process.exit(EXIT_CANNOT_RUN);
});
