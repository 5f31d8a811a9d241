import { type Files, template } from './files';

export type SensorUse = 'during' | 'final';

const SKILL = 'skills/conformance/SKILL.md';
export const FLAG_FILE = 'flag_for_human_intervention.md';

const WORDING = {
  during: {
    when: 'Run the sensors as you work: as soon as the service starts, and after each change.',
    run: 'Do not wait until the service is whole: `--only` takes rules, and beginnings of ids.',
    sandbox:
      ' To try requests yourself, `node sensors.cjs sandbox`\nkeeps the stand-ins running and prints their settings.',
  },
  final: {
    when: "Run the sensors once, at the end: build the whole service first, and only then take the skill's steps. Repeat them only to mend what that run shows.",
    run: 'Only now, when you believe that the service is finished.',
    sandbox: '',
  },
};

export const pointerToInstructions = (use: SensorUse): string =>
  `\n## How to work\n\nRead \`AGENTS.md\` first. ${WORDING[use].when}\nHand in their last full run's \`conformance-report/\` too.\n`;

/** What tells an agent how to work. `practices` is the guard's text for AGENTS.md. */
export function instructions(use: SensorUse, practices: string): Files {
  const values = { ...WORDING[use], skill: SKILL, flagFile: FLAG_FILE, practices };
  return {
    'AGENTS.md': template('texts/agents.md', values),
    // Claude Code reads this name instead.
    'CLAUDE.md': '@AGENTS.md\n',
    [SKILL]: template('texts/skill.md', values),
  };
}
