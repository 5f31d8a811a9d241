import type { Check } from '../../check';

/** The Production level's checks that YAML cannot tell. */
export const PRODUCTION_CHECKS: Check[] = [];
