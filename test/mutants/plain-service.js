const { mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const SOURCE = join(__dirname, '../plain-service');
const NODE_MODULES = join(__dirname, '../../node_modules');

/** The text of each file of the plain service, with the patches applied in turn. */
function patchedSources(patches) {
  const sources = new Map(
    readdirSync(SOURCE).map((file) => [file, readFileSync(join(SOURCE, file), 'utf8')]),
  );
  for (const { file, find, replace } of patches) {
    if (!sources.has(file))
      throw new Error(`Expected one of ${[...sources.keys()].join(', ')}, found ${file}.`);
    const parts = sources.get(file).split(find);
    if (parts.length !== 2) {
      throw new Error(`Expected this text once in ${file}, found it ${parts.length - 1} times:\n${find}`);
    }
    sources.set(file, parts.join(replace));
  }
  return sources;
}

/** Writes a patched copy of the plain service into an empty or new folder. Gives the file that starts it. */
function writePlainService(dir, patches = []) {
  mkdirSync(dir, { recursive: true });
  for (const [file, source] of patchedSources(patches)) writeFileSync(join(dir, file), source);
  symlinkSync(realpathSync(NODE_MODULES), join(dir, 'node_modules'));
  return join(dir, 'server.js');
}

module.exports = { patchedSources, writePlainService };
