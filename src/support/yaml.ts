import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, Scalar, visit } from 'yaml';
import { readText } from './files';
import { type Path, type Schema, schemaProblems } from './schema';
import { counted, oneLine } from './text';
import { isRecord, messageOf } from './values';
import { MAX_DEPTH, parseDocuments } from './yaml-syntax';

const MAX_VALUES = 500_000;
const MAX_SHOWN = 50;
const DECIMAL = /^[-+]?(\d[\d_]*\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** A scalar as YAML reads it and as it was typed. Its schema decides between the two. */
class Typed {
  constructor(
    readonly value: unknown,
    readonly text: string,
  ) {}
}

const digitsOf = (text: string): string => text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');

function isExact({ value, text }: Typed): boolean {
  if (typeof value !== 'number') return true;
  if (!DECIMAL.test(text)) return Number.isSafeInteger(value);
  return Number.isFinite(value) && digitsOf(text) === digitsOf(String(value));
}

const located = (file: string, line: number, message: string): string =>
  `${oneLine(file)}:${line}: ${oneLine(message, 500)}`;

/** One document of a file, and the mistakes found in it so far. */
export class YamlDocument<T = unknown> {
  readonly value: T;
  private readonly mistakes = new Map<string, number>();
  private values = 0;

  constructor(
    readonly file: string,
    private readonly document: Document.Parsed,
    private readonly lines: LineCounter,
    schema?: Schema,
  ) {
    visit(document, {
      Scalar(role, node) {
        if (role !== 'key') node.value = new Typed(node.value, node.source ?? '');
        else if (node.source !== '<<' || node.type !== Scalar.PLAIN) node.value = node.source;
      },
    });
    try {
      this.value = this.convert(document.toJS({ maxAliasCount: MAX_VALUES }), schema, []) as T;
    } catch (error) {
      throw new Error(located(file, this.lineOf([]), messageOf(error)), { cause: error });
    }
    for (const { path, message } of schema ? schemaProblems(schema, this.value) : []) {
      this.report(path, message);
      // Without the bad value, the caller can go on to find the mistakes that no schema shows.
      const parent = path
        .slice(0, -1)
        .reduce<unknown>((node, step) => Reflect.get(Object(node), step), this.value);
      if (path.length > 0) Reflect.set(Object(parent), path.at(-1) ?? '', undefined);
    }
  }

  private convert(value: unknown, schema: Schema | undefined, path: Path): unknown {
    if (++this.values > MAX_VALUES || path.length > MAX_DEPTH)
      throw new Error('Its aliases repeat too much.');
    const types = [schema?.type].flat();
    if (Array.isArray(value)) {
      return value.map((item, index) => this.convert(item, schema?.items, [...path, index]));
    }
    const isEmpty = (item: unknown): boolean => (item instanceof Typed ? item.value : item) === null;
    if (schema?.type === 'array' && !isEmpty(value)) return [this.convert(value, schema.items, path)];

    if (value instanceof Typed) {
      if (value.value === null) return schema?.type === 'string' ? '' : null;
      if (typeof value.value === 'boolean' && types.includes('boolean')) return value.value;
      if (types.includes('string')) return value.text;
      const isNumber =
        (types.includes('number') || types.includes('integer')) && DECIMAL.test(value.text.trim());
      const read = isNumber ? new Typed(Number(value.text.replaceAll('_', '')), value.text.trim()) : value;
      // A measure may be rounded. A number that counts or names something may not.
      if (!isExact(read) && !(types.includes('number') && Number.isFinite(read.value))) {
        this.report(
          path,
          `${read.text} cannot be held exactly as a number. If it is text, put it in quotes.`,
        );
      }
      return read.value;
    }
    if (!isRecord(value)) return value;

    const { properties = {}, additionalProperties: others } = schema ?? {};
    const entries = Object.entries(value).flatMap(([key, item]) => {
      const known = Object.hasOwn(properties, key) ? properties[key] : undefined;
      const isOwn = others === false && key.startsWith('x-');
      if (isOwn || (known && isEmpty(item) && known.default === undefined)) return [];
      const itemSchema = known ?? (isRecord(others) ? others : undefined);
      return [[key, known && isEmpty(item) ? known.default : this.convert(item, itemSchema, [...path, key])]];
    });
    return Object.fromEntries(entries);
  }

  /** The line of a value, or of the nearest one around it that is written in place. */
  lineOf(path: Path): number {
    let node: unknown = this.document.contents;
    let start = this.document.contents?.range[0] ?? 0;
    for (const step of path) {
      const pair = isMap(node) && node.items.find(({ key }) => isScalar(key) && key.source === String(step));
      const next: unknown = pair ? pair.key : isSeq(node) && node.items[Number(step)];
      if (!isNode(next)) continue;
      start = next.range?.[0] ?? start;
      node = pair ? pair.value : next;
    }
    return this.lines.linePos(start).line;
  }

  report(path: Path, message: string): void {
    if (this.mistakes.size >= 20 * MAX_SHOWN) return;
    const line = this.lineOf(path);
    this.mistakes.set(located(this.file, line, message), line);
  }

  /** Throws one error that lists every mistake, each with its line. */
  throwIfMistaken(): void {
    const all = [...this.mistakes].sort(([, a], [, b]) => a - b).map(([text]) => text);
    const more = all.length > MAX_SHOWN ? [`… and ${counted(all.length - MAX_SHOWN, 'more mistake')}.`] : [];
    if (all.length > 0) throw new Error([...all.slice(0, MAX_SHOWN), ...more].join('\n'));
  }
}

/**
 * Every document of a file, unchecked until `throwIfMistaken()`. Bad syntax throws at once.
 *
 * Where a schema is given, it decides how a value is read: `id: 01` is the text "01", `1_000` is a number, a single
 * value is a list of one, and an empty value is no value (or the `default`). Where it forbids other keys, one that
 * starts with `x-` is the writer's own, to hang an anchor on.
 */
export function readYamlDocuments<T = unknown>(file: string, schema?: Schema): YamlDocument<T>[] {
  const lines = new LineCounter();
  const documents = parseDocuments(readText(file), lines, (line, message) => {
    throw new Error(located(file, line, message));
  });
  return documents.map((document) => new YamlDocument<T>(file, document, lines, schema));
}

/** A file's one document, which keeps to the schema. */
export function readYaml<T = unknown>(file: string, schema?: Schema): YamlDocument<T> {
  const [first, second] = readYamlDocuments<T>(file, schema) as [YamlDocument<T>, YamlDocument<T>?];
  if (second) throw new Error(located(file, second.lineOf([]), 'A second document begins here.'));
  first.throwIfMistaken();
  return first;
}
