// Brackets, and the statements or items in them. That is all the syntax that the guard knows.
import { indentOf } from './file-diff';
import { endsValue, tokensOf, type Language, type Token } from './tokens';

const MAX_DEPTH = 200;
const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const CONTINUES = /^(else|catch|finally|in|of|as|instanceof|throws|extends)$|^[^\p{L}\p{N}_$"'@]/u;

/** A bracket with what it holds, or a single token with no `items`. */
export interface Part extends Token {
  items?: Item[];
}

/** A statement, an argument or an item of a list, without its comma or semicolon. */
export interface Item {
  parts: Part[];
  hasComma: boolean;
}

const isWord = (part?: Part): boolean => part !== undefined && /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(part.text);

/** After its depth, the statement is one string, with no doctest in it. */
const isDocstring = ([, only, more]: Part[]): boolean =>
  only !== undefined && !more && only.text.startsWith('"""') && !only.text.includes('>>>');

/** Takes off what formatters put on: brackets around an arrow's parameter or a long value, and a key's quotes. */
function withoutOptionalMarks(parts: Part[], language: Language): Part[] {
  return parts.flatMap((part, index) => {
    if (language === 'script' && index === 0 && parts[1]?.text === ':')
      return { ...part, text: part.text.replace(/^"(\w+)"$/, '$1') };
    const [only, second] = part.items ?? [];
    if (part.text !== '(' || !only || second || only.hasComma) return part;
    const [before, after] = [
      parts[index - 1]?.text ?? '',
      parts
        .slice(index + 1, index + 3)
        .map(({ text }) => text)
        .join(''),
    ];
    const isParameter = after === '=>' && only.parts.length === 1 && isWord(only.parts[0]);
    const isAssigned = before === '=' && !/^[=!<>]$/.test(parts[index - 2]?.text ?? '');
    const isWholeValue = (isAssigned || /^(assert|return|if|,)$/.test(before)) && /^($|[,:])/.test(after);
    return isParameter || (isWholeValue && (language === 'python' || before !== 'if')) ? only.parts : part;
  });
}

/** The statements of a file, or undefined if its brackets do not match. */
export function statementsOf(source: string, language: Language): Item[] | undefined {
  const tokens = tokensOf(source, language);
  const lines = source.split('\n');
  const indents = [0];
  let at = 0;

  /** In Python, a statement's depth is part of its meaning. */
  const depthOf = (token: Token): Part => {
    const indent = indentOf(lines[token.line] ?? '');
    while (indent < (indents.at(-1) ?? 0)) indents.pop();
    if (indent !== indents.at(-1)) indents.push(indent);
    return { ...token, text: `${' '.repeat(indents.length)}:` };
  };

  const itemsUntil = (closer: string | undefined, depth: number): Item[] | undefined => {
    const isPythonTop = language === 'python' && depth === 0;
    const isBlock = language !== 'python' && (depth === 0 || closer === '}');
    const items: Item[] = [];
    let parts: Part[] = [];
    const end = (hasComma: boolean): void => {
      if (parts.length > 0 && !(isPythonTop && isDocstring(parts)))
        items.push({ parts: withoutOptionalMarks(parts, language), hasComma });
      parts = [];
    };
    for (let token = tokens[at++]; token?.text !== closer; token = tokens[at++]) {
      if (!token || depth > MAX_DEPTH || /^[)\]}]$/.test(token.text)) return undefined;
      const { text, startsLine } = token;
      const last = parts.at(-1);
      const mayEnd =
        last !== undefined && (last.items !== undefined || endsValue(last.text)) && !CONTINUES.test(text);
      if (startsLine && (isPythonTop ? !lines[token.line - 1]?.endsWith('\\') : isBlock && mayEnd))
        end(false);
      if (isPythonTop && parts.length === 0) parts.push(depthOf(token));
      if ((text === ',' && !isPythonTop) || (text === ';' && isBlock)) end(text === ',');
      else if (!CLOSERS[text] || text.length > 1) parts.push(token);
      else {
        const inner = itemsUntil(CLOSERS[text], depth + 1);
        if (!inner) return undefined;
        parts.push({ ...token, items: inner });
      }
    }
    end(false);
    return items;
  };
  return itemsUntil(undefined, 0);
}
