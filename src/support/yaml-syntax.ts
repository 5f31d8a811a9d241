// Text to YAML nodes, within limits, refusing what YAML would read in another way than its writer meant.
import { Composer, CST, type Document, isScalar, Lexer, LineCounter, Parser, visit } from 'yaml';
import { quoted } from './schema';

export const MAX_DEPTH = 40;
const MAX_ALIASES = 5000;
const MAX_TOKENS = 200_000;

/** Looks like a space, or like nothing, and is part of a word to YAML. */
const FALSE_SPACE = /(?! )[\p{Zs}\u200b\u2060\ufeff]/u;
const MISPLACED = new RegExp(`(^-?|:)${FALSE_SPACE.source}|${FALSE_SPACE.source}$`, 'u');

export type Refuse = (line: number, message: string) => never;

function falseSpaceIn(text: string): string | undefined {
  const code = FALSE_SPACE.exec(text)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const name = code === '00A0' ? 'a no-break space' : 'an unusual space';
  return code && `This line has ${name} (U+${code}), which is no space to YAML. Type a plain one.`;
}

/** The limits are held token by token: a finished tree of a hostile file would not fit in memory. */
function* tokensOf(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let [tokens, aliases, before, isValue] = [0, 0, '', false];
  const stop = (message: string): never => refuse(lines.linePos(parser.offset).line, message);
  for (const token of new Lexer().lex(text)) {
    const isPlain = before === CST.SCALAR && parser.stack.at(-1)?.type !== 'block-scalar';
    const type = before === CST.SCALAR ? null : CST.tokenType(token);
    if (isPlain && !isValue && MISPLACED.test(token)) stop(falseSpaceIn(token) ?? '');
    if (type !== 'space' && type !== 'scalar') isValue = type === 'map-value-ind';
    if (type === 'alias' && ++aliases > MAX_ALIASES) stop(`The file has more than ${MAX_ALIASES} aliases.`);
    if (++tokens > MAX_TOKENS) stop(`The file has more than ${MAX_TOKENS} words and marks. Split it.`);
    if (parser.stack.length > MAX_DEPTH) stop(`This is nested more than ${MAX_DEPTH} levels deep.`);
    before = token;
    yield* parser.next(token);
  }
  yield* parser.end();
}

function checkNodes(document: Document.Parsed, lines: LineCounter, refuse: Refuse): void {
  const lineOf = ({ range }: { range?: number[] | null }): number => lines.linePos(range?.[0] ?? 0).line;
  const anchors = new Map<string, unknown>();
  visit(document, {
    Alias(_, alias, path) {
      const target = anchors.get(alias.source);
      if (target && !path.some((parent) => parent === target)) return;
      refuse(lineOf(alias), `*${alias.source} names no anchor that ends before it.`);
    },
    Node(_, node) {
      if (node.anchor) anchors.set(node.anchor, node);
      if (!node.tag || /:(str|int|float|bool|null|map|seq)$/.test(node.tag)) return;
      refuse(lineOf(node), `YAML reads ${quoted(node.tag)} as a tag. Put the value in quotes.`);
    },
  });
  visit(document, {
    Map(_, map) {
      const firstLines = new Map<string, number>();
      for (const { key } of map.items) {
        if (!isScalar(key))
          refuse(lineOf(map), 'A key must be text. Put a value that starts with { in quotes.');
        const [name, first] = [key.source ?? '', firstLines.get(key.source ?? '')];
        if (first) refuse(lineOf(key), `${quoted(name)} is given twice, first on line ${first}.`);
        if (name !== '<<') firstLines.set(name, lineOf(key));
      }
    },
  });
}

export function parseDocuments(text: string, lines: LineCounter, refuse: Refuse): Document.Parsed[] {
  // The library's own search for a repeated key takes quadratic time.
  const composer = new Composer({ schema: 'core', merge: true, uniqueKeys: false });
  const documents = [...composer.compose(tokensOf(text, lines, refuse), true, text.length)];
  for (const document of documents) {
    // What follows a syntax error is mostly its echo.
    const [error] = document.errors;
    if (error) {
      const { line } = lines.linePos(error.pos[0]);
      const hint = falseSpaceIn(text.split('\n')[line - 1] ?? '') ?? '';
      refuse(line, `This is not valid YAML: ${error.message}. ${hint}`);
    }
    checkNodes(document, lines, refuse);
  }
  return documents;
}
