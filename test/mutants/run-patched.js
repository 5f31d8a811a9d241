const { existsSync, mkdtempSync, readFileSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { runConformance } = require('../../dist/conformance/run-conformance');
const { shellWord } = require('../../dist/conformance/run/rerun');
const { buildMutant } = require('./build-mutant');

/** Runs the suite against a patched copy of the service. Gives its result, and `crash` if the copy had one. */
async function runPatched(patches, options) {
  const dir = mkdtempSync(join(tmpdir(), 'product-bff-mutant-'));
  try {
    const bin = buildMutant(patches, dir);
    const words = [process.execPath, '--require', join(__dirname, 'crash-witness.js'), bin, 'serve'];
    const result = await runConformance({
      ...options,
      cmd: `exec ${words.map(shellWord).join(' ')}`,
      cwd: dir,
    });
    const report = join(dir, 'crash.txt');
    return { ...result, crash: existsSync(report) ? readFileSync(report, 'utf8') : undefined };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

module.exports = { runPatched };
