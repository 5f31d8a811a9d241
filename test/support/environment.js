// The tests read plain text, wherever they are run. On a terminal, Jest gives its workers FORCE_COLOR, which every
// command that a test starts would inherit; and without workers, the code under test sees the terminal itself.
// A setup file would come too late: it changes only a copy of process.env.
delete process.env.FORCE_COLOR;
const { TestEnvironment } = require('jest-environment-node');

module.exports = class extends TestEnvironment {
  constructor(...args) {
    super(...args);
    if (process.stdout.isTTY) this.global.process.env.NO_COLOR = '1';
  }
};
