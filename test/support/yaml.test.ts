import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { readYaml, readYamlDocuments } from '../../src/support/yaml';

const dir = mkdtempSync(join(tmpdir(), 'yaml-'));
const file = join(dir, 'a.yaml');
afterAll(() => rmSync(dir, { recursive: true }));

function read(content: string | Buffer, schema?: any) {
  writeFileSync(file, content);
  return readYaml(file, schema).value;
}

const SEEDED = { seed: 12, numRuns: 200 };

describe('reading YAML', () => {
  it('reads back any value, however the file was saved', () => {
    const savers = [
      (text: string) => text,
      (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
      (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    ];
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 4 }), fc.constantFrom(...savers), (value, save) => {
        const text = stringify(value, { defaultStringType: 'QUOTE_DOUBLE', aliasDuplicateObjects: false });
        expect(JSON.stringify(read(save(text)))).toBe(JSON.stringify(value));
      }),
      SEEDED,
    );
  });

  it('reads any text, or refuses it with its line', () => {
    const pieces = fc.constantFrom(
      ...'a|1|: |:|- |\n|  |[|]|{|}|,|&a |*a|<<: |"|#|!|? |\u00a0|---\n|>'.split('|'),
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 14 }), (parts) => {
        try {
          read(parts.join(''));
        } catch (error: any) {
          expect(error.message).toMatch(/a\.yaml:[1-9]\d*: /);
        }
      }),
      { ...SEEDED, numRuns: 1000 },
    );
  });

  it('gives an integer exactly, or refuses it', () => {
    fc.assert(
      fc.property(fc.bigInt(-(2n ** 56n), 2n ** 56n), fc.constantFrom('', '.0', 'e0'), (whole, ending) => {
        const reading = () => read(`id: ${whole}${ending}`);
        if (String(Number(whole)) === String(whole))
          expect(JSON.stringify(reading())).toBe(`{"id":${whole}}`);
        else expect(reading).toThrow('cannot be held exactly');
      }),
      SEEDED,
    );
  });

  it.each([
    ['Windows-1252', Buffer.from('a: 1\ngroup: révisé\n', 'latin1'), ':2: This line is not UTF-8'],
    ['UTF-16 without a mark', Buffer.from('a: 1\n', 'utf16le'), ':1: This line is not UTF-8'],
    ['an integer past 2^53', 'a: 1\nproductid: 9007199254740993', ':2: 9007199254740993 cannot be held'],
    ['the same in hexadecimal', 'a: 0x20000000000001', 'cannot be held'],
    ['infinity', 'a: [1e400, .inf]', 'cannot be held'],
    ['a no-break space after a key', 'a: 1\nb:\u00a0x\nc: 2', ':2: This line has a no-break space'],
    ['one after the only key', 'body:\n  name:\u00a0x', ':2: This line has a no-break space'],
    ['one after a quoted key', 'a: 1\n"b":\u00a0x', 'no-break space'],
    ['one before the colon', 'a\u00a0: 1', 'no-break space'],
    ['one as indentation', 'a:\n\u00a0\u00a0b: 1', ':2: This line has a no-break space'],
    ['one after a dash', 'a:\n  -\u00a0b', ':2: This line has a no-break space'],
    ['a zero-width space', '\u200ba: 1\n', 'U+200B'],
    ['a key given twice', 'a: 1\nb: 2\na: 3', ':3: "a" is given twice, first on line 1'],
    ['an alias inside its anchor', 'a: &a [*a]', 'names no anchor'],
    ['a command that starts with !', 'cmd: ! grep x', 'as a tag'],
    ['a second document', 'a: 1\n---\nb: 2', ':3: A second document'],
  ])('refuses %s', (_, content, message) => expect(() => read(content)).toThrow(message));

  it('keeps a no-break space inside a value', () => {
    expect(read('a: prix\u00a0:\u00a05\nb: |\n  c:\u00a0d\n')).toEqual({
      a: 'prix\u00a0:\u00a05',
      b: 'c:\u00a0d\n',
    });
  });

  it('gives each document with its lines', () => {
    writeFileSync(file, '- a\n- b\n---\nc:\n  d: 1\n');
    const [first, second] = readYamlDocuments(file);
    expect([first.lineOf([1]), second.lineOf(['c', 'd'])]).toEqual([2, 5]);
  });

  const laughs = (line: (n: number) => string) =>
    `a0: &a0 {x: 1}\n${Array.from({ length: 38 }, (_, n) => `a${n + 1}: &a${n + 1} ${line(n)}`).join('\n')}`;

  it.each([
    ['nested lists', '['.repeat(400_000) + ']'.repeat(400_000)],
    ['nested dashes', '- '.repeat(400_000)],
    ['many small lists', `[${'[],'.repeat(300_000)}]`],
    ['many mistakes', `[${','.repeat(190_000)}]`],
    ['aliases of aliases', laughs((n) => `[*a${n}, *a${n}, *a${n}]`)],
    ['merges of merges', laughs((n) => `{<<: [*a${n}, *a${n}, *a${n}]}`)],
  ])('refuses %s within a small heap', (_, content) => {
    writeFileSync(file, content);
    const script = `try { require('./dist/support/yaml').readYaml(process.argv[1]) } catch (e) { console.log(e.message) }`;
    const args = ['--max-old-space-size=256', '-e', script, file];
    expect(spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 30_000 }).stdout).toMatch(
      /a\.yaml:\d+: /,
    );
  });
});

describe('reading YAML by a schema', () => {
  const schema = {
    type: 'object',
    additionalProperties: false,
    required: ['id'],
    properties: {
      id: { type: 'string' },
      cmd: { type: 'string', synonyms: ['command'] },
      count: { type: 'integer', minimum: 1 },
      tags: { type: 'array', items: { type: 'string' } },
      level: { enum: ['core', 'production'] },
    },
  };

  it('reads each value as its schema says', () => {
    const text = 'x-a: &a {count: 1_000}\n<<: *a\nid: 01\ntags: true\nlevel:\n';
    expect(read(text, schema)).toEqual({ id: '01', count: 1000, tags: ['true'] });
  });

  it('lists every mistake with its line', () => {
    expect(() => read('command: x\ncount: many\nlevel: cor\n', schema)).toThrow(
      [
        `${file}:1: The file: "id" is missing.`,
        `${file}:1: Unknown key "command". Did you mean "cmd"?`,
        `${file}:2: count: expected a whole number, found "many".`,
        `${file}:3: level: "cor" is not known. Did you mean "core"?`,
      ].join('\n'),
    );
  });
});
