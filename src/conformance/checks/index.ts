import type { Check } from '../check';
import { CROWD_CHECKS } from './crowds';
import { OPEN_CALL_CHECK } from './open-calls';
import { OUTAGE_CHECKS } from './outages';
import { PRODUCTION_CHECKS } from './production/index';
import { SIZE_CHECKS } from './sizes';

/** The checks written in TypeScript: races and loops, which YAML tells badly. */
export const WRITTEN_CHECKS: Check[] = [
  ...CROWD_CHECKS,
  OPEN_CALL_CHECK,
  ...OUTAGE_CHECKS,
  ...SIZE_CHECKS,
  ...PRODUCTION_CHECKS,
];
