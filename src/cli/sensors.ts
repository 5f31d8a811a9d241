// The entry of a kit's sensors.cjs: the commands that judge a service, and none that holds ours.
import { appendFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { Command, CommanderError } from 'commander';
import { WRITTEN_CHECKS } from '../conformance/checks';
import { TRACE_FILE } from '../kit/manifest';
import { shellWord } from '../support/escape';
import { readText } from '../support/files';
import { define as defineConform } from './commands/conform';
import { define as defineExamples } from './commands/examples';
import { define as defineGuard } from './commands/guard';
import { define as defineSandbox } from './commands/sandbox';

const EXIT_CANNOT_RUN = 2;
const NEEDS_SQLITE = 'storage/no-202-without-a-monitor';
const PROGRAM = `node ${shellWord(relative('.', __filename))}`;

function kitLevel(): string {
  const manifest = join(dirname(__filename), 'kit.json');
  try {
    const { level } = JSON.parse(readText(manifest)) as { level: unknown };
    if (level === 'core' || level === 'production') return level;
  } catch {
    // Missing and damaged have the same remedy.
  }
  throw new Error(`${manifest} is missing or damaged. The sensors need it, and the specs, beside them.`);
}

/** Node 20 has no way to take SQLite's lock. The judge runs this check all the same. */
function leaveOutWhatNeedsSqlite(): void {
  const index = WRITTEN_CHECKS.findIndex(({ id }) => id === NEEDS_SQLITE);
  if (index < 0 || isBuiltin('node:sqlite')) return;
  WRITTEN_CHECKS.splice(index, 1);
  console.error(`Left out: ${NEEDS_SQLITE}, which needs Node 22.13 or later. Its rules still count.`);
}

function noteRun(): void {
  const line = JSON.stringify({ at: new Date().toISOString(), arguments: process.argv.slice(2) });
  try {
    appendFileSync(join(dirname(__filename), TRACE_FILE), `${line}\n`);
  } catch {
    // The sensors work from a folder that cannot be written, too.
  }
}

function addConform(command: Command): void {
  defineConform(command);
  command.description("test your service from outside, at this kit's level");
  command.hook('preAction', () => {
    const level = kitLevel();
    const asked = command.opts<{ level?: string }>().level ?? level;
    if (asked === 'production' && level === 'core') throw new Error('This kit has the core level only.');
    if (asked === 'production') leaveOutWhatNeedsSqlite();
    if (!command.getOptionValue('list')) noteRun();
    command
      .setOptionValue('examplesDecide', true)
      .setOptionValue('level', asked)
      .setOptionValue('program', `${PROGRAM} conform`);
  });
}

function addGuard(command: Command): void {
  defineGuard(command);
  // A kit has what `guard init` would write.
  (command.commands as Command[]).length = 0;
}

const program = new Command(PROGRAM)
  .description('Sensors for the service that BRIEF.md describes')
  .exitOverride()
  .configureOutput({
    writeOut: (text) => process.stdout.write(text.replaceAll('product-bff ', `${PROGRAM} `)),
  })
  .addHelpText('after', '\nExample:\n  product-bff conform --cmd "bash start.sh"');
addConform(program.command('conform'));
defineExamples(program.command('examples'));
defineSandbox(program.command('sandbox'));
addGuard(program.command('guard'));

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : EXIT_CANNOT_RUN);
  console.error(error instanceof Error ? error.message : String(error));
  process.exit(EXIT_CANNOT_RUN);
});
