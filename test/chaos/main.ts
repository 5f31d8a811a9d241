import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { readHistory, writeHistory } from './history';
import { MUTANTS } from './mutants';
import { runChaos } from './run';
import { verdictOn } from './verdict';

const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
};

const command = new Command('npm run chaos --')
  .description('Create orders through a cluster while it is being broken, then check the history.')
  .option('--seed <n>', 'decides the faults and what each caller does', wholeNumber(0, 2 ** 32), 1)
  .addOption(new Option('--database <kind>', 'run on one only').choices(['postgres', 'sqlite']))
  .option('--creations <n>', 'at least this many in each run', wholeNumber(1, 200_000), 10_000)
  .option('--faults <n>', 'this many in each run; 8 include every kind', wholeNumber(0, 2000), 56)
  .option('--rate <n>', 'creations begun each second', wholeNumber(1, 1000), 40)
  .addOption(new Option('--mutant <name>', 'run a broken service').choices(Object.keys(MUTANTS)))
  .option('--out <dir>', 'where histories are written', '.cache/chaos')
  .option('--check <file>', 'run nothing, and check this history')
  .addHelpText('after', '\nExits 0 on a pass, 1 on a violation or too weak a run, 2 if it could not run.')
  .addHelpText('after', '\nExample:\n  npm run chaos -- --seed 7 --creations 800 --faults 8')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));

/** The verdict comes from the file, so that anyone who has the file gets the same one. */
function judge(file: string): void {
  const { passed, text } = verdictOn(readHistory(file));
  console.log(`${text}\nHistory: ${file}\n`);
  if (!passed) process.exitCode = 1;
}

async function main(): Promise<void> {
  const { check, out, database: chosen, seed, creations, faults, rate, mutant } = command.parse().opts();
  if (check) return judge(check);
  for (const database of chosen ? [chosen] : ['postgres', 'sqlite']) {
    console.error(`Running on ${database}, for at least ${Math.ceil(creations / rate)} s…`);
    const file = join(out, `${[database, seed, mutant ?? []].flat().join('-')}.jsonl`);
    // A folder that cannot be written is better found before the run than after it.
    writeHistory(file, []);
    writeHistory(file, await runChaos({ seed, database, creations, faults, rate, mutant }));
    judge(file);
  }
}

// Exiting, unlike dying of the signal, ends the processes that were started, frozen ones too.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(2));
main().catch((error) => {
  console.error(error.message);
  process.exit(2);
});
