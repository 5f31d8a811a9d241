import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { RealKafka } from '../../test/support/real-kafka';
import { chart } from './chart';
import { allContenders } from './contenders';
import { HEADLINE_FACTOR, measure, type Plan } from './measure';
import { markdown, type Results, targets } from './report';
import { startRig } from './rig';
import { startServer } from './server';
import { measureStarts } from './start-up';
import { timeoutsFor, WORKLOADS } from './workloads';

/** A start is one sample, where a round of load is thousands, so it gets this many times the rounds. */
const START_FACTOR = 3;

const options = new Command('npm run bench --')
  .description(
    'Measure our service beside stock Nest, bare Node and Spring Boot. All of it takes about 40 minutes.',
  )
  .addOption(new Option('--workloads <id...>', 'only these').choices(WORKLOADS.map(({ id }) => id)))
  .option('--servers <id...>', 'only those whose id holds one of these: ours, stock, floor, spring, @20, @24')
  .addOption(new Option('--connections <count...>', 'only these').choices(['1', '64', '512']))
  .option('--rounds <count>', 'rounds for each figure', Number, 3)
  .option('--seconds <count>', 'length of a round', Number, 2)
  .option('--out <dir>', 'where speed-results.md and speed.svg go', '.cache/bench')
  .parse()
  .opts();

/** Writes the page and the chart, and returns the page. */
function save(results: Results, plan: Plan): string {
  const method = `${plan.rounds} rounds of ${plan.seconds} s (${plan.rounds * HEADLINE_FACTOR} for the targets' row, ${plan.rounds * START_FACTOR} for start-up), on ${cpus().length} cores of ${cpus()[0].model}`;
  const intro = `Written by \`npm run bench\`: medians of ${method}. ± is half the range. [speed.md](speed.md) has the method.`;
  const page = `# Speed: all figures\n\n${intro}\n\n${markdown(results)}\n`;
  mkdirSync(options.out, { recursive: true });
  writeFileSync(join(options.out, 'speed-results.md'), page);
  writeFileSync(join(options.out, 'speed.svg'), chart(results));
  return page;
}

async function main() {
  const contenders = allContenders().filter(
    ({ id }) => options.servers?.some((part: string) => id.includes(part)) ?? true,
  );
  const workloads = WORKLOADS.filter(({ id }) => options.workloads?.includes(id) ?? true);
  const plan = {
    rounds: options.rounds,
    seconds: options.seconds,
    connections: options.connections?.map(Number),
  };
  const rig = await startRig();
  const startsMs = await measureStarts(contenders, rig.settings, START_FACTOR * plan.rounds);
  const results: Results = { cells: [], startsMs };

  for (const launch of new Set(workloads.map((workload) => workload.launch))) {
    const kafka = launch === 'real-kafka' ? await RealKafka.start() : undefined;
    const settings = {
      ...rig.settings,
      ...timeoutsFor(launch),
      ...(kafka && { KAFKA_BOOTSTRAP_SERVERS: kafka.address }),
    };
    const servers = [];
    try {
      for (const contender of contenders) servers.push(await startServer(contender, settings));
      for (const workload of workloads.filter((other) => other.launch === launch)) {
        results.cells.push(...(await measure(workload, servers, rig, plan)));
        // An interrupted run keeps what it has measured.
        save(results, plan);
      }
    } finally {
      await Promise.all([...servers.map((server) => server.stop()), kafka?.stop()]);
    }
  }
  rig.close();

  console.log(save(results, plan));

  const missed = targets(results).some(({ value, must = 0 }) => value < must);
  const voided = results.cells.some(({ contender, voided }) => contender.startsWith('ours') && voided > 0);
  process.exitCode = missed || voided ? 1 : 0;
}

process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
main().catch((error) => {
  console.error(error.message);
  process.exit(2);
});
