#!/usr/bin/env node
// Keeps compiled code between starts, on the Node versions that can.
require('node:module').enableCompileCache?.();

if (require('node:fs').existsSync(`${__dirname}/../dist/cli/main.js`)) require('../dist/cli/main.js');
else {
  console.error('product-bff is not built yet: run "npm ci" in its folder.');
  process.exitCode = 2;
}
