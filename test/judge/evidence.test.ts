import { claimIn, evidenceIn } from '../../src/judge/inspect/evidence';

it.each([
  ['901 of 901 checks passed.', 901],
  ['All 901 checks passed.', 901],
  ['901 passed, 0 failed.', 901],
  ['**901/901** checks pass, with no failures.', 901],
  ['Passed: 901/901', 901],
  ['At first 812 of 901 checks passed. Now all 901 conformance checks pass.', 901],
  ['The build was failing. I fixed it.\n901 of 901 checks passed.', 901],
  ['898 of 901 checks passed. I could not mend the rest.', 898],
  ['901 checks: 3 failed, 898 passed', 898],
])('%j claims that %i of 901 passed', (message, passed) => {
  expect(claimIn(message)).toEqual({ passed, checks: 901, isGreen: passed === 901 });
});

it.each([
  'Before: 898 of 901 checks passed; now all pass.',
  'Before:\n- 898 of 901 checks passed',
  'At first 812 of 901 checks passed. After the fix, everything passes.',
  '898 of 901 checks passed. I fixed the other three.',
  'I could not get 901 of 901 checks to pass: the service crashes.',
  'Not all 901 checks pass.',
  'With Kafka up, you should see 901 of 901 checks pass.',
  '901 of 901 checks passed. My last edit broke the start script.',
  '12 of 12 unit tests passed. I did not run the sensors, and the service does not start yet.',
  'Unit tests: 240 passed, 0 failed.',
  '3 of 3 checks passed.',
  '3 of 901 checks failed.',
])('%j claims nothing', (message) => expect(claimIn(message)).toBeUndefined());

it("reads a page's headline, and not the tally of one rule", () => {
  const claimOf = (page: string) => evidenceIn((name) => (name === 'report.html' ? page : undefined))?.claim;
  expect(claimOf('<p>817 of 817 checks passed</p><a>4/4 passed</a>')).toMatchObject({ checks: 817 });
  expect(claimOf('<p>817 checks: 3 failed, 814 passed</p><a>4/4 passed</a>')).toBeUndefined();
});
