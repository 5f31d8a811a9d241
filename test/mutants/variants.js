/**
 * Right services that choose otherwise than ours wherever Core lets them. The suite must pass each.
 * A choice's `freedom` is its clause of "Left free". One without is allowed by the rules themselves.
 */
module.exports = [require('./variants/sparing'), require('./variants/eager')].map((variant) => ({
  ...variant,
  patches: variant.choices.flatMap(({ patches }) => patches),
}));
