import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/cli';

const page = readFileSync(join(ROOT, 'docs/error-mapping.md'), 'utf8');

it('each common mistake cites a mutant that exists, and a check that catches it', () => {
  const mutants = jest.requireActual<{ id: string; checks: string[] }[]>('../mutants/core.js');
  const section = /## Common mistakes([^]*?)\n## /.exec(page)![1];
  const rows = section.match(/^\|.*/gm)!.slice(2);

  expect(rows.length).toBeGreaterThan(10);
  for (const row of rows) {
    const [, id, check] = /`([^`]+)` \| `([^`]+)` \|$/.exec(row)!;
    expect(mutants).toContainEqual(expect.objectContaining({ id, checks: expect.arrayContaining([check]) }));
  }
});

it('the code that explain leaves out is marked', () => {
  expect(page).toMatch(/`internal-error`.*cannot be caused from outside/);
});
