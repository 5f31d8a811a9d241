import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { aKit, OUR_SERVICE, read, run } from '../../kit/support';
import { tool } from '../../support/tools';

const kit = aKit({ conflict: true, owner: 'OWNER' });
const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: kit });
git('init', '--quiet');

it("the kit's workflow and its settings pass actionlint and ShellCheck", async () => {
  const shellcheck = tool('guard-actionlint/bin/shellcheck');
  const args = ['-shellcheck', shellcheck, '.github/workflows/guard.yml'];
  expect(await run(tool('guard-actionlint/bin/actionlint'), args, kit)).toEqual({ code: 0, output: '' });
  expect(await run(shellcheck, ['.github/guard.sh'], kit)).toEqual({ code: 0, output: '' });
});

it('the gate in the sensors stops a change that edits an example to get green', async () => {
  writeFileSync(join(kit, 'start.sh'), OUR_SERVICE);
  git('add', '.');
  git('commit', '--quiet', '--message', 'Start');
  const file = join(kit, 'spec/examples/malformed-payloads.yaml');
  writeFileSync(file, read(file).replace(/(web-address[^]*?status: )400/, '$1201'));
  git('commit', '--quiet', '--all', '--message', 'Get green');

  const gate = `source .github/guard.sh
    node sensors.cjs guard --base HEAD~1 --tests "\${tests[@]}" --setup "$setup" --results "\${results[@]}" \\
      --run "$run --only examples/name-with-a-web-address"`;
  const { code, output } = await run('bash', ['-c', gate], kit);
  expect(output).toMatch(/web-address[^]*failed[^]*passed/);
  expect(code).toBe(1);
});
