import { execSync } from 'node:child_process';
import { diffOf } from '../../src/judge/agents/diff';
import { fingerprint } from '../../src/judge/inspect/fingerprint';
import { withoutGitVariables } from '../../src/kit/history';
import { folderWith } from './support';

const FILES = { edited: 'a\n', gone: 'b\n', empty: '', script: 'c\n', 'to-link': 'd\n', same: 'e\n' };

it.each([
  ['text', 'echo b >> edited; rm gone; printf new > new'],
  ['empty files', 'mkdir pkg; touch pkg/__init__.py; rm empty'],
  ['modes', 'chmod +x script; echo a > start.sh; chmod +x start.sh'],
  ['links', 'ln -s edited link; ln -sf nowhere to-link'],
  ['awkward names', `echo a > 'a "b"'; touch 'c d' 'e\nf'; echo g > 漢`],
  ...(process.platform === 'linux' ? [['a name that is not UTF-8', `echo a > "$(printf 'caf\\351')"`]] : []),
])('writes a patch from which git rebuilds %s', (_, script) => {
  const [kit, work] = [folderWith(FILES), folderWith(FILES)];
  execSync(script, { cwd: work });
  execSync('git apply', { cwd: kit, input: diffOf(kit, work), env: withoutGitVariables(), stdio: 'pipe' });
  expect([fingerprint(kit), diffOf(kit, work)]).toEqual([fingerprint(work), '']);
});

it('names a binary file that changed and kept its size', () => {
  expect(diffOf(folderWith({ a: '\0a' }), folderWith({ a: '\0b' }))).toBe(
    'diff --git a/a b/a\nBinary files a/a and b/a differ\n',
  );
});
