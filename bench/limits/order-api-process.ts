// The simulator in a process of its own, so that its work does not delay the load or its clock.
import { OrderApiSimulator } from '../../src/sandbox/order-api/simulator';

const delayMs = Number(process.argv[2]);

void OrderApiSimulator.start({ apiKey: 'limits-key', maxCalls: 1 }).then((orderApi) => {
  if (delayMs > 0) orderApi.script({ on: 'GET /products', fault: 'delay', delayMs });
  process.send!({ ORDER_API_URL: orderApi.url, ORDER_API_KEY: orderApi.apiKey });
  process.on('disconnect', () => process.exit(0));
});
