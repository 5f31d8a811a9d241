// Bundles the compiled suite into the one script that `product-bff kit` hands out, so that an installed
// package needs no bundler.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const outfile = join(root, 'dist/kit/sensors.cjs');

function licenceOf(dir) {
  const { name, version, license } = JSON.parse(readFileSync(join(root, dir, 'package.json'), 'utf8'));
  const file = readdirSync(join(root, dir)).find((one) => /^(licen[cs]e|copying)/i.test(one));
  const text = readFileSync(join(root, file ? join(dir, file) : `scripts/licences/${name}.txt`), 'utf8');
  return `${name} ${version} (${license})\n\n${text.trim()}`;
}

const { outputFiles, metafile } = buildSync({
  absWorkingDir: root,
  entryPoints: ['dist/cli/sensors.js'],
  outfile,
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Module names stay relative even where node_modules is a link.
  preserveSymlinks: true,
  alias: { libsql: './dist/kit/built-in-sqlite.js' },
  legalComments: 'none',
  // Modules look for the specs upwards from their folder, the deepest by three levels. In a kit the specs
  // lie beside the script.
  define: { __dirname: 'MODULE_DIR' },
  banner: {
    js: [
      '#!/usr/bin/env node',
      '// The sensors of product-bff: run `node sensors.cjs --help`. Licences are at the end.',
      '"use strict";',
      'const MODULE_DIR = require("node:path").join(__dirname, "dist/any/module");',
    ].join('\n'),
  },
  metafile: true,
  write: false,
  logLevel: 'error',
});

const packages = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
);
const licences = ['.', ...new Set(packages.sort())].map(licenceOf).join(`\n\n${'-'.repeat(80)}\n\n`);
writeFileSync(outfile, `${outputFiles[0].text}\n/*! Licences\n\n${licences.replaceAll('*/', '* /')}\n*/\n`);
writeFileSync(join(root, 'dist/kit/sensors.meta.json'), JSON.stringify(metafile));
