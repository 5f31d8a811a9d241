/** The rules that are still live, in the order in which they were added. */
export class Script<Rule extends { times?: number }> {
  private readonly live = new Set<{ rule: Rule; left: number }>();

  add(rule: Rule): { remove: () => void } {
    const entry = { rule, left: rule.times ?? Infinity };
    if (entry.left > 0) this.live.add(entry);
    return { remove: () => void this.live.delete(entry) };
  }

  /** The first rule that matches wins, and has one use fewer. */
  take(matches: (rule: Rule) => boolean): Rule | undefined {
    for (const entry of this.live) {
      if (!matches(entry.rule)) continue;
      if (--entry.left <= 0) this.live.delete(entry);
      return entry.rule;
    }
    return undefined;
  }

  clear(): void {
    this.live.clear();
  }
}
