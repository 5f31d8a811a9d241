/** `file` is under `src/service`, and `find` must occur in it exactly once. */
const patch = (file, find, replace) => ({ file, find, replace });

/** Puts `code` in front of `find`. */
const before = (file, find, code) => patch(file, find, `${code}\n${find}`);

module.exports = { patch, before };
