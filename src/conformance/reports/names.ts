import { createHash } from 'node:crypto';

const PLAIN_ID = /^[a-z0-9][a-z0-9-]*(\/[a-z0-9-]+)*$/;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\/|$)/;
const MAX_CHARS = 100;

/**
 * Safe as a file's name and in a URL, and different for different ids, also on a disk that ignores case.
 * A plain id only has its slashes turned into dots. Any other gets a digest as well.
 */
function safeName(id: string): string {
  if (id.length <= MAX_CHARS && PLAIN_ID.test(id) && !WINDOWS_DEVICE.test(id)) return id.replaceAll('/', '.');
  const words = id.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const digest = createHash('sha256').update(id, 'utf16le').digest('hex').slice(0, 10);
  return `${words.join('-').slice(0, MAX_CHARS)}_${digest}`;
}

export const EVIDENCE_FOLDER = 'evidence';

/** Relative to the report's folder. */
export const evidencePath = (checkId: string): string => `${EVIDENCE_FOLDER}/${safeName(checkId)}.json`;

// Anchors in report.html, without the `#`.
export const checkAnchor = (checkId: string): string => `check-${safeName(checkId)}`;
export const causeAnchor = (cause: string): string => `cause-${safeName(cause)}`;
export const ruleAnchor = (ruleId: string): string => `rule-${ruleId.replace(/[^\w-]/g, '_')}`;
