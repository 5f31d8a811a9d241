function whyCheckMissed({ id, status, reason, findings }, rule) {
  if (status === 'passed') return `${id} passed`;
  if (status !== 'failed') return `${id} did not run: ${reason}`;
  if (findings.some((finding) => finding.rule === rule)) return undefined;
  return `${id} failed on ${findings.map((finding) => finding.rule).join(' and ')}, not on ${rule}`;
}

/** Why a run is no catch of the mutant. Empty if it started, stayed up, and failed each check on its rule. */
function whyNotCaught({ rule, checks }, result) {
  if (result.crash !== undefined) return [`it crashed: ${result.crash}`];
  if (result.verdict === 'did-not-start') return [`it did not start: ${result.reason}`];
  if (result.verdict === 'harness-error') return [`the suite failed: ${result.reason}`];
  const loss = result.checks
    .flatMap(({ findings }) => findings)
    .find(({ cause }) => cause === 'candidate-lost');
  if (loss) return [`it did not stay up: ${loss.found}`];
  if (checks.length === 0) return ['it names no check'];

  return checks.flatMap((id) => {
    const check = result.checks.find((one) => one.id === id);
    return check ? (whyCheckMissed(check, rule) ?? []) : `${id} is not the id of a check`;
  });
}

module.exports = { whyNotCaught };
