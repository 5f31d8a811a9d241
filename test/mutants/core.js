/** Wrong services, each with one mistake against a Core rule. Their ids are permanent. */
module.exports = [
  ...require('./core/launch'),
  ...require('./core/input'),
  ...require('./core/errors'),
  ...require('./core/reads'),
  ...require('./core/events'),
  ...require('./core/creations'),
  ...require('./core/monitors'),
  ...require('./core/dialects'),
  ...require('./core/history'),
];
