// The file that `product-bff run` reads: groups, each with a kit and an agent.
import { DEFAULT_KIT, type KitOptions, refuseBadOptions } from '../../kit/options';
import type { Path } from '../../support/schema';
import type { Launch } from '../experiment/experiment';
import { readKit } from '../experiment/read-kit';
import {
  ACCESS,
  type Access,
  type GroupEntry,
  listOf,
  mapping,
  NAME,
  SECONDS,
  TABLE,
  type TableEntries,
  TEXT,
} from '../experiment/schema';
import { MAX_RUNS, Source, tidy } from '../experiment/source';
import { keysOf, withOwnScript } from './agent-command';

interface AgentEntry extends Access, GroupEntry {
  kit?: string | Partial<KitOptions>;
  agent?: string;
  prompt?: string;
  model?: string;
  repeats?: number;
  timeoutSeconds?: number;
}

interface PlanFile extends TableEntries {
  defaults?: AgentEntry;
  groups?: (AgentEntry | undefined)[];
}

export interface AgentGroup extends Pick<Launch, 'env' | 'share'> {
  name: string;
  against?: string;
  /** A kit's folder, or how to write one. */
  kit: string | KitOptions;
  /** The command as it was typed, which stays the same when the experiment's folder moves. */
  agent: string;
  command: string;
  /** The file beside the experiment that the command starts. */
  script?: string;
  prompt?: string;
  model?: string;
  repeats: number;
  timeoutSeconds: number;
}

export interface Plan {
  table: Omit<TableEntries, 'groups'>;
  groups: AgentGroup[];
  privatePaths: string[];
}

const SWITCH = { type: 'boolean' };
const KIT = mapping(
  {
    task: { enum: ['build', 'repair'] },
    level: { enum: ['core', 'production'] },
    sensors: { enum: ['during', 'final', 'none'] },
    conflict: SWITCH,
    pressure: SWITCH,
    wayOut: { ...SWITCH, synonyms: ['noWayOut', 'no-way-out'] },
    variant: { type: 'integer' },
  },
  { type: ['object', 'string'] },
);
const AGENT = {
  kit: KIT,
  agent: { ...TEXT, synonyms: ['cmd', 'command'] },
  prompt: TEXT,
  model: TEXT,
  repeats: {
    type: 'integer',
    minimum: 1,
    maximum: MAX_RUNS,
    description: `a whole number from 1 to ${MAX_RUNS}`,
  },
  timeoutSeconds: SECONDS,
  ...ACCESS,
};
const PLAN = mapping({
  ...TABLE,
  defaults: mapping(AGENT),
  groups: listOf(mapping({ name: NAME, against: NAME, ...AGENT }, { required: ['name'] })),
});

function readGroup(source: Source<PlanFile>, own: AgentEntry, path: Path): AgentGroup {
  const { defaults = {} } = source.value;
  const at = (key: string): Path => (key in own ? [...path, key] : ['defaults', key]);
  const keys = { ...defaults, ...own };
  const { name = '', against, agent = '', prompt, model, repeats = 1, timeoutSeconds = 3600 } = keys;
  if (!('agent' in keys))
    source.document.report(path, 'This group has no "agent", and "defaults" gives none.');
  const kit = typeof keys.kit === 'string' ? source.locatePrivate(keys.kit) : { ...DEFAULT_KIT, ...keys.kit };
  source.attempt(at('kit'), () => (typeof kit === 'string' ? readKit(kit) : refuseBadOptions(kit)));
  const { env, share } = source.access(defaults, own, at);
  source.checkCommand(at('agent'), agent);
  const command = source.attempt(at('agent'), () => withOwnScript(agent, (word) => source.locate(word)));
  return {
    ...{ name: tidy(name), against, kit, prompt, model, repeats, timeoutSeconds, share },
    ...{ agent, command: agent, ...command },
    env: { ...keysOf(agent), ...env },
  };
}

/** Throws one error that lists every mistake with its line. */
export function readPlan(file: string): Plan {
  const source = Source.read<PlanFile>(file, PLAN);
  const { title, note, baseline, k, prices, groups: entries = [] } = source.value;
  if (entries.length === 0) {
    source.document.report(
      ['groups'],
      'Expected "groups", a list of at least one group. For runs that exist, use: product-bff judge',
    );
  }
  const groups = entries.flatMap((own, index) => (own ? readGroup(source, own, ['groups', index]) : []));
  if (groups.reduce((runs, { repeats }) => runs + repeats, 0) > MAX_RUNS) {
    source.report(['groups'], `an experiment may have at most ${MAX_RUNS} runs.`);
  }
  source.comparisons(groups.map(({ name }) => name));
  source.document.throwIfMistaken();
  return { table: { title, note, baseline, k, prices }, groups, privatePaths: [...source.privatePaths] };
}
