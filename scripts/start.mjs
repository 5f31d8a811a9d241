// `npm start`: the demo for a newcomer, and `serve` as soon as anything points at a real deployment.
// The command runs in this very process, so signals reach it and its exit code is ours.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

function chooseCommand() {
  const env = require('../dist/service/platform/config/environment.js').loadEnvironment();
  // A blank value counts as not set, as it does for the service: a copy of .env.example has some.
  const pointsAtDependency = env.ORDER_API_URL?.trim() || env.KAFKA_BOOTSTRAP_SERVERS?.trim();
  return pointsAtDependency || env.NODE_ENV?.trim() === 'production' ? 'serve' : 'demo';
}

try {
  process.argv.splice(2, 0, chooseCommand());
} catch (error) {
  console.error(error.message);
  process.exit(2);
}
require('../bin/product-bff.js');
