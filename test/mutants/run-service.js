const { existsSync, mkdtempSync, readFileSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { runConformance } = require('../../dist/conformance/run-conformance');
const { shellWord } = require('../../dist/support/escape');
const { writeOurService } = require('./our-service');
const { writePlainService } = require('./plain-service');

/** Runs the suite against a mutant or a variant. Gives its result, and `crash` if the service had one. */
async function runService({ id, patches }, options) {
  const dir = mkdtempSync(join(tmpdir(), 'product-bff-mutant-'));
  try {
    const program = patches ? writePlainService(dir, patches) : await writeOurService(dir, id);
    const words = [process.execPath, '--require', join(__dirname, 'preload.js'), program];
    const report = join(dir, 'crash.txt');
    const result = await runConformance({
      ...options,
      cmd: `exec ${words.map(shellWord).join(' ')}`,
      cwd: dir,
      env: { ...process.env, CRASH_REPORT: report },
    });
    return { ...result, crash: existsSync(report) ? readFileSync(report, 'utf8') : undefined };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

module.exports = { runService };
