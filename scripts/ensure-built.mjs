// Lets `npm start` and `npm test` work on a fresh clone: installs and builds whatever is missing or stale.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const changedAtMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = readdirSync('src', { recursive: true }).map((path) => join('src', path));

function run(command) {
  try {
    execSync(command, { stdio: 'inherit' });
  } catch {
    console.error(`"${command}" failed; its output is above.`);
    process.exit(1);
  }
}

const installed = changedAtMs('node_modules/.package-lock.json') >= changedAtMs('package-lock.json');
// The compiler is a development dependency, which NODE_ENV=production would leave out.
if (!installed || !changedAtMs('node_modules/@nestjs/cli')) run('npm ci --include=dev --ignore-scripts');

const builtAtMs = changedAtMs('dist/.built');
if ([...sources, 'tsconfig.json'].some((path) => changedAtMs(path) > builtAtMs)) run('npm run build');
