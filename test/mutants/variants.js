/**
 * Right services that choose otherwise than the plain one wherever Core lets them. The suite must pass each.
 * A choice's `freedom` is its clause of "Left free". One without is allowed by the rules themselves.
 */
module.exports = [
  require('./variants/sparing'),
  require('./variants/eager'),
  require('./variants/jittering'),
  require('./variants/pooled'),
].map((variant) => ({
  ...variant,
  patches: variant.choices.flatMap(({ patches }) => patches),
}));
