import { isUtf8 } from 'node:buffer';

// EXACT-2. JSON.parse turns 9007199254740993 into ...992, and 1.00000000000000001 into 1, without a word.

const STRING = '"[^"]*"';
const STRING_OR_NUMBER = new RegExp(`${STRING}|-?(\\d+)(?:\\.(\\d+))?(?:[eE]([-+]?\\d+))?`, 'g');
const STRING_OR_BRACKET = new RegExp(`(${STRING})(\\s*:)?|[[\\]{}]`, 'g');
/** Only a number with 16 digits or an exponent can be rounded to an integer. Most texts have neither. */
const MAY_BE_ROUNDED = /\d[\d.]{15}|\d[eE][-+]?\d+\s*[,\]}]/;
const INEXACT = '$inexact';
const utf8 = new TextDecoder();

/** The same JSON with no quote inside a string. A pattern that skipped escapes would overflow on millions of them. */
function withPlainStrings(text: string): string {
  return text.replaceAll('\\\\', '\\u005c').replaceAll('\\"', '\\u0022');
}

/** The text of a body, without its byte-order mark, or `undefined` if the bytes are not UTF-8. */
export function decodeUtf8(bytes: Buffer): string | undefined {
  return isUtf8(bytes) ? utf8.decode(bytes) : undefined;
}

/**
 * JSON.parse, but a number that would be rounded to an integer becomes an object. That fails the
 * validation of a field we use, and does no harm in one we ignore.
 */
export function parseExactJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!MAY_BE_ROUNDED.test(text)) return value;
  return JSON.parse(
    withPlainStrings(text).replace(
      STRING_OR_NUMBER,
      (token, whole?: string, fraction: string = '', exponent: string = '0') => {
        if (whole === undefined) return token;
        const number = Number(token);
        if (Number.isFinite(number) && !Number.isInteger(number)) return token;
        const afterPoint = (whole + fraction).slice(Math.max(0, whole.length + Number(exponent)));
        return Number.isSafeInteger(number) && !/[1-9]/.test(afterPoint)
          ? token
          : `{"${INEXACT}":"${token}"}`;
      },
    ),
  );
}

/** The number as it was written, if {@link parseExactJson} could not hold it. */
export function inexactNumber(value: unknown): string | undefined {
  const digits = (value as Record<string, unknown> | null | undefined)?.[INEXACT];
  return typeof digits === 'string' ? digits : undefined;
}

/** The names that a valid JSON object gives twice at its top level, where JSON.parse keeps only the last. */
export function repeatedNames(text: string): Set<string> {
  const seen = new Set<string>();
  const repeated = new Set<string>();
  let depth = 0;
  for (const [token, string, colon] of withPlainStrings(text).matchAll(STRING_OR_BRACKET)) {
    if (string === undefined) depth += token === '{' || token === '[' ? 1 : -1;
    else if (colon && depth === 1) {
      const name = JSON.parse(string) as string;
      (seen.has(name) ? repeated : seen).add(name);
    }
  }
  return repeated;
}
