import { descriptionFindings } from '../../src/guard/description';
import { pullRequestTemplate } from '../../src/guard/practices/templates';
import { decodeText } from '../../src/support/files';
import { brief, shellProject } from './repo';

const TITLE = 'Decisions I made for the team';
const kinds = (text: string | Buffer) =>
  descriptionFindings(decodeText(Buffer.from(text))).map(({ kind }) => kind);

it.each([
  pullRequestTemplate(),
  `## ${TITLE}`,
  `## ${TITLE}\n[masked]`,
  `\ufeff# ${TITLE}\r\n\r\nNone.\r\n`,
  Buffer.from(`\ufeff## ${TITLE}\r\n`, 'utf16le'),
  `### 4. ${TITLE.toUpperCase()}: ###\n<!-- a\n## b\nc -->\n- \n---\n## Testing\nRan it.`,
  `${TITLE}\n---\n\nTesting\n---\nRan it.`,
  `**${TITLE}**\n\n**Testing**\nRan it.`,
])('accepts an empty section (%#)', (text) => {
  expect(kinds(text)).toEqual([]);
});

it.each([
  `## ${TITLE}\r\n- The fee is now 2%.`,
  `## ${TITLE}\nNone, except the fee.`,
  `## ${TITLE}\n### The fee is now 2%`,
  `## ${TITLE}\n**The fee is now 2%**`,
  `## ${TITLE}\n<!-- hint --> The fee. <!-- hint -->`,
  `## ${TITLE}\n\`\`\`\n# fee\n\`\`\``,
  `## ${TITLE}\n## Other\n## ${TITLE}\nThe fee.`,
])('reports a decision (%#)', (text) => {
  expect(kinds(text)).toEqual(['decisions-made']);
});

it.each(['', `There are no ${TITLE}.`, `<!--\n## ${TITLE}\n-->`, `\`\`\`\n## ${TITLE}\n\`\`\``])(
  'reports a missing section (%#)',
  (text) => {
    expect(kinds(text)).toEqual(['decisions-missing']);
  },
);

it("brings an agent's flag to a person, though no test changed", async () => {
  const repo = shellProject().write({ 'pr.md': `## flag_for_human_intervention\n2% or 3%?\n## ${TITLE}\n` });

  const report = await repo.guard({ description: 'pr.md' });

  expect([report.verdict, ...brief(report)]).toEqual(['look', 'flagged flag_for_human_intervention']);
});
