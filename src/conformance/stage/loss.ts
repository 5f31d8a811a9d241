import { fatal, type RawFinding } from '../findings';
import { pause } from './clock';
import { describeAnswer, type Exchange } from './exchange';
import { healthOf } from './http';
import type { Stage } from './stage';

const HEALTH_TIMEOUT_MS = 5000;
/** A service that lets so many requests in a row go unanswered would only drag the run out. */
const UNANSWERED_IN_A_ROW = 8;

async function whyLost(stage: Stage, exchange: Exchange): Promise<string | undefined> {
  const { operation } = exchange.request;
  const wasKeptWaiting = exchange.conditions.kafka ?? exchange.calls[0]?.fault?.endsWith('hang');
  if (!wasKeptWaiting && exchange.silence?.startsWith('no answer within')) {
    const count = (stage.unanswered.get(operation) ?? 0) + 1;
    stage.unanswered.set(operation, count);
    if (count >= UNANSWERED_IN_A_ROW) return `${count} requests in a row to ${operation} got no answer`;
  }
  const { candidate, limits } = stage;
  if ((await healthOf(candidate.url, HEALTH_TIMEOUT_MS + 2 * limits.slackMs)) !== undefined) return undefined;
  // A process's connections close a moment before its end is reported.
  await pause(100);
  return candidate.death() ?? 'GET /health gets no answer either';
}

/** A candidate that has died or hangs is one failure. The checks that it cuts short count as not run. */
export async function findLoss(stage: Stage, exchange: Exchange): Promise<RawFinding[]> {
  if (exchange.answer) stage.unanswered.delete(exchange.request.operation);
  const reason = exchange.answer ? undefined : await whyLost(stage, exchange);
  stage.signal.throwIfAborted();
  if (reason === undefined) return [];
  stage.halt(`The service was lost: ${reason}.`);
  return fatal('candidate-lost', {
    expected: `an answer to ${exchange.request.operation}`,
    found: `${describeAnswer(exchange)}; ${reason}`,
    consequence: 'the remaining checks could not run',
  });
}
