import { isMap, isNode, isScalar, isSeq, Scalar, type YAMLMap } from 'yaml';
import type { Source } from './source';
import { quoted, suggestion } from './suggestion';

const NOTHING = /^(|~|null|Null|NULL)$/;
const DECIMAL = /^[-+]?(\d[\d_]*\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const MAX_KEYS = 200;
const MAX_MERGE_DEPTH = 20;

export type Fields<Key extends string> = Partial<Record<Key, Field>>;

const entriesByMap = new WeakMap<YAMLMap, Map<string, Field>>();

/** One value of the file, and its line. A reader that meets a mistake reports it and gives `undefined`. */
export class Field {
  private readonly node: unknown;

  constructor(
    private readonly source: Source,
    node: unknown,
    readonly name: string,
    readonly line: number,
  ) {
    this.node = source.resolve(node);
  }

  get isEmpty(): boolean {
    const { node } = this;
    return !node || (isScalar(node) && node.type === Scalar.PLAIN && NOTHING.test(node.source ?? ''));
  }

  get isMapping(): boolean {
    return isMap(this.node);
  }

  private get typed(): string | undefined {
    return isScalar(this.node) && !this.isEmpty ? (this.node.source ?? '') : undefined;
  }

  report(message: string): void {
    this.source.report(this.line, message);
  }

  private refuse(expected: string): void {
    let found = this.isEmpty ? 'nothing' : quoted(this.typed ?? '');
    if (this.isMapping) found = 'a mapping';
    if (isSeq(this.node)) found = 'a list';
    this.report(`${this.name}: expected ${expected}, found ${found}.`);
  }

  /** Text exactly as typed, which may be blank. */
  raw(): string | undefined {
    if (this.isEmpty) return '';
    if (this.typed?.includes('\0') === false) return this.typed;
    this.refuse('text');
    return undefined;
  }

  text(): string | undefined {
    const text = this.raw()?.trim();
    if (text === '') this.refuse('text');
    return text === '' ? undefined : text;
  }

  /** An empty value is no mistake: it is how a file says "unknown". */
  number({ min = 0, max = Number.MAX_SAFE_INTEGER, whole = false } = {}): number | undefined {
    if (this.isEmpty) return undefined;
    const text = this.typed?.trim() ?? '';
    const value = DECIMAL.test(text) ? Number(text.replaceAll('_', '')) : NaN;
    if (value >= min && value <= max && (!whole || Number.isInteger(value))) return Math.abs(value);
    const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`;
    this.refuse(`a ${whole ? 'whole ' : ''}number ${range}`);
    return undefined;
  }

  /** A single value counts as a list of one. */
  list(itemName = this.name): Field[] {
    if (!isSeq(this.node))
      return this.isEmpty ? [] : [new Field(this.source, this.node, itemName, this.line)];
    return this.node.items.map((item) => {
      return new Field(this.source, item, itemName, isNode(item) ? this.source.lineOf(item) : this.line);
    });
  }

  /** A mapping with any keys, merges (`<<`) applied. */
  entries(depth = 0): Map<string, Field> {
    const { node, source } = this;
    if (!isMap(node)) {
      if (!this.isEmpty) this.refuse('a mapping of keys to values');
      return new Map();
    }
    const known = entriesByMap.get(node);
    if (known) return known;
    const entries = new Map<string, Field>();
    entriesByMap.set(node, entries);

    const merged: Field[] = [];
    for (const { key, value } of node.items) {
      const line = isNode(key) ? source.lineOf(key) : this.line;
      const field = new Field(source, value, new Field(source, key, 'key', line).raw() ?? '', line);
      const first = entries.get(field.name);
      if (first) field.report(`${quoted(field.name)} is given twice, first on line ${first.line}.`);
      else if (field.name !== '<<') entries.set(field.name, field);
      else if (depth < MAX_MERGE_DEPTH) merged.push(...field.list().slice(0, MAX_KEYS));
      else field.report(`Merges are nested more than ${MAX_MERGE_DEPTH} deep.`);
    }
    for (const [name, field] of merged.flatMap((other) => [...other.entries(depth + 1)])) {
      if (!entries.has(name)) entries.set(name, field);
    }
    if (entries.size > MAX_KEYS) {
      this.report(`${this.name} has more than ${MAX_KEYS} keys.`);
      entries.clear();
    }
    return entries;
  }

  /** A mapping with known keys. One that starts with `x-` is the user's own, to hang an anchor on. */
  fields<Key extends string>(keys: readonly Key[]): Fields<Key> {
    const fields: Fields<Key> = {};
    for (const [name, field] of this.entries()) {
      const key = keys.find((known) => known === name);
      if (key) fields[key] = field;
      else if (!name.startsWith('x-')) field.report(`Unknown key ${quoted(name)}. ${suggestion(name, keys)}`);
    }
    return fields;
  }
}

/** For an optional key, an empty value is the same as none. */
export const given = (field?: Field): Field | undefined => (field?.isEmpty ? undefined : field);
