import { isRecord, messageOf } from '../../support/values';
import { decodeText, readBytes } from '../../support/files';
import { isTrajectory, readTrajectory } from './atif';
import { isClaudeCodeMessage, readClaudeCode } from './claude-code';
import { isCodexEvent, readCodex } from './codex';
import { isGeminiEvent, readGemini } from './gemini';
import type { Logged } from './usage';

export const MAX_LOG_MIB = 256;

/** Gemini comes before Claude Code, since both have a `result`. */
const FORMATS = [
  [isTrajectory, readTrajectory],
  [isCodexEvent, readCodex],
  [isGeminiEvent, readGemini],
  [isClaudeCodeMessage, readClaudeCode],
] as const;

function recordsIn(json: string): Record<string, unknown>[] {
  try {
    return [JSON.parse(json) as unknown].flat().filter(isRecord);
  } catch {
    return [];
  }
}

/** JSON values, each on a line or indented over many. Other lines are skipped: a log often has stderr mixed in. */
function recordsOf(text: string): Record<string, unknown>[] {
  const whole = recordsIn(text);
  if (whole.length > 0) return whole;
  let open: string[] = [];
  return text.split('\n').flatMap((line) => {
    if (line === '{' || line === '[') open = [line];
    else if (open.length > 0 && /^[\s\]}]/.test(line)) open.push(line);
    else return /^\s*[[{]/.test(line) ? recordsIn(line) : [];
    return /^[\]}]/.test(line) ? recordsIn(open.splice(0).join('')) : [];
  });
}

export function readLog(path: string): Logged {
  const text = decodeText(readBytes(path, MAX_LOG_MIB));
  if (text.trim() === '') return { spent: [] };
  const records = recordsOf(text);
  try {
    for (const [fits, read] of FORMATS) if (records.some(fits)) return read(records);
  } catch (error) {
    throw new Error(`${path} cannot be used: ${messageOf(error)}.`, { cause: error });
  }
  throw new Error(
    `${path} is not the output of Codex, Claude Code or Gemini CLI as JSON, nor an ATIF trajectory.`,
  );
}
