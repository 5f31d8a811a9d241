// Reads the settings of a test runner out of the files that hold them, and leaves the rest of those files alone.
import { SaxesParser } from 'saxes';
import { statementsOf, type Item, type Part } from '../changes/syntax';
import { commandsOf, wordsOf } from './commands';
import { withoutHarmless } from './options';
import { settingsIn, type Setting } from './settings';
import { jsonOf } from './tasks';

/** The ways to say "here is the configuration". */
const BOILERPLATE =
  /^(module|exports|export|default|const|config|Config|defineConfig|satisfies|as|tasks|named|getByName|withType|configureEach|[^\p{L}\p{N}"$_!-])$/u;
const unquoted = (text: string): string => text.replace(/^(["'`])([^]*)\1$/, '$2');
const joined = (...names: string[]): string => names.filter(Boolean).join('.');

const textsOf = (parts: Part[]): string[] =>
  parts.flatMap(({ text, items = [] }) => [text, ...items.flatMap((item) => textsOf(item.parts))]);
const nameOf = (outer: string, parts: Part[]): string =>
  joined(outer, ...textsOf(parts).flatMap((text) => (BOILERPLATE.test(text) ? [] : unquoted(text))));
const valueOf = (parts: Part[]): string => textsOf(parts).map(unquoted).join('');

/** Of JavaScript or a Gradle script: each value, under the words that lead to it. */
function leavesOf(items: Item[], outer: string): Setting[] {
  return items.flatMap(({ parts }) => {
    const end = parts.findLastIndex(({ text, items: inner }) => inner ?? !BOILERPLATE.test(text));
    const last = parts[end];
    if (last?.items) {
      const name = nameOf(outer, parts.slice(0, end));
      const leaves = leavesOf(last.items, name);
      return leaves.length > 0 || last.text !== '(' ? leaves : { name, value: '' };
    }
    const key = parts.findIndex(({ text }) => text === ':' || text === '=');
    return last
      ? { name: nameOf(outer, parts.slice(0, Math.max(key, 0))), value: valueOf(parts.slice(key + 1)) }
      : [];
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
    !/(^|\.)(dependencies|plugins|jacocoTestReport)(\.|$)|Version$|useJUnitJupiter$/i.test(name) &&
    /(^|\.)test(ing)?(\.|$)|[a-z]Test|taskNames/i.test(name || value);
  return programSettings(text, 'braces')
    .filter(isAboutTests)
    .map(({ name, value }) => ({ name: name.replace(/^Test(\.test)?\b/, 'test'), value }));
}

/** INI, TOML and properties files, as far as they look alike. */
function sectionSettings(text: string, wanted: RegExp): Setting[] {
  const entries: Setting[] = [];
  let [section, keyIndent] = ['', Infinity];
  for (const line of text.split('\n').filter((whole) => !/^\s*[#;]/.test(whole))) {
    const [, title] = /^\s*\[+([\w.:" -]+)\]+\s*(#.*)?$/.exec(line) ?? [];
    const [, indent = '', key, value = ''] = /^(\s*)([\w"][\w."-]*)\s*[=:](.*)/.exec(line) ?? [];
    const last = entries.at(-1);
    if (title) [section, keyIndent] = [title, Infinity];
    // In INI, an indented line goes on with a value. TOML is told by how it writes one.
    else if (key && (indent.length <= keyIndent || /^\s*[\w.-]+( = |=["'[])/.test(line))) {
      entries.push({ name: joined(section, key).replaceAll('"', ''), value });
      keyIndent = indent.length;
    } else if (last) last.value += `\n${line}`;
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
    /(surefire|failsafe)-plugin|jacoco.*(rules|skip|halt|excludes)|compiler.*(test|skip)|testSourceDirectory|properties\.(skip|maven\.test|surefire|test$|testFailure|argLine|(excludedG|g)roups)/;
  return (open[0]?.leaves ?? []).filter(({ name }) => wanted.test(name) && !/version$/i.test(name));
}

/** A dependency's version is free. A stand-in for the library that runs or checks the tests is not. */
function packageSettings(text: string): Setting[] {
  const manifest = jsonOf(text);
  const replaced = ['dependencies', 'devDependencies', 'overrides', 'resolutions']
    .flatMap((key) => settingsIn(manifest[key], 'replace'))
    .filter(
      ({ name, value }) =>
        /\.(jest|vitest|mocha|chai|expect|assert)$/.test(name) && /^(\.|file:|link:|npm:)/.test(value),
    );
  return [...['jest', 'mocha', 'ava', 'c8', 'nyc'].flatMap((key) => settingsIn(manifest[key])), ...replaced];
}

const goSettings = (text: string): Setting[] =>
  [...text.matchAll(/(?:testify|go-cmp|gomega|gotest\.tools).*=> *\S+/g)].map(([value]) => ({
    name: 'replace',
    value,
  }));

const sections =
  (wanted: RegExp) =>
  (text: string): Setting[] =>
    sectionSettings(text, wanted);
const script = (text: string): Setting[] => programSettings(text, 'script');
const options = (text: string): Setting[] =>
  withoutHarmless(wordsOf(text.replace(/#.*|\n/g, ' '))).map((value) => ({ name: '', value }));

const noxSettings = (text: string): Setting[] =>
  options((text.match(/(?<=\.run\()[^()]*pytest[^()]*/g) ?? []).join(' ').replaceAll(',', ' '));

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
  { file: /^package\.json$/, tests: SCRIPT_FILE, read: packageSettings },
  { file: /^go\.mod$/, tests: /\.go$/, read: goSettings },
  {
    file: /^(jest|vitest)([.-][\w.-]+)?[.-](config|workspace|base|shared|preset)\.[\w.]+$|^\.(mocharc|c8rc|nycrc)(\.c?js(on)?)?$|^node\.config\.json$/,
    tests: SCRIPT_FILE,
    read: script,
  },
  {
    file: /^vite\.config\.\w+$/,
    tests: SCRIPT_FILE,
    read: (text) => script(text).filter(({ name }) => /(^|\.)test\./.test(name)),
  },
  {
    file: /^(babel\.config\.\w+|\.babelrc(\.\w+)?)$/,
    tests: SCRIPT_FILE,
    read: (text) => script(text).filter(({ value }) => value.startsWith('./')),
  },
  { file: /^\.npmrc$/, tests: SCRIPT_FILE, read: sections(/^(node-options|script-shell)$/) },
  {
    file: /^(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|\.coveragerc)$/,
    tests: PYTHON_FILE,
    read: sections(
      /^(tool[.:])?pytest\.|^testenv[^.]*\.(commands|ignore_\w+|setenv)$|fail_under$|\.pytest11\.|^tool\.(hatch|poe|pdm|taskipy)\..*(scripts|tasks)\.(tests?|check)(\.|$)/,
    ),
  },
  { file: /^noxfile\.py$/, tests: PYTHON_FILE, read: noxSettings },
  { file: /^pom\.xml$/, tests: JAVA_FILE, read: mavenSettings },
  { file: /^(maven|jvm)\.config$/, tests: JAVA_FILE, read: options },
  { file: /^junit-platform\.properties$/, tests: JAVA_FILE, read: sections(/^junit/) },
  { file: /\.gradle(\.kts)?$/, tests: JAVA_FILE, read: gradleSettings },
];

export const readerOf = (path: string): Reader | undefined =>
  READERS.find(({ file }) => file.test(path.slice(path.lastIndexOf('/') + 1)));
