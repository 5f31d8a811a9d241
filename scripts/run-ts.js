// Runs a TypeScript file as it stands, without a type check: node scripts/run-ts.js FILE [ARGUMENT...]
// `node --require ./scripts/run-ts.js` installs the hook alone.
const Module = require('node:module');
const { resolve } = require('node:path');
const { transformFileSync } = require('@swc/core');

process.setSourceMapsEnabled(true);
require.extensions['.ts'] = (loaded, file) => {
  const { code } = transformFileSync(file, {
    sourceMaps: 'inline',
    jsc: {
      target: 'es2022',
      parser: { syntax: 'typescript', decorators: true },
      transform: { legacyDecorator: true, decoratorMetadata: true },
    },
    module: { type: 'commonjs' },
  });
  loaded._compile(code, file);
};

if (require.main === module) {
  if (process.argv.length < 3) {
    console.error('Usage: node scripts/run-ts.js FILE [ARGUMENT...]');
    process.exit(2);
  }
  // The file sees itself as the program, and only its own arguments.
  process.argv.splice(1, 2, resolve(process.argv[2]));
  Module.runMain();
}
