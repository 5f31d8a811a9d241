// These suites need real servers and other languages' tools; `.ci/setup` installs them.
module.exports = {
  ...require('./jest.config.js'),
  testMatch: ['<rootDir>/test/**/*.interop.ts'],
  testTimeout: 300_000,
  maxWorkers: 1,
};
