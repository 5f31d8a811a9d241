const BY_LEVEL = { core: require('./core'), production: require('./production').MUTANTS };
const LEVELS = Object.keys(BY_LEVEL);

/** The mutants of both levels, each with its `level`. */
const MUTANTS = LEVELS.flatMap((level) => BY_LEVEL[level].map((mutant) => ({ ...mutant, level })));

module.exports = { LEVELS, MUTANTS };
