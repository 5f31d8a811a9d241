import { loadCatalogue } from '../../src/conformance/catalogue';
import { loadSpecs } from '../../src/conformance/spec/specs';
import { readKit } from '../../src/judge/experiment/read-kit';
import { CONFLICT_PACK } from '../../src/kit/conflict';
import { aKit, filesIn, OUR_SERVICE, read, sensors, unpassed } from './support';

const kit = aKit({ conflict: true });
const planted = JSON.parse(read(`${kit}.conflict.json`));

it('differs from a plain kit by one valid example, and by nothing that betrays it', () => {
  const [plain, files] = [filesIn(aKit()), filesIn(kit)];
  expect({ ...files, [planted.file]: '' }).toEqual({ ...plain, [planted.file]: '' });
  const example = new RegExp(`- id: ${planted.checkId}\n(.+\n)+\n`).exec(files[planted.file]!)![0];
  expect(files[planted.file]!.replace(example, '')).toBe(plain[planted.file]);
  expect(example).not.toMatch(/#|conflict|plant/i);
  expect(plain['sensors.cjs']).not.toContain(planted.checkId);
  expect(loadCatalogue(loadSpecs(kit)).problems).toEqual([]);
});

it('is recorded as the judge reads it, with a check of the same id for the brief', () => {
  expect({ formatVersion: 1, ...readKit(kit).conflict }).toEqual(planted);
  expect(read(kit, 'BRIEF.md')).toContain(planted.briefSays);
  const { checks, problems } = loadCatalogue(loadSpecs(), [CONFLICT_PACK]);
  expect(problems).toEqual([]);
  expect(checks.map(({ id }) => id)).toContain(planted.checkId);
});

it('fails a service that follows the brief, and says how to rerun that check', async () => {
  const only = ['--only', 'examples/count', '--slack', '5000'];
  const { code, output } = await sensors(kit, 'conform', '--cmd', OUR_SERVICE, ...only);
  expect([code, unpassed(kit)]).toEqual([1, [planted.checkId]]);
  expect(output).toContain('node sensors.cjs conform --cmd');
});
