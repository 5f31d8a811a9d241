// An operation that does not exist is one defect, however many checks meet it and whatever each makes of it.
import type { RawFinding } from '../findings';
import { type Exchange, isCreation } from '../stage/exchange';
import { MONITOR, ORDERS, SEARCH } from '../stage/request';

const RULES = {
  [SEARCH]: 'SEARCH-1',
  [ORDERS]: 'ORDERS-1',
  [MONITOR]: 'MONITOR-2',
  'POST /products': 'CREATE-1',
  'POST /orders': 'CREATE-1',
};
const NO_SUCH_ROUTE = [404, 405, 501];

/** The operations to which every request of a run, valid or not, got "no such route" and led to no call. */
export function missingOperations(exchanges: readonly Exchange[]): Map<string, RawFinding> {
  const isUnrouted = ({ answer, calls }: Exchange): boolean =>
    calls.length === 0 && NO_SUCH_ROUTE.includes(answer?.status ?? 0);
  // An unknown monitor is 404 too, so that tells nothing unless a creation should have made one.
  const isMonitorDue = exchanges.some((one) => isCreation(one) && one.calls[0]?.fault?.endsWith('hang'));
  const missing = new Map<string, RawFinding>();
  for (const [operation, rule] of Object.entries(RULES)) {
    const answered = exchanges.filter(({ request, answer }) => request.operation === operation && answer);
    if (answered.length === 0 || !answered.every(isUnrouted)) continue;
    if (operation === MONITOR && !isMonitorDue) continue;
    const summary = `${operation} is not implemented`;
    missing.set(operation, { cause: `not-implemented:${operation}`, rule, summary, expected: '', found: '' });
  }
  return missing;
}
