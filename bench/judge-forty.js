// How long forty Node runs take to judge: the example experiment four times over, so 28 are rejected.
// Usage: node bench/judge-forty.js [options of product-bff judge]
const { spawnSync } = require('node:child_process');
const { copyFileSync, mkdtempSync, rmSync } = require('node:fs');
const { availableParallelism, tmpdir } = require('node:os');
const { join } = require('node:path');
const { buildRuns } = require('../examples/experiment/build-runs');

const ROOT = join(__dirname, '..');
const dir = mkdtempSync(join(tmpdir(), 'judge-forty-'));
try {
  buildRuns(join(dir, 'runs'), 40);
  copyFileSync(join(ROOT, 'examples/experiment/experiment.yaml'), join(dir, 'experiment.yaml'));
  const command = [join(ROOT, 'bin/product-bff.js'), 'judge', 'experiment.yaml', ...process.argv.slice(2)];
  const startedMs = performance.now();
  const { status } = spawnSync(process.execPath, command, { cwd: dir, stdio: 'inherit' });
  const seconds = Math.round((performance.now() - startedMs) / 1000);
  console.log(`\n40 runs in ${seconds} s on ${availableParallelism()} cores, Node ${process.version}.`);
  process.exitCode = status ?? 1;
} finally {
  rmSync(dir, { recursive: true, force: true });
}
