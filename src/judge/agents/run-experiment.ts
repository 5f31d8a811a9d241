// What `product-bff run` does: writes the kits, runs the agents, lists their runs in runs.yaml, and judges that file.
import { setMaxListeners } from 'node:events';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { stringify } from 'yaml';
import { eachAtOnce } from '../../support/each-at-once';
import { writeKit } from '../../kit/kit';
import type { Practices } from '../../kit/practices';
import { kindOf } from '../../support/files';
import { counted, oneLine } from '../../support/text';
import { refuseBadChecks } from '../chosen-checks';
import { findBubblewrap } from '../contain/isolation';
import type { Containment } from '../contain/workspace';
import { readExperiment } from '../experiment/read-experiment';
import { readKit } from '../experiment/read-kit';
import type { RunEntry } from '../experiment/schema';
import { digestOf } from '../inspect/fingerprint';
import { judgeAloud, type JudgeArguments, untilInterrupted } from '../judge';
import { OutFolder } from '../out-folder';
import { AgentRun } from './agent-run';
import { type AgentGroup, readPlan } from './read-plan';

const RUNS_FILE = 'runs.yaml';

export type RunArguments = JudgeArguments & { agents?: number };

/** Groups with the same options share a kit, and a resumed experiment keeps its kits. */
function kitFolder({ kit }: AgentGroup, out: string, practices: Practices): string {
  if (typeof kit === 'string') return kit;
  const dir = join(
    out,
    'kits',
    `${kit.task}-${kit.sensors}-${digestOf(Object.entries(kit).sort()).slice(0, 8)}`,
  );
  if (kindOf(dir) === 'missing') writeKit(dir, kit, practices);
  return dir;
}

async function runAgents(
  runs: AgentRun[],
  jobs: number,
  containment: Containment,
  signal: AbortSignal,
): Promise<RunEntry[]> {
  const entries = new Map<AgentRun, RunEntry>();
  console.log(`${counted(runs.length, 'run')} of agents, ${jobs} at a time.`);
  // Groups take turns, so that a provider's bad hour does not fall on one of them.
  await eachAtOnce(
    runs.toSorted((a, b) => a.repeat - b.repeat),
    jobs,
    async (run) => {
      const earlier = run.earlier();
      if (!earlier) console.log(`Starting ${oneLine(run.id)}`);
      const outcome = earlier ?? (await run.run(containment, signal));
      entries.set(run, run.entry(outcome));
      const ending = `${outcome.failure ?? 'ended'} after ${Math.round(outcome.seconds)} s${earlier ? ' (resumed)' : ''}`;
      console.log(`[${entries.size}/${runs.length}] ${oneLine(run.id)} ${ending}`);
    },
  );
  return runs.flatMap((run) => entries.get(run) ?? []);
}

export async function runExperiment(
  file: string,
  options: RunArguments,
  practices: Practices,
): Promise<number> {
  const { table, groups, privatePaths } = readPlan(file);
  const { packs = [], only, isolate = true, agents = Math.min(availableParallelism(), 8) } = options;
  // Whatever would stop the judging must stop us before any agent is paid for.
  refuseBadChecks({ level: 'production', packs, only });
  if (options.check) {
    for (const { name, repeats, command } of groups)
      console.log(oneLine(`${name}: ${counted(repeats, 'run')} of ${command}`));
    console.log(`No mistakes: ${counted(groups.length, 'group')}.`);
    return 0;
  }
  const bubblewrap = isolate ? findBubblewrap() : undefined;

  const out = new OutFolder(options.out, [], ['kits', 'runs', 'work', RUNS_FILE]);
  return untilInterrupted(async (signal) => {
    setMaxListeners(0, signal);
    out.clearTable();
    const planned = groups.map((group) => {
      const dir = kitFolder(group, out.dir, practices);
      const kit = readKit(dir);
      const runs = Array.from(
        { length: group.repeats },
        (_, index) => new AgentRun(group, index + 1, kit, out.dir),
      );
      return { runs, entry: { name: group.name, against: group.against, kit: relative(out.dir, dir) } };
    });
    const hidden = [...privatePaths, out.dir, ...packs.map((pack) => resolve(pack))];
    const runs = await runAgents(
      planned.flatMap((one) => one.runs),
      agents,
      { bubblewrap, privatePaths: hidden },
      signal,
    );

    const listed = {
      ...table,
      title: table.title ?? basename(file),
      groups: planned.map(({ entry }) => entry),
      runs,
    };
    const runsFile = join(out.dir, RUNS_FILE);
    writeFileSync(
      runsFile,
      `# Written by product-bff run, for product-bff judge.\n${stringify(listed, { aliasDuplicateObjects: false })}`,
    );
    const experiment = readExperiment(runsFile);
    experiment.privatePaths.push(...privatePaths);
    return judgeAloud(experiment, options, signal);
  }).finally(() => out.close());
}
