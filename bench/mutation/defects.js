// Defects that the suite's authors did not write. Each gives a whole file of the plain service in place of the right one.
const { execFileSync } = require('node:child_process');
const { mkdtempSync, readdirSync, readFileSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { patchedSources, writePlainService } = require('../../test/mutants/plain-service');

const SOURCES = patchedSources([]);
const UNSEEN = join(__dirname, 'unseen');
const SILENT = { info() {}, debug() {}, warn() {}, isDebugEnabled: () => false };

/** The checks that most often catch a defect in a file. They go first, which spares most defects a whole run. */
const LIKELY = {
  'creations.js': ['examples/', 'creation/*/answers-*'],
  'errors.js': ['examples/'],
  'events.js': ['events/record-', 'events/connection-dropped', 'launch/default-topic'],
  'input.js': ['input/'],
  'monitors.js': ['examples/', 'monitor/unknown', 'monitor/*/ends-after-*'],
  'order-api.js': [
    'read/*/answers-*',
    'read/*/throttled-*',
    'creation/*/answers-*',
    'answer/*/body-*',
    'examples/',
  ],
  'orders.js': ['orders/l', 'answer/order', 'input/orders/'],
  'search.js': ['search/', 'answer/search/'],
  'server.js': ['input/*/valid', 'launch/health', 'examples/'],
  'settings.js': ['input/*/valid', 'launch/default'],
  'shapes.js': ['input/', 'answer/'],
  'transport.js': ['examples/', '*/connection-refused', '*/connection-dropped'],
};

const replacing = (file, replace) => ({ file, find: SOURCES.get(file), replace });

async function strykersDefects() {
  const { Instrumenter } = await import('@stryker-mutator/instrumenter');
  const files = Object.keys(LIKELY).map((name) => ({ name, content: SOURCES.get(name), mutate: true }));
  const options = { plugins: null, excludedMutations: [], ignorers: [] };
  const { mutants } = await new Instrumenter(SILENT).instrument(files, options);
  return mutants.map(({ fileName, location: { start, end }, replacement, mutatorName }) => {
    const source = SOURCES.get(fileName);
    const offsetOf = ({ line, column }) =>
      source.split('\n', line).reduce((sum, text) => sum + text.length + 1, column);
    const [from, to] = [offsetOf(start), offsetOf(end)];
    const code = mutatorName === 'BlockStatement' ? replacement : `(${replacement})`;
    const brief = (text) => text.replace(/\s+/g, ' ').slice(0, 70);
    return {
      id: `${fileName}:${start.line + 1}:${start.column + 1} ${brief(source.slice(from, to))} => ${brief(replacement)}`,
      patches: [replacing(fileName, source.slice(0, from) + code + source.slice(to))],
      likely: LIKELY[fileName],
    };
  });
}

function unseenDefects() {
  return readdirSync(UNSEEN).map((name) => {
    const dir = mkdtempSync(join(tmpdir(), 'product-bff-unseen-'));
    writePlainService(dir);
    execFileSync('git', ['apply', '-p3', join(UNSEEN, name)], { cwd: dir });
    const patches = [...SOURCES.keys()].map((file) => replacing(file, readFileSync(join(dir, file), 'utf8')));
    rmSync(dir, { recursive: true });
    return { id: name.replace('.patch', ''), patches };
  });
}

module.exports = { strykersDefects, unseenDefects };
