// Loaded into each mutant and variant before its own code.
const { writeFileSync } = require('node:fs');

// Keeps compiled code between starts, on the Node versions that can.
require('node:module').enableCompileCache?.();

// The suite notices a crash only if a request then goes unanswered, so one is reported here.
process.on('uncaughtExceptionMonitor', (error) => writeFileSync(process.env.CRASH_REPORT, String(error)));
