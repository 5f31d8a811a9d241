import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const TOOLS = process.env.PRODUCT_BFF_TOOLS ?? join(homedir(), '.cache/product-bff-tools');

/** A path that a script in `.ci/setup` installs. A missing tool fails the test; it is never skipped. */
export function tool(path: string): string {
  const full = join(TOOLS, path);
  if (!existsSync(full)) throw new Error(`${full} is missing: run the scripts in .ci/setup first.`);
  return full;
}
