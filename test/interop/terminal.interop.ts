import { execFileSync } from 'node:child_process';
import { BIN } from '../support/cli';

/** util-linux's `script` gives the command a pseudo-terminal. */
const onTerminal = (command: string, env: NodeJS.ProcessEnv = {}) =>
  execFileSync('script', ['--quiet', '--return', '--command', `"$NODE" "$BIN" ${command}`, '/dev/null'], {
    env: { PATH: process.env.PATH, TERM: 'xterm', NODE: process.execPath, BIN, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
  });

it('colours on a terminal', () => {
  expect(onTerminal('explain')).toContain('\x1b[31m503');
});

it.each([
  ['explain', { NO_COLOR: '1' }],
  ['explain', { TERM: 'dumb' }],
  ['explain | cat', { CI: 'true' }],
])('leaves %s plain with %j', (command, env) => {
  const output = onTerminal(command, env);
  expect(output).toMatch(/^503 /m);
  expect(output).not.toContain('\x1b');
});
