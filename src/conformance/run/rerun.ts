import { shellWord } from '../../support/escape';
import type { ConformanceOptions } from './options';

/** The command that repeats one check of a run. */
export function rerunCommand(options: ConformanceOptions, seed: number, id: string): string {
  const { program = 'product-bff conform', cmd, level, packs = [], startTimeoutMs } = options;
  const flags: [string, string | number | undefined][] = [
    ['--cmd', cmd],
    ['--cwd', cmd === undefined ? undefined : options.cwd],
    ['--url', options.url],
    ['--level', level === 'core' ? undefined : level],
    ['--edition', options.edition],
    ...packs.map((pack): [string, string] => ['--pack', pack]),
    ['--slack', options.slackMs],
    ['--start-timeout', startTimeoutMs && startTimeoutMs / 1000],
    ['--seed', seed],
    ['--only', id],
  ];
  const words = flags.flatMap(([flag, value]) =>
    value === undefined ? [] : [flag, shellWord(String(value))],
  );
  return [program, ...words].join(' ');
}
