import type { Random } from '../random';

/** The times that a candidate is held to. */
export interface Limits {
  orderApiMs: number;
  publishMs: number;
  slackMs: number;
}

export interface SeededSettings {
  apiKey: string;
  topic: string;
  orderApiMs: number;
  publishMs: number;
}

export const DEFAULT_SLACK_MS = 500;
export const DEFAULTS = { topic: 'product-queries', orderApiMs: 1000, publishMs: 2000 };

/** The timeouts lie above their defaults, so a service that ignores them gives up early, which no load can excuse. */
export function drawSettings(random: Random): SeededSettings {
  return {
    apiKey: random.word(28),
    topic: `${random.word(6)}-${random.word(8)}`,
    orderApiMs: random.integer(1200, 1300),
    publishMs: random.integer(2650, 2800),
  };
}

// Settings of the evaluator's own must not steer the service, and npm keeps the command line, seed and all.
const NOT_INHERITED =
  /^(PORT|HOST|PUBLIC_BASE_PATH|DATABASE_URL|(ORDER_API|KAFKA|MONITOR)_.*|MAX_(PENDING_MONITORS|IN_FLIGHT)|npm_lifecycle_script|npm_config_(argv|seed|call))$/;

export function candidateEnvironment(
  base: NodeJS.ProcessEnv,
  settings: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  const inherited = Object.fromEntries(Object.entries(base).filter(([name]) => !NOT_INHERITED.test(name)));
  if (Object.keys(base).some((name) => /^(http|all)_proxy$/i.test(name))) {
    const direct = [base.no_proxy ?? base.NO_PROXY, '127.0.0.1,localhost'].filter(Boolean).join(',');
    Object.assign(inherited, { NO_PROXY: direct, no_proxy: direct });
  }
  return { ...inherited, ...settings };
}
