/** A change to a file of the plain service. `find` must occur in it exactly once. */
const patch = (file, find, replace) => ({ file, find, replace });

/** Puts a statement in front of the one that begins with `find`. */
const before = (file, find, code) => patch(file, find, `${code}\n  ${find}`);

/** Puts a declaration in front of the one that begins with `find`, at the top level. */
const declare = (file, find, code) => patch(file, find, `${code}\n\n${find}`);

module.exports = { before, declare, patch };
