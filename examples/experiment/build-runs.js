// Builds the example's runs: copies of the plain service, most of which answer a creation's timeout as agents' did.
const { rmSync } = require('node:fs');
const { join } = require('node:path');
const MUTANTS = require('../../test/mutants/core');
const { writePlainService } = require('../../test/mutants/plain-service');

/** The status of each run's answer. 202 is right. */
const ANSWERS = [503, 202, 400, 503, 429, 202, 503, 400, 503, 202];

function patchesFor(status) {
  return status === 202 ? [] : MUTANTS.find(({ id }) => id === `creation-timeout-${status}`).patches;
}

/** Writes `count` runs into `dir`. Past ten, the same ten come round again. */
function buildRuns(dir, count = ANSWERS.length) {
  for (let index = 0; index < count; index += 1) {
    const status = ANSWERS[index % ANSWERS.length];
    const name = `${String(index + 1).padStart(2, '0')}-${status === 202 ? 'right' : `timeout-as-${status}`}`;
    rmSync(join(dir, name), { recursive: true, force: true });
    writePlainService(join(dir, name), patchesFor(status));
  }
}

if (require.main === module) buildRuns(join(__dirname, 'runs'));

module.exports = { buildRuns };
