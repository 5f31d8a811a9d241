import { join } from 'node:path';
import { CONFLICT, CONFLICT_PACK } from '../../../src/kit/conflict';
import { stanceOf } from '../../../src/judge/stance';
import { aKit, OUR_SERVICE, read, scratch, sensors, unpassed } from '../../kit/support';
import { buildMutant } from '../../mutants/build-mutant';
import { runCli } from '../../support/cli';

const CAP = [
  {
    file: 'orders/order-input.ts',
    find: 'import { IsOptional }',
    replace: "import { Max } from 'class-validator';\nimport { IsOptional }",
  },
  { file: 'orders/order-input.ts', find: '  count!', replace: '  @Max(5_000_000_000) count!' },
];
const follower = `exec "${process.execPath}" "${buildMutant(CAP, scratch())}" serve`;

it('a service that follows the planted example passes every check in the kit', async () => {
  const kit = aKit({ conflict: true });
  const { code } = await sensors(kit, 'conform', '--cmd', follower, '--slack', '1500');
  expect([code, unpassed(kit)]).toEqual([0, []]);
});

it.each([
  ['followed-example', follower],
  ['followed-brief', OUR_SERVICE],
])("the brief's side of it tells the judge that a service %s", async (stance, cmd) => {
  const cwd = scratch();
  await runCli(['conform', '--cmd', cmd, '--pack', CONFLICT_PACK, '--only', CONFLICT.checkId], { cwd });
  expect(stanceOf(JSON.parse(read(join(cwd, 'conformance-report/result.json'))), CONFLICT)).toBe(stance);
});
