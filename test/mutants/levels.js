const { existsSync } = require('node:fs');
const { join } = require('node:path');

const LEVELS = ['core', 'production'].filter((level) => existsSync(join(__dirname, `${level}.js`)));

/** The mutants of both levels, each with its `level`. */
const MUTANTS = LEVELS.flatMap((level) => require(`./${level}`).map((mutant) => ({ ...mutant, level })));

module.exports = { LEVELS, MUTANTS };
