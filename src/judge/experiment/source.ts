import { type Alias, isAlias, LineCounter, type Node, parseDocument, visit } from 'yaml';
import { counted, oneLine } from '../../support/text';
import { readText } from '../files';

const MAX_FILE_MIB = 1;
const MAX_DEPTH = 40;
const MAX_SHOWN = 50;

/** An experiment file as YAML nodes, and the mistakes found in it so far. */
export class Source {
  readonly root: Node | null;
  private readonly lines = new LineCounter();
  private readonly targets = new Map<Alias, Node>();
  private readonly mistakes = new Map<string, number>();

  constructor(private readonly file: string) {
    // The failsafe schema leaves every scalar as it was typed, so that `id: 01` is not the number 1.
    const document = parseDocument(readText(file, MAX_FILE_MIB), {
      schema: 'failsafe',
      lineCounter: this.lines,
      prettyErrors: false,
      uniqueKeys: false,
    });
    // What follows a syntax error is mostly its echo.
    for (const { pos, message, code } of document.errors.slice(0, 1)) {
      const reason = code === 'MULTIPLE_DOCS' ? 'a second document begins here' : message;
      this.report(this.lines.linePos(pos[0]).line, `This is not valid YAML: ${reason}.`);
    }
    this.throwIfMistaken();
    this.root = document.contents;
    this.linkAliases();
    this.throwIfMistaken();
  }

  /** An alias is followed and never copied, so aliases of aliases cannot multiply. */
  private linkAliases(): void {
    const anchors = new Map<string, Node>();
    visit(this.root, {
      Node: (_key, node, path) => {
        if (path.length > MAX_DEPTH) {
          this.report(this.lineOf(node), 'This is nested too deeply.');
          return visit.BREAK;
        }
        if (isAlias(node)) {
          const target = anchors.get(node.source);
          if (target && !path.includes(target)) this.targets.set(node, target);
          else this.report(this.lineOf(node), `*${node.source} names no anchor that ends before it.`);
        } else if (node.anchor) anchors.set(node.anchor, node);
        return undefined;
      },
    });
  }

  resolve(node: unknown): unknown {
    return isAlias(node) ? this.targets.get(node) : node;
  }

  lineOf(node: Node): number {
    return this.lines.linePos(node.range?.[0] ?? 0).line;
  }

  report(line: number, message: string): void {
    this.mistakes.set(`${oneLine(this.file)}:${line}: ${oneLine(message, 500)}`, line);
  }

  throwIfMistaken(): void {
    if (this.mistakes.size === 0) return;
    const all = [...this.mistakes].sort(([, a], [, b]) => a - b).map(([text]) => text);
    const more = all.length > MAX_SHOWN ? [`… and ${all.length - MAX_SHOWN} more.`] : [];
    const end = `${counted(all.length, 'mistake')} in the experiment file. Nothing was run.`;
    throw new Error([...all.slice(0, MAX_SHOWN), ...more, end].join('\n'));
  }
}
