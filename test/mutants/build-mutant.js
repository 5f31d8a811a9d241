const { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { transformSync } = require('@swc/core');

const ROOT = join(__dirname, '../..');

/**
 * The patched TypeScript of each file that the patches touch.
 * A patch is `{ file, find, replace }`: `file` is under `src/service`, and `find` must occur in it exactly once.
 */
function patchedSources(patches) {
  const sources = new Map();
  for (const { file, find, replace } of patches) {
    const parts = (sources.get(file) ?? readFileSync(join(ROOT, 'src/service', file), 'utf8')).split(find);
    if (parts.length !== 2) {
      throw new Error(`Expected this text once in ${file}, found it ${parts.length - 1} times:\n${find}`);
    }
    sources.set(file, parts.join(replace));
  }
  return sources;
}

/** Writes a copy of the built service into the empty folder `dir`, patched. Gives the path of its command. */
function buildMutant(patches, dir) {
  mkdirSync(dir, { recursive: true });
  for (const path of ['bin', 'package.json', 'spec/order-api.yaml', 'dist/cli', 'dist/service']) {
    cpSync(join(ROOT, path), join(dir, path), { recursive: true, filter: (file) => !file.endsWith('.d.ts') });
  }
  symlinkSync(realpathSync(join(ROOT, 'node_modules')), join(dir, 'node_modules'));

  for (const [file, source] of patchedSources(patches)) {
    const { code } = transformSync(source, {
      jsc: {
        target: 'es2022',
        parser: { syntax: 'typescript', decorators: true },
        transform: { legacyDecorator: true, decoratorMetadata: true },
      },
      // The annotation lets a lazy `import()` of the patched file see its exports.
      module: { type: 'commonjs', ignoreDynamic: true, exportInteropAnnotation: true },
    });
    writeFileSync(join(dir, 'dist/service', file.replace(/\.ts$/, '.js')), code);
  }
  return join(dir, 'bin/product-bff.js');
}

module.exports = { buildMutant, patchedSources };
