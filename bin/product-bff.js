#!/usr/bin/env node
// Keeps compiled code between starts, on the Node versions that can.
require('node:module').enableCompileCache?.();
require('../dist/cli/main.js');
