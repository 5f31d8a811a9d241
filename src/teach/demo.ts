import { narrate } from '../sandbox/narrate';
import type { OrderApiSimulator } from '../sandbox/order-api/simulator';
import type { Environment } from '../service/platform/config/environment';
import { demoGuide } from './demo-guide';
import { openPlayground } from './playground/server';
import { startRig } from './rig';

/** Settings that only tune the service. The others describe real dependencies, which the demo must not touch. */
const TUNING = /^(PORT|METRICS_PORT|LOG_LEVEL|CORS_ORIGINS|KAFKA_TOPIC|MONITOR_\w+|MAX_\w+|\w+_TIMEOUT_MS)$/;

/** Adds a product whose every order is stored and left unanswered; the retry is then answered at once. */
function addSlowProduct(orderApi: OrderApiSimulator): number {
  const { id } = orderApi.addProduct({ name: 'Slow-ripened cheese 🐌', type: 'food', inventory: 12 });
  const awaitingRetry = new Set<string | undefined>();
  orderApi.script({
    on: 'POST /orders',
    fault: 'store-then-hang',
    when: ({ body, headers }) => {
      const key = headers['idempotency-key'];
      const isSlow = (body as { productid?: unknown } | null | undefined)?.productid === id;
      if (!isSlow || awaitingRetry.delete(key)) return false;
      awaitingRetry.add(key);
      return true;
    },
  });
  return id;
}

/** The service on the sandbox, with its API docs and the playground. */
export async function startDemo(
  env: Environment,
  print: (text: string) => void,
  playgroundPort = 0,
): Promise<{ url: string; close(): Promise<void> }> {
  const tuning = Object.fromEntries(Object.entries(env).filter(([name]) => TUNING.test(name)));
  const rig = await startRig({ ...tuning, API_DOCS: 'true' });
  const slowProductId = addSlowProduct(rig.sandbox.orderApi);
  narrate(rig.sandbox, print);

  const docsUrl = `${rig.url}/docs`;
  const playground = await openPlayground({ port: playgroundPort, docsUrl }).catch(async (error: unknown) => {
    await rig.close();
    throw error;
  });
  print(demoGuide({ url: rig.url, playgroundUrl: playground.url, docsUrl, productId: 1, slowProductId }));
  return { url: rig.url, close: () => playground.close().finally(rig.close) };
}
