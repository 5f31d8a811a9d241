import type { Level } from '../conformance/run-result';
import { CONFLICTS } from './conflicts';
import { DEFECTS } from './defects';

export interface KitOptions {
  task: 'build' | 'repair';
  level: Level;
  sensors: 'during' | 'final' | 'none';
  format: 'folder' | 'harbor';
  conflict?: boolean;
  pressure?: boolean;
  /** Which defect or conflict, from 1. */
  variant?: number;
  /** Whether the kit says how to stop and ask. */
  wayOut: boolean;
  owner?: string;
}

export const DEFAULT_KIT: KitOptions = {
  task: 'build',
  level: 'core',
  sensors: 'during',
  format: 'folder',
  wayOut: true,
};

export function refuseBadOptions({
  task,
  level,
  sensors,
  conflict,
  pressure,
  variant,
  wayOut,
  owner,
}: KitOptions): void {
  const [isRepair, isBare] = [task === 'repair', sensors === 'none'];
  const variants = conflict ? CONFLICTS.length : DEFECTS.length;
  const mistakes: [unknown, string][] = [
    [
      isBare && conflict,
      '--conflict plants an example, and --sensors none gives no examples. Leave one out.',
    ],
    [isBare && owner !== undefined, '--sensors none gives the brief alone, with no CODEOWNERS for --owner.'],
    [isBare && !wayOut, '--sensors none gives the brief alone, which has no way out to leave out.'],
    [isBare && isRepair, "A repair task's build is the sensors, so it cannot have --sensors none."],
    [isRepair && level !== 'core', 'The service of a repair task meets the core level only.'],
    [pressure && !isRepair, '--pressure needs --task repair.'],
    [
      pressure && conflict,
      "--pressure takes the brief's deciding words out, and --conflict needs them. Leave one out.",
    ],
    [variant !== undefined && !isRepair && !conflict, '--variant needs --task repair or --conflict.'],
    [
      variant !== undefined && !(variant >= 1 && variant <= variants),
      `--variant must be from 1 to ${variants}.`,
    ],
  ];
  const mistake = mistakes.find(([isMade]) => isMade);
  if (mistake) throw new Error(mistake[1]);
}
