// `npm run mutants`: runs each mutant against the checks that it names, and prints the table.
require('../../scripts/run-ts');
const { constants } = require('node:os');
const { Command, InvalidArgumentError, Option } = require('commander');
const { closest } = require('fastest-levenshtein');
const pLimit = require('p-limit');
const { freshSeed } = require('../../dist/conformance/random');
const { plan } = require('../../dist/conformance/run-conformance');
const { colors } = require('../../dist/support/colors');
const { LEVELS, MUTANTS } = require('./levels');
const { runService } = require('./run-service');
const { whyNotCaught } = require('./verdict');

/** More misses than this are not the fault of a busy machine. */
const MAX_REPEATS = 5;

function wholeNumber(least) {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number of at least ${least}.`);
  };
}

function choose(ids, level) {
  const offered = MUTANTS.filter((mutant) => level === undefined || mutant.level === level);
  const known = offered.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    throw new Error(
      `No ${level ?? 'known'} mutant is called "${unknown}". Did you mean "${closest(unknown, known)}"?`,
    );
  }
  return offered.filter(({ id }) => ids.length === 0 || ids.includes(id));
}

/** Those whose checks wait longest start first, so that the others run beside them. */
function slowestFirst(mutants) {
  const { checks } = plan({ level: 'production' });
  const long = new Set(checks.filter(({ waits }) => waits === 'long').map(({ id }) => id));
  const isSlow = (mutant) => mutant.checks.some((id) => long.has(id));
  return mutants.toSorted((a, b) => isSlow(b) - isSlow(a));
}

function row(mutant, result, misses, { idWidth, verbose }) {
  const verdict = misses.length === 0 ? colors.green('caught') : colors.red('MISSED');
  const findings = result.checks.flatMap(({ id, findings }) =>
    findings.map(({ rule, expected, found }) => `${id}: ${rule}: expected ${expected}; found ${found}`),
  );
  const took = verbose && result.durationMs ? ` (${Math.round(result.durationMs / 1000)} s)` : '';
  const notes = [...misses, ...(verbose || misses.length > 0 ? findings : [])];
  return [
    `${verdict}  ${mutant.rule.padEnd(9)}  ${mutant.id.padEnd(idWidth)}  ${mutant.checks.join(', ')}${took}`,
    ...notes.map((note) => `          ${note.replace(/\p{Cc}+/gu, ' ')}`),
  ].join('\n');
}

async function main(ids, { level, jobs, seed = freshSeed(), slack: slackMs, verbose, list }) {
  const mutants = choose(ids, level);
  const idWidth = Math.max(...mutants.map(({ id }) => id.length));
  if (list) {
    for (const { id, rule, mistake } of mutants)
      console.log(`${rule.padEnd(9)}  ${id.padEnd(idWidth)}  ${mistake}`);
    return 0;
  }

  // The services run in process groups of their own, so Ctrl-C reaches them only through the suite.
  const interruption = new AbortController();
  const { signal } = interruption;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort(name));

  const startedAtMs = Date.now();
  const missed = [];
  const judge = async (mutant) => {
    if (signal.aborted) return;
    const options = { level: mutant.level, only: mutant.checks, seed, slackMs, signal };
    const result = await runService(mutant, options).catch((error) => ({
      verdict: 'harness-error',
      reason: error.message,
      checks: [],
    }));
    if (signal.aborted) return;
    const misses = whyNotCaught(mutant, result);
    if (misses.length > 0) missed.push(mutant);
    console.log(row(mutant, result, misses, { idWidth, verbose }));
  };

  console.log(colors.bold(`Result  ${'Rule'.padEnd(9)}  ${'Mutant'.padEnd(idWidth)}  Checks that must fail`));
  const limit = pLimit(jobs);
  await Promise.all(slowestFirst(mutants).map((mutant) => limit(judge, mutant)));
  // A busy machine can hide a mistake in timing: its delays pass for jitter, for one.
  if (missed.length > 0 && missed.length <= MAX_REPEATS && Math.min(jobs, mutants.length) > 1) {
    console.log('\nAgain, one at a time:');
    for (const mutant of missed.splice(0)) await judge(mutant);
  }
  if (signal.aborted) return 128 + constants.signals[signal.reason];

  const seconds = Math.round((Date.now() - startedAtMs) / 1000);
  console.log(
    `\n${mutants.length - missed.length} of ${mutants.length} caught in ${seconds} s, with seed ${seed}.`,
  );
  if (missed.length === 0) return 0;
  console.log(
    `Run the others again: npm run mutants -- --seed ${seed} ${missed.map(({ id }) => id).join(' ')}`,
  );
  return 1;
}

new Command('npm run mutants --')
  .description('Run each mutant of the service against the checks that must catch it.')
  .argument('[id...]', 'only these mutants')
  .addOption(new Option('--level <level>', "only this level's mutants").choices(LEVELS))
  .option('--jobs <n>', 'mutants to run at once', wholeNumber(1), 16)
  .option('--seed <n>', 'replay the data and settings of an earlier run', wholeNumber(0))
  .option('--slack <ms>', 'added to every time limit', wholeNumber(100))
  .option('--verbose', 'show what each check found')
  .option('--list', 'list the mutants and their mistakes instead of running them')
  .addHelpText('after', '\nExample:\n  npm run mutants -- --verbose type-id-header')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .action(async (ids, options) => {
    process.exitCode = await main(ids, options);
  })
  .parseAsync()
  .catch((error) => {
    console.error(error.message);
    process.exitCode = 2;
  });
