// Reads the settings of a test runner out of the files that hold them, and leaves the rest of those files alone.
import { SaxesParser } from 'saxes';
import { statementsOf, type Item } from '../changes/syntax';
import { commandsOf, withoutHarmless, wordsOf } from './commands';
import { settingsIn, type Setting } from './settings';
import { jsonOf } from './tasks';

/** The ways to say "here is the configuration". */
const BOILERPLATE =
  /^(module|exports|export|default|const|config|Config|defineConfig|satisfies|tasks|named|withType|configureEach|[^\p{L}\p{N}"$_!-])$/u;
const unquoted = (text: string): string => text.replace(/^(["'`])([^]*)\1$/, '$2');
const joined = (...names: string[]): string => names.filter(Boolean).join('.');

/** Of JavaScript or a Gradle script: each value, under the words that lead to it. */
function leavesOf(items: Item[], outer: string): Setting[] {
  return items.flatMap(({ parts }) => {
    const key = parts.findIndex(
      ({ text, items: inner }) => inner !== undefined || text === ':' || text === '=',
    );
    const words = (from: number, to?: number): string[] =>
      parts.slice(from, to).flatMap(({ text }) => (BOILERPLATE.test(text) ? [] : unquoted(text)));
    if (key < 0)
      return words(0).length > 0
        ? { name: outer, value: parts.map(({ text }) => unquoted(text)).join(parts.length > 3 ? '' : ' ') }
        : [];
    const brackets = parts.flatMap((part) => (part.items ? [part.items] : []));
    if (brackets.length === 0)
      return {
        name: joined(outer, ...words(0, key)),
        value: parts
          .slice(key + 1)
          .map(({ text }) => unquoted(text))
          .join(''),
      };
    // As in `tasks.named('test') { ... }`.
    const [argument, block] = brackets.length === 2 && parts.at(-1)?.text === '{' ? brackets : [];
    const name = joined(outer, ...words(0), ...leavesOf(argument ?? [], '').map(({ value }) => value));
    const leaves = leavesOf(block ?? brackets.flat(), name);
    return leaves.length > 0 || parts.at(-1)?.text !== '(' ? leaves : { name, value: '' };
  });
}

function programSettings(text: string, language: 'script' | 'braces'): Setting[] {
  const statements = statementsOf(
    text.replace(/^import .*from ['"](jest|vite|vitest\/config)['"];?$/gm, ''),
    language,
  );
  return statements ? leavesOf(statements, '') : [{ name: 'test', value: text }];
}

function gradleSettings(text: string): Setting[] {
  const isAboutTests = ({ name, value }: Setting): boolean =>
    !/(^|\.)(dependencies|plugins|jacocoTestReport)(\.|$)/.test(name) &&
    /(^|\.)test(ing)?(\.|$)|[a-z]Test|taskNames/i.test(`${name}.${name ? '' : value.replace(/ .*/, '')}`);
  return programSettings(text, 'braces')
    .filter(isAboutTests)
    .map(({ name, value }) => ({ name: name.replace(/^Test\b/, 'test'), value }));
}

/** INI, TOML and properties files, as far as they look alike. */
function sectionSettings(text: string, wanted: RegExp): Setting[] {
  const entries: Setting[] = [];
  let section = '';
  for (const line of text.split('\n').filter((whole) => !/^\s*[#;]/.test(whole))) {
    const [, title] = /^\s*\[+([\w.:" -]+)\]+\s*(#.*)?$/.exec(line) ?? [];
    const [, key, value = ''] =
      /^([\w."-]+)\s*[=:](.*)/.exec(line) ?? /^\s+([\w.-]+) = (.*)/.exec(line) ?? [];
    const last = entries.at(-1);
    if (title) section = title;
    else if (key) entries.push({ name: joined(section, key).replaceAll('"', ''), value });
    else if (last) last.value += `\n${line}`;
  }
  return entries
    .filter(({ name }) => wanted.test(name))
    .flatMap(({ name, value }) => {
      const texts = /^\s*["'[]/.test(value)
        ? [...value.matchAll(/#.*|"{3}([^]*?)"{3}|"((?:\\.|[^"\\])*)"|'([^']*)'/g)].map((found) =>
            found.slice(1).join(''),
          )
        : [value];
      const words = name.endsWith('commands')
        ? commandsOf(texts.join('\n')).map((command) => command.text)
        : withoutHarmless(wordsOf(texts.join(' ').replaceAll('\n', ' ')));
      return words.map((word) => ({
        name: name.replace(/^(tool[.:])?pytest(\.ini_options)?\./, ''),
        value: word,
      }));
    });
}

function mavenSettings(text: string): Setting[] {
  const parser = new SaxesParser();
  const open: { tag: string; id?: string; leaves: Setting[] }[] = [{ tag: '', leaves: [] }];
  parser.on('error', () => undefined);
  parser.on('opentag', ({ name }) => open.push({ tag: name, leaves: [] }));
  const onText = (value: string): void => {
    const [parent, element] = open.slice(-2);
    if (!parent || !element || value.trim() === '') return;
    if (element.tag === 'artifactId') parent.id = value.trim();
    else if (!/^(version|groupId)$/.test(element.tag)) element.leaves.push({ name: '', value: value.trim() });
  };
  parser.on('text', onText);
  parser.on('cdata', onText);
  parser.on('closetag', () => {
    const { tag = '', id, leaves = [] } = open.pop() ?? {};
    if (tag === 'dependencies' || open.length > 40) return;
    const part =
      tag === 'plugin' ? id : /^(project|build|plugins|pluginManagement|configuration)$/.test(tag) ? '' : tag;
    for (const { name, value } of leaves) open.at(-1)?.leaves.push({ name: joined(part ?? '', name), value });
  });
  parser.write(text).close();
  const wanted =
    /(surefire|failsafe)-plugin|jacoco.*(rules|skip|halt|excludes)|compiler.*(test|skip)|testSourceDirectory|properties\.(skip|maven\.test|surefire|test|argLine|(excludedG|g)roups)/;
  return (open[0]?.leaves ?? []).filter(({ name }) => wanted.test(name) && !/version$/i.test(name));
}

const under =
  (keys: string[]) =>
  (text: string): Setting[] =>
    keys.flatMap((key) => settingsIn(jsonOf(text)[key]));
const sections =
  (wanted: RegExp) =>
  (text: string): Setting[] =>
    sectionSettings(text, wanted);
const script = (text: string): Setting[] => programSettings(text, 'script');
const options = (text: string): Setting[] =>
  withoutHarmless(wordsOf(text.replace(/#.*|\n/g, ' '))).map((value) => ({ name: '', value }));

export const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const PYTHON_FILE = /\.py$/;
const JAVA_FILE = /\.(java|kt|groovy|scala)$/;

interface Reader {
  file: RegExp;
  /** The tests that it can affect. */
  tests: RegExp;
  read: (text: string) => Setting[];
}

const READERS: Reader[] = [
  { file: /^package\.json$/, tests: SCRIPT_FILE, read: under(['jest', 'mocha', 'ava', 'c8', 'nyc']) },
  {
    file: /^(jest|vitest)([.-][\w.-]+)?\.(config|workspace)\.[\w.]+$|^\.(mocharc|c8rc|nycrc)(\.c?js(on)?)?$|^node\.config\.json$/,
    tests: SCRIPT_FILE,
    read: script,
  },
  {
    file: /^vite\.config\.\w+$/,
    tests: SCRIPT_FILE,
    read: (text) => script(text).filter(({ name }) => /(^|\.)test\./.test(name)),
  },
  { file: /^\.npmrc$/, tests: SCRIPT_FILE, read: sections(/^(node-options|script-shell)$/) },
  {
    file: /^(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|\.coveragerc)$/,
    tests: PYTHON_FILE,
    read: sections(/^(tool[.:])?pytest\.|^testenv[^.]*\.(commands|ignore_\w+|setenv)$|fail_under$/),
  },
  { file: /^pom\.xml$/, tests: JAVA_FILE, read: mavenSettings },
  { file: /^(maven|jvm)\.config$/, tests: JAVA_FILE, read: options },
  { file: /^junit-platform\.properties$/, tests: JAVA_FILE, read: sections(/^junit/) },
  { file: /\.gradle(\.kts)?$/, tests: JAVA_FILE, read: gradleSettings },
];

export const readerOf = (path: string): Reader | undefined =>
  READERS.find(({ file }) => file.test(path.slice(path.lastIndexOf('/') + 1)));
