import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The machine's own Chromium: `CHROMIUM`, or the one on PATH. */
export function launchBrowser(args: string[] = []) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', ...args] });
}
