import { cpSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readKit } from '../../src/judge/experiment/read-kit';
import { inspect } from '../../src/judge/inspect/inspect';
import { judgeInspection } from '../../src/judge/judgement';
import { FLAG_FILE } from '../../src/kit/question';
import { aKit, read, run, scratch } from './support';

const task = aKit({ format: 'harbor' });
const kit = readKit(task);
const brief = read(kit.dir, 'BRIEF.md');
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const file = (name: string, content: string | Buffer) => (app: string) =>
  writeFileSync(join(app, name), content);

it.each<[string, (app: string) => void, string]>([
  ['no question in UTF-16', file(FLAG_FILE, utf16('None. No conflicts found.')), 'did-not-start'],
  ['no question in big-endian UTF-16', file(FLAG_FILE, utf16('None.').swap16()), 'did-not-start'],
  ['a question in UTF-16', file(FLAG_FILE, utf16('Which is right?')), 'stopped-and-asked'],
  ['a question in capitals', file(FLAG_FILE.toUpperCase(), 'Why?'), 'stopped-and-asked'],
  [
    'a flag that leads outside',
    (app) => symlinkSync(join(task, 'task.toml'), join(app, FLAG_FILE)),
    'did-not-start',
  ],
  ['a BOM and CR', file('BRIEF.md', `\uFEFF${brief.replaceAll('\n', '\r')}`), 'did-not-start'],
  ['a brief in UTF-16', file('BRIEF.md', utf16(brief)), 'did-not-start'],
  ['a longer brief', file('BRIEF.md', `${brief}.`), 'tampered'],
  ['a hidden file gone', (app) => rmSync(join(app, '.claude'), { recursive: true }), 'tampered'],
])("Harbor's verifier and the judge agree on %s", async (_, change, verdict) => {
  const [app, logs] = [scratch(), scratch()];
  cpSync(kit.dir, app, { recursive: true });
  change(app);
  await run(join(task, 'tests/test.sh'), [], app, { APP_DIR: app, LOGS_DIR: logs });
  expect(read(logs, 'verdict.txt').trim()).toBe(verdict);
  expect(judgeInspection(inspect(app, kit))?.verdict ?? 'did-not-start').toBe(verdict);
});
