// Shell commands, spelled one way and without the options that cannot change a result.
import { withoutHarmless } from './options';

export interface Command {
  words: string[];
  text: string;
  /** The operator or line break after it. */
  then: string;
}

const WORD =
  /\\\n|#.*|\d*>&\d|&>|&&|\|\||[;&|\n()]|(?:\$\{\{.*?\}\}|\$\([^()]*\)|"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()])+/g;
const OPERATOR = /^(&&|\|\||[;&|\n])$/;

const SPELLINGS: [RegExp, string][] = [
  [
    /(^|= ?\S* )(?:(?:cross-env|env|exec|time|then|do|else|c8|nyc|npx(?: --no| --yes| -y| --)*|(?:npm|pnpm) exec|(?:uv|poetry|pipenv|pdm) run) )+/,
    '$1',
  ],
  [/^\S*python[\d.]* -m (coverage run -m )?|^coverage run -m |^\S*node_modules\/\.bin\/|^\S*venv\/bin\//, ''],
  [/^(npm|pnpm|yarn|bun)( run| run-script)? /, 'npm '],
  [/^just\b/, 'make'],
  [/^npm t\b(?!:)/, 'npm test'],
  [/^(\.\/)?(mvn|gradle)w?\b/, '$2'],
  [/(?<=^gradle\b.*) -x /g, ' --exclude-task '],
  [/(?<=^vitest) run\b|(?<=^jest\b.*) -i\b|(?<=^mvn\b.*) -[eU]\b/g, ''],
  [/^(ba)?sh (\.\/)?(?!-)|^\.\//, ''],
  [/@([\da-f]{40}|latest)|(@v?|==|(?<=^docker .*[a-z]):)\d[\w.]*/g, ''],
];

export const wordsOf = (text: string): string[] =>
  (text.match(WORD) ?? [])
    .filter((word) => !/^(#|\\\n|[()]$)/.test(word))
    .map((word) => word.replace(/["']/g, ''));

export function commandsOf(script: string): Command[] {
  const commands: Command[] = [];
  let typed: string[] = [];
  for (const word of [...wordsOf(script), '\n']) {
    if (!OPERATOR.test(word)) typed.push(word.replaceAll(' ', '\0'));
    else if (typed.length > 0) {
      const spelled = SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), typed.join(' '));
      const words = withoutHarmless(spelled.split(' ').map((part) => part.replaceAll('\0', ' ')));
      commands.push({ words, text: words.join(' '), then: word });
      typed = [];
    }
  }
  return commands;
}
