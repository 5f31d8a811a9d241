import { wantsColor } from '../../src/support/colors';
import { shellProject } from '../guard/repo';
import { runCli } from './cli';

it.each([
  ['a terminal', {}, true],
  ['a terminal', { CI: 'true' }, true],
  ['a terminal', { NO_COLOR: '' }, true],
  ['a terminal', { NO_COLOR: '1' }, false],
  ['a terminal', { NO_COLOR: '1', FORCE_COLOR: '1' }, false],
  ['a terminal', { FORCE_COLOR: '0' }, false],
  ['a terminal', { TERM: 'dumb' }, false],
  ['a pipe', {}, false],
  ['a pipe', { CI: 'true', GITHUB_ACTIONS: 'true', TERM: 'xterm' }, false],
  ['a pipe', { FORCE_COLOR: '1' }, true],
  ['a pipe', { FORCE_COLOR: '0' }, false],
  ['a pipe', { FORCE_COLOR: 'false' }, false],
])('colour on %s with %j: %s', (stream, env, expected) => {
  expect(wantsColor(stream === 'a terminal' ? { isTTY: true } : {}, env)).toBe(expected);
});

describe.each([
  'explain',
  'explain 429',
  'guard --base base --tests test --results out.xml --run true',
  'guard --base base --tests test --results out.xml --run true --json',
])('piped, product-bff %s', (command) => {
  let cwd: string;
  beforeAll(() => {
    cwd = shellProject().commit({ 'README.md': 'Hello' }).dir;
  });

  async function printed(settings: NodeJS.ProcessEnv) {
    const env = { PATH: process.env.PATH, TERM: 'xterm', ...settings };
    const { stdout, stderr } = await runCli(command.split(' '), { cwd, env });
    return stdout + stderr;
  }

  it('is plain under CI, and coloured on request', async () => {
    const [plain, coloured] = await Promise.all([printed({ CI: 'true' }), printed({ FORCE_COLOR: '1' })]);
    expect(plain).not.toContain('\x1b');
    expect(coloured).toContain('\x1b[1m');
  });
});
