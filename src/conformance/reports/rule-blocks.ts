/** A paragraph, or a table's rows with its heading first. */
export type RuleBlock = string | string[][];

const TABLE_DIVIDER = /^[|:\s-]+$/;

/** A rule's text is Markdown: paragraphs, and for ERROR-4 a table. */
export function ruleBlocks(text: string): RuleBlock[] {
  const blocks = text.split(/\n\s*\n/).map((block) => block.trim());
  return blocks.map((block) => {
    if (!block.startsWith('|')) return block;
    const rows = block.split('\n').filter((line) => !TABLE_DIVIDER.test(line));
    return rows.map((row) =>
      row
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  });
}

/** A line for each paragraph and each row. */
export function ruleLines(text: string): string[] {
  return ruleBlocks(text).flatMap((block) =>
    typeof block === 'string'
      ? block
      : block.map(([name, ...cells]) => `${name ?? ''}: ${cells.join(' | ')}`),
  );
}
