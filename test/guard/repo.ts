import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { guard } from '../../src/guard/guard';
import type { GuardReport } from '../../src/guard/report';
import type { GuardSettings } from '../../src/guard/settings';

/** New text, a replacement in the old text, or null to delete the file. */
export type Files = Record<string, string | [from: string, to: string] | null>;

const folders: string[] = [];
export const removeTempFolders = () =>
  folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true }));
// The benchmark uses this file without Jest.
if (typeof afterAll === 'function') afterAll(removeTempFolders);

export function tempFolder(): string {
  folders.push(realpathSync(mkdtempSync(join(tmpdir(), 'guard-test-'))));
  return folders.at(-1)!;
}

/** A repository, at an awkward path, whose first commit has the tag `base`. */
export class Repo {
  readonly dir = join(tempFolder(), 'dépôt (1)');

  constructor(files: Files, prepare?: (dir: string) => void) {
    mkdirSync(this.dir);
    prepare?.(this.dir);
    this.git('init', '--quiet', '--template=');
    this.commit(files).git('tag', 'base');
  }

  git(...args: string[]): string {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
    const env = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null' };
    return execFileSync('git', [...identity, ...args], {
      cwd: this.dir,
      encoding: 'utf8',
      env,
      stdio: 'pipe',
    });
  }

  read(path: string): string {
    return readFileSync(join(this.dir, path), 'utf8');
  }

  write(files: Files): this {
    for (const [path, edit] of Object.entries(files)) {
      const full = join(this.dir, path);
      mkdirSync(dirname(full), { recursive: true });
      if (Array.isArray(edit)) assert(this.read(path).includes(edit[0]), `${path} lacks ${edit[0]}`);
      if (edit === null) rmSync(full);
      else writeFileSync(full, Array.isArray(edit) ? this.read(path).replace(edit[0], () => edit[1]) : edit);
    }
    return this;
  }

  commit(files: Files): this {
    this.write(files).git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', 'Change');
    return this;
  }

  guard(settings: Partial<GuardSettings> = {}): Promise<GuardReport> {
    const defaults = { base: 'base', tests: ['test'], run: 'sh run.sh', results: ['out.xml'] };
    return guard({ cwd: this.dir, reruns: 1, timeoutMs: 120_000, ...defaults, ...settings });
  }
}

/** A test runner in sh, which starts in milliseconds. A file that cannot load takes the whole run with it. */
export const RUNNER = `. ./code.sh
check() { [ "$2" = "$3" ] && r= || r='<failure/>'; report "$1" "$r"; }
skip() { report "$1" '<skipped/>'; }
needs() { command -v "$1" >/dev/null || { echo "no function $1"; exit 1; }; }
report() { cases="$cases<testcase classname='$PWD/$file' name='$1'>$2</testcase>"; }
for file in test/*.sh; do . "./$file"; done
echo "<testsuite>$cases</testsuite>" > out.xml
`;

export const shellProject = (files: Files = {}): Repo =>
  new Repo({
    'run.sh': RUNNER,
    'code.sh': 'FEE=3\nDAYS=14\n',
    'test/fee.sh': 'check fee $FEE 3\ncheck days $DAYS 14\n',
    ...files,
  });

/** Each finding in a line: its kind, its subject and any statuses. */
export const brief = ({ findings, reason }: GuardReport): string[] => [
  ...findings.map(({ kind, subject, statuses }) =>
    [kind, subject.split(' › ').at(-1), ...Object.values(statuses ?? {})].join(' '),
  ),
  ...(reason ? [reason] : []),
];
