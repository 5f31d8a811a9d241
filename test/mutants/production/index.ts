import { DURABLE } from './durable';
import { EXACT } from './exact';
import { ONCE } from './once';
import { SAFE } from './safe';
import { TRUTH } from './truth';

/** Wrong services, each with one mistake against a Production rule. */
export const MUTANTS = [...DURABLE, ...ONCE, ...TRUTH, ...EXACT, ...SAFE];
