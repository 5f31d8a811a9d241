import type { Call, Fault, Rule } from './types';

/** The rules that are still live, in the order in which they were added. */
export class Script {
  private readonly live = new Set<{ rule: Rule; left: number }>();

  add(rule: Rule): { remove: () => void } {
    const entry = { rule, left: rule.times ?? Infinity };
    if (entry.left > 0) this.live.add(entry);
    return { remove: () => void this.live.delete(entry) };
  }

  /** The first rule that matches wins, and has one use fewer. */
  take(call: Call): Fault | undefined {
    for (const entry of this.live) {
      const { on = call.route, when } = entry.rule;
      if (!call.route || ![on].flat().includes(call.route) || (when && !when(call))) continue;
      if (--entry.left <= 0) this.live.delete(entry);
      return entry.rule;
    }
    return undefined;
  }

  clear(): void {
    this.live.clear();
  }
}
