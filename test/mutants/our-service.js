const { mkdirSync, writeFileSync } = require('node:fs');
const { join, relative, resolve } = require('node:path');
const { build } = require('esbuild');

const ROOT = join(__dirname, '../..');

/** Only the mutants are compiled here. The service comes from `dist/`, as it is shipped. */
const useBuiltService = {
  name: 'use-built-service',
  setup({ onResolve }) {
    onResolve({ filter: /^\..*\/src\// }, ({ path, resolveDir }) => ({
      path: join(ROOT, 'dist', relative(join(ROOT, 'src'), resolve(resolveDir, path))),
      external: true,
    }));
    onResolve({ filter: /^[a-z@]/ }, ({ path }) => ({ path: require.resolve(path), external: true }));
  },
};

let compiled;

/**
 * Writes into `dir` a program that serves as the Production or chaos mutant with this id, or with none as our own
 * service. Gives its path.
 */
async function writeOurService(dir, id) {
  compiled ??= build({
    entryPoints: [join(__dirname, 'production/serve.ts')],
    bundle: true,
    platform: 'node',
    write: false,
    plugins: [useBuiltService],
  });
  const [{ text }] = (await compiled).outputFiles;
  const program = join(dir, 'mutant.cjs');
  mkdirSync(dir, { recursive: true });
  writeFileSync(program, `${text}\nmodule.exports.serveMutant(${JSON.stringify(id) ?? ''});\n`);
  return program;
}

module.exports = { writeOurService };
