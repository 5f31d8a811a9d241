import type { Contender } from './contenders';
import { startServer } from './server';

/** Launches each server alone, in turn. A first round, which fills the caches, does not count. */
export async function measureStarts(
  contenders: Contender[],
  settings: Record<string, string>,
  rounds: number,
) {
  const startsMs: Record<string, number[]> = {};
  for (let round = 0; round <= rounds; round++) {
    for (const contender of contenders) {
      const server = await startServer(contender, settings);
      await server.stop();
      if (round > 0) (startsMs[contender.id] ??= []).push(server.startMs);
    }
  }
  return startsMs;
}
