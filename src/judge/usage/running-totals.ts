/**
 * Both agents report running totals, so the last report of a session counts, not their sum. A total that
 * falls has started again from nothing, and the report before it counts too.
 */
export function finalTotals<T>(
  reports: readonly T[],
  of: (report: T) => [session: unknown, total: number],
): T[] {
  const closed: T[] = [];
  const latest = new Map<unknown, T>();
  for (const report of reports) {
    const [session, total] = of(report);
    // A crash may report zeros, which say nothing.
    if (total === 0) continue;
    const before = latest.get(session);
    if (before !== undefined && total < of(before)[1]) closed.push(before);
    latest.set(session, report);
  }
  return [...closed, ...latest.values()];
}
