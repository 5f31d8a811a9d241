// What the guard adds to the three runs: its wall-clock time, from outside, less the time in the test command.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../bin/product-bff.js', import.meta.url));
const SAMPLES = 7;

function measure(files, tests) {
  const cwd = mkdtempSync(join(tmpdir(), 'guard-bench-'));
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd });
  const write = (path, text) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  };
  const commit = (edited, tail) => {
    for (let n = 0; n < edited; n++) {
      write(
        `${n % 2 ? 'src' : 'test'}/${n % 50}/${n}.js`,
        `check(${n}, 'a line of text');\n`.repeat(100) + tail,
      );
    }
    git('add', '--all');
    git('commit', '--quiet', '--message', 'Change');
  };
  try {
    git('init', '--quiet');
    const cases = Array.from({ length: tests }, (_, n) => `<testcase classname="suite" name="test ${n}"/>`);
    write('report', `<testsuite>${cases.join('\n')}</testsuite>`);
    commit(files, '');
    commit(20, 'added();\n');

    const args = ['--base', 'HEAD~', '--tests', 'test', '--run', 'cp report out.xml', '--results', 'out.xml'];
    const samples = Array.from({ length: SAMPLES }, () => {
      const started = performance.now();
      const report = execFileSync(process.execPath, [BIN, 'guard', ...args, '--json'], {
        cwd,
        stdio: 'pipe',
      });
      return Math.round(performance.now() - started - JSON.parse(report).commandsMs);
    }).sort((a, b) => a - b);
    return { files, tests, medianMs: samples[SAMPLES >> 1], worstMs: samples.at(-1) };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
console.table([measure(20, 20), measure(500, 1000), measure(5000, 10_000)]);
