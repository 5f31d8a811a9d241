// JavaScript, JSON, Python, Go, Java and Gradle's scripts, as the words and marks that a formatter leaves alone.

export interface Token {
  text: string;
  /** Counted from 0. */
  line: number;
  startsLine: boolean;
}

export type Language = 'script' | 'json' | 'python' | 'braces';

const LANGUAGES: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, 'script'],
  [/\.json[c5]?$/, 'json'],
  [/\.py$/, 'python'],
  [/\.(go|java|kts?|gradle)$/, 'braces'],
];
export const languageOf = (path: string): Language | undefined =>
  LANGUAGES.find(([name]) => name.test(path))?.[1];

const REST = String.raw`"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|\d+\.\d+\b|[\p{L}\p{N}_$]+|[^]`;
const PYTHON = new RegExp(String.raw`(\s+|\\\n|#.*)|"""[^]*?"""|'''[^]*?'''|${REST}`, 'uy');
const BRACES = new RegExp(
  String.raw`(\s+|(?<!:)//.*|/\*[^]*?(?:\*/|$))|"""[^]*?"""|\x60(?:\\[^]|[^\x60\\])*\x60|${REST}`,
  'uy',
);
const REGULAR_EXPRESSION = /\/(?![/*])(\\.|\[(\\.|[^\]\\\n])*\]|[^/\\\n[])+\//y;
/** Comments that a runner or a compiler obeys. */
const DIRECTIVE = /go:build|\+build|@(jest|vitest|ts)-|PYTEST_DONT_REWRITE/;
/** These take the common indentation off their text. */
const DEDENTS = /InlineSnapshot$|^(each|dedent)$/;

export const endsValue = (text: string): boolean => /[\p{L}\p{N}_$)\]}"'`]$/u.test(text);

function dedented(text: string): string {
  const [first = '', ...rest] = text.split('\n');
  const indents = rest.slice(0, -1).flatMap((line) => (line === '' ? [] : line.search(/\S/)));
  const common = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return [first, ...rest.map((line) => line.slice(Math.min(common, line.search(/\S|$/))))].join('\n');
}

function spelled(text: string, before: Token[], language: Language): string {
  if (text.includes('\n')) {
    // Java's text blocks and Python's docstrings.
    const isTextBlock = /^("{3}|'{3})/.test(text) && (language === 'braces' || before.at(-1)?.text === ':');
    return isTextBlock || before.slice(-2).some((token) => DEDENTS.test(token.text)) ? dedented(text) : text;
  }
  if (language === 'script' && /^\d+\.\d+$/.test(text)) return text.replace(/\.?0*$/, '');
  const isString = language !== 'braces' && /^(["']).*\1$/.test(text);
  return isString
    ? `"${text.slice(1, -1).replace(/\\(.)/g, (escape, mark) => (`'"`.includes(String(mark)) ? String(mark) : escape))}"`
    : text;
}

export function tokensOf(source: string, language: Language): Token[] {
  const pattern = language === 'python' ? PYTHON : BRACES;
  // The comment at the end of a Go example is its expected output.
  const keepsComments = language === 'braces' && /\/\/ *(Unordered o|O)utput:/.test(source);
  const tokens: Token[] = [];
  for (let [at, line, lastLine] = [0, 0, -1]; at < source.length;) {
    pattern.lastIndex = REGULAR_EXPRESSION.lastIndex = at;
    const last = tokens.at(-1)?.text ?? '';
    const mayBeExpression =
      language === 'script' && source[at] === '/' && (last === 'return' || !endsValue(last));
    const literal = mayBeExpression ? REGULAR_EXPRESSION.exec(source)?.[0] : undefined;
    const [text = ' ', blank] = literal ? [literal] : (pattern.exec(source) ?? []);
    const counts = blank === undefined || DIRECTIVE.test(text) || (keepsComments && text.trim() !== '');
    if (counts) tokens.push({ text: spelled(text, tokens, language), line, startsLine: line > lastLine });
    at += text.length;
    if (text.includes('\n')) line += text.split('\n').length - 1;
    if (counts) lastLine = line;
  }
  return tokens;
}
