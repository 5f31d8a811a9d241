import { isRecord, messageOf } from '../../support/values';
import { decodeText, readBytes } from '../../support/files';
import { isClaudeCodeMessage, readClaudeCode } from './claude-code';
import { isCodexEvent, readCodex } from './codex';
import type { Logged } from './usage';

const MAX_LOG_MIB = 256;

function recordsIn(json: string): Record<string, unknown>[] {
  try {
    return [JSON.parse(json) as unknown].flat().filter(isRecord);
  } catch {
    return [];
  }
}

/** One JSON value, or one on each line. Other lines are skipped: a log often has stderr mixed in. */
function recordsOf(text: string): Record<string, unknown>[] {
  const whole = recordsIn(text);
  if (whole.length > 0) return whole;
  return text.split('\n').flatMap((line) => (/^\s*[[{]/.test(line) ? recordsIn(line.trim()) : []));
}

export function readLog(path: string): Logged {
  const text = decodeText(readBytes(path, MAX_LOG_MIB));
  if (text.trim() === '') return { spent: [] };
  const records = recordsOf(text);
  try {
    if (records.some(isCodexEvent)) return readCodex(records);
    if (records.some(isClaudeCodeMessage)) return readClaudeCode(records);
  } catch (error) {
    throw new Error(`${path} cannot be used: ${messageOf(error)}.`, { cause: error });
  }
  throw new Error(`${path} is not the output of "codex exec --json" or "claude -p --output-format json".`);
}
