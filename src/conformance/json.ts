import { clip } from '../support/text';
import { fieldsOf, isRecord } from '../support/values';

export { fieldsOf, isRecord, messageOf } from '../support/values';

export type Fields = Record<string, unknown>;

const STRICT_UTF_8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** `undefined` for anything that is not JSON in UTF-8. */
export function parseJson(source: string | Buffer | null | undefined): unknown {
  try {
    return JSON.parse(typeof source === 'string' ? source : STRICT_UTF_8.decode(source ?? undefined));
  } catch {
    return undefined;
  }
}

export function pick(value: unknown, names: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(fieldsOf(value)).filter(([name]) => names.includes(name)));
}

/** Anything but an object stays as it is. */
export function omit(value: unknown, names: readonly string[]): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([name]) => !names.includes(name)));
}

export function show(value: unknown): string {
  try {
    return value === undefined ? 'nothing' : clip(JSON.stringify(value));
  } catch {
    return 'a value nested too deeply to show';
  }
}

/** Whether `found` holds all that `wanted` states. Objects may have more fields; arrays match item by item. */
export function contains(found: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    if (!Array.isArray(found) || found.length !== wanted.length) return false;
    return wanted.every((item, index) => contains(found[index], item));
  }
  if (!isRecord(wanted)) return found === wanted;
  return isRecord(found) && Object.entries(wanted).every(([name, item]) => contains(found[name], item));
}
