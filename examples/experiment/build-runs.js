// Builds the example's runs: copies of our service, patched to answer a creation's timeout as agents' runs did.
const { rmSync } = require('node:fs');
const { join } = require('node:path');
const { buildMutant } = require('../../test/mutants/build-mutant');

/** The status of each run's answer. 202 is right. */
const ANSWERS = [503, 202, 400, 503, 429, 202, 503, 400, 503, 202];
const FAILURES = { 400: 'creation-refused', 429: 'read-timed-out', 503: 'order-api-down' };
const TIMEOUT_IS_UNANSWERED = "if (outcome.kind === 'timed-out' || outcome.kind === 'dropped')";

function patchesFor(status) {
  if (status === 202) return [];
  const failure = `new Failure('${FAILURES[status]}', 'The Order API did not answer in time.')`;
  return [
    {
      file: 'order-api/outcome-mapping.ts',
      find: TIMEOUT_IS_UNANSWERED,
      replace: `if (outcome.kind === 'timed-out') return { state: 'unavailable', failure: ${failure} };
        ${TIMEOUT_IS_UNANSWERED}`,
    },
  ];
}

/** Writes `count` runs into `dir`. Past ten, the same ten come round again. */
function buildRuns(dir, count = ANSWERS.length) {
  for (let index = 0; index < count; index += 1) {
    const status = ANSWERS[index % ANSWERS.length];
    const name = `${String(index + 1).padStart(2, '0')}-${status === 202 ? 'right' : `timeout-as-${status}`}`;
    rmSync(join(dir, name), { recursive: true, force: true });
    buildMutant(patchesFor(status), join(dir, name));
  }
}

if (require.main === module) buildRuns(join(__dirname, 'runs'));

module.exports = { buildRuns };
