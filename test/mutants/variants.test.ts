import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { patchedSources } from './plain-service';
import VARIANTS from './variants';

it.each(VARIANTS)('the patches of the variant $id fit the service', ({ patches }) => {
  expect(patchedSources(patches)).not.toEqual(patchedSources([]));
});

it('has a variant for each freedom under "Left free", and claims no other', () => {
  const { leftFree } = parse(readFileSync(join(__dirname, '../../spec/rules.yaml'), 'utf8'));
  const freedoms = leftFree.replace(/^.*?: |\.$/g, '').split(/; (?:and )?/);
  const claimed = VARIANTS.flatMap(({ choices }) => choices).filter(
    ({ freedom, patches }) => freedom && patches.length > 0,
  );
  expect(new Set(claimed.map(({ freedom }) => freedom))).toEqual(new Set(freedoms));
});
