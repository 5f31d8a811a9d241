import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { RealKafka } from '../../test/support/real-kafka';
import { allContenders } from './contenders';
import { measure, type Plan } from './measure';
import { isMissed, markdown, type Results, targets } from './report';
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
  .addOption(
    new Option(
      '--quick',
      'only the headline and the rate against stock Nest on Node 20, in about 3 minutes',
    ).implies({
      workloads: ['search-20ms', 'search'],
      servers: ['ours@20', 'stock@20'],
    }),
  )
  .addOption(new Option('--workloads <id...>', 'only these').choices(WORKLOADS.map(({ id }) => id)))
  .option('--servers <id...>', 'only those whose id holds one of these: ours, stock, floor, spring, @20, @24')
  .addOption(new Option('--connections <count...>', 'only these').choices(['1', '64', '512']))
  .option('--rounds <count>', 'rounds for each figure', Number, 3)
  .option('--seconds <count>', 'length of a round', Number, 2)
  .option('--out <dir>', 'where speed-results.md goes', '.cache/bench')
  .parse()
  .opts();

/** Writes the page, and returns it. */
function save(results: Results, plan: Plan): string {
  const machine = `${cpus().length} cores of ${cpus()[0].model}`;
  const intro = `Medians of at least ${plan.rounds} rounds of ${plan.seconds} s, on ${machine}. ± is half the range.`;
  const page = `# Speed: all figures\n\n${intro}\n\n${markdown(results)}\n`;
  mkdirSync(options.out, { recursive: true });
  writeFileSync(join(options.out, 'speed-results.md'), page);
  return page;
}

async function main() {
  const contenders = allContenders().filter(
    ({ id }) => options.servers?.some((part: string) => id.includes(part)) ?? true,
  );
  if (contenders.length === 0)
    throw new Error(`No server on Node ${process.version} or 24 matches ${options.servers}.`);
  const workloads = WORKLOADS.filter(({ id }) => options.workloads?.includes(id) ?? true).map((workload) =>
    options.quick && workload.id === 'search' ? { ...workload, connections: [64] } : workload,
  );
  const plan = {
    rounds: options.rounds,
    seconds: options.seconds,
    connections: options.connections?.map(Number),
  };
  const rig = await startRig();
  const startsMs = options.quick
    ? {}
    : await measureStarts(contenders, rig.settings, START_FACTOR * plan.rounds);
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

  const missed = targets(results).some(isMissed);
  const voided = results.cells.some(({ contender, voided }) => contender.startsWith('ours') && voided > 0);
  process.exitCode = missed || voided ? 1 : 0;
}

process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
main().catch((error) => {
  console.error(error.message);
  process.exit(2);
});
