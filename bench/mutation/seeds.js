// `npm run bench:seeds`: does the suite pass a right service with random delays, whatever the seed and the load?
const { loadavg } = require('node:os');
const { Worker } = require('node:worker_threads');
const { Command } = require('commander');
const pLimit = require('p-limit');
const { runService } = require('../../test/mutants/run-service');
const VARIANTS = require('../../test/mutants/variants');

async function main({ from, to, jobs, busy, variant }) {
  const service = VARIANTS.find(({ id }) => id === variant);
  if (!service)
    throw new Error(`Expected one of ${VARIANTS.map(({ id }) => id).join(', ')}, found ${variant}.`);
  const spinners = Array.from({ length: busy }, () => new Worker('for (;;);', { eval: true }));
  const interruption = new AbortController();
  const { signal } = interruption;
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interruption.abort());

  const verdicts = [];
  const run = async (seed) => {
    const result = !signal.aborted && (await runService(service, { seed, signal }));
    if (signal.aborted) return;
    verdicts.push(result.verdict);
    console.log(
      `seed ${seed}: ${result.verdict} in ${Math.round(result.durationMs / 1000)} s, at a load of ${loadavg()[0]}`,
    );
    for (const { id, findings } of result.checks)
      for (const { cause, expected, found } of findings)
        console.log(`  ${id}: ${cause}: ${expected}; found ${found}`);
  };
  const limit = pLimit(jobs);
  await Promise.all(Array.from({ length: to - from + 1 }, (_, index) => limit(run, from + index)));
  await Promise.all(spinners.map((spinner) => spinner.terminate()));
  const passes = verdicts.filter((verdict) => verdict === 'passed').length;
  console.log(`${passes} of ${verdicts.length} passed.`);
  process.exitCode = passes === to - from + 1 ? 0 : 1;
}

new Command('npm run bench:seeds --')
  .description('Run all of Core against a right variant, once for each seed.')
  .option('--from <seed>', 'the first seed', Number, 101)
  .option('--to <seed>', 'the last seed', Number, 200)
  .option('--jobs <n>', 'runs at once', Number, 3)
  .option('--busy <n>', 'cores to keep busy meanwhile', Number, 0)
  .option('--variant <id>', 'the right service', 'jittering')
  .action(main)
  .parseAsync();
