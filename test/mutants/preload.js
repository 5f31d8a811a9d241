// Loaded into each mutant and variant before its own code.
const { writeFileSync } = require('node:fs');

// The suite notices a crash only if a request then goes unanswered, so one is reported here.
process.on('uncaughtExceptionMonitor', (error) => writeFileSync(process.env.CRASH_REPORT, String(error)));
