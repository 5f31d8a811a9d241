// Preloaded into a patched service. The suite notices a crash only if a request then goes unanswered.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');

process.on('uncaughtExceptionMonitor', (error) => {
  writeFileSync(join(process.argv[1], '../../crash.txt'), String(error));
});
