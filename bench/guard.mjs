// What the guard adds to the three runs: its wall-clock time, from outside, less the time in the test command.
// Its processor time, git's included, tells the same on a busy machine.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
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
      const command = ['-c', 'time -p "$@"', 'bash', process.execPath, BIN, 'guard', ...args, '--json'];
      const { stdout, stderr, status } = spawnSync('bash', command, { cwd, encoding: 'utf8' });
      if (status !== 0) throw new Error(stdout + stderr);
      const [, user, system] = /user (\S+)\nsys (\S+)/.exec(stderr);
      const wall = performance.now() - started - JSON.parse(stdout).commandsMs;
      return { wall, processor: user * 1000 + system * 1000 };
    });
    const sorted = (key) => samples.map((sample) => Math.round(sample[key])).sort((a, b) => a - b);
    const [wall, processor] = [sorted('wall'), sorted('processor')];
    return {
      files,
      tests,
      medianMs: wall[SAMPLES >> 1],
      worstMs: wall.at(-1),
      processorMs: processor[SAMPLES >> 1],
    };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0]}`);
console.table([measure(20, 20), measure(500, 1000), measure(5000, 10_000)]);
