import type { Check } from '../check';
import { CROWD_CHECKS } from './crowds';
import { DIALECT_CHECKS } from './dialects';
import { OPEN_CALL_CHECK } from './open-calls';
import { OUTAGE_CHECKS } from './outages';
import { OVERLAP_CHECKS } from './overlaps';
import { PRODUCTION_CHECKS } from './production/index';
import { SEQUENCE_CHECKS } from './sequences';
import { SIZE_CHECKS } from './sizes';
import { TIMEOUT_CHECKS } from './timeouts';
import { WEAR_CHECKS } from './wear';

/** The checks written in TypeScript: races and loops, which YAML tells badly. */
export const WRITTEN_CHECKS: Check[] = [
  ...CROWD_CHECKS,
  OPEN_CALL_CHECK,
  ...OUTAGE_CHECKS,
  ...SIZE_CHECKS,
  ...DIALECT_CHECKS,
  ...OVERLAP_CHECKS,
  ...SEQUENCE_CHECKS,
  ...TIMEOUT_CHECKS,
  ...WEAR_CHECKS,
  ...PRODUCTION_CHECKS,
];
