import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { narrate } from '../sandbox/narrate';
import type { OrderApiSimulator } from '../sandbox/order-api/simulator';
import { startSandbox } from '../sandbox/sandbox';
import { readConfig, readSettings } from '../service/config/config';
import type { Environment } from '../service/config/environment';
import { startService } from '../service/start-service';
import { demoGuide } from './demo-guide';

/** Settings that only tune the service. The others describe real dependencies, which the demo must not touch. */
const TUNING = /^(PORT|METRICS_PORT|LOG_LEVEL|CORS_ORIGINS|MONITOR_\w+|MAX_\w+|\w+_TIMEOUT_MS)$/;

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

/** The service on the sandbox, on 127.0.0.1 only, with a database that is thrown away at the end. */
export async function startDemo(
  env: Environment,
  print: (text: string) => void,
): Promise<{ url: string; close(): Promise<void> }> {
  const sandbox = await startSandbox({ topic: readSettings(env, ['KAFKA_TOPIC']).KAFKA_TOPIC });
  const slowProductId = addSlowProduct(sandbox.orderApi);
  narrate(sandbox, print);
  let folder: string | undefined;
  const clearUp = async (): Promise<void> => {
    await sandbox.close();
    if (folder) rmSync(folder, { recursive: true, force: true });
  };

  try {
    folder = mkdtempSync(join(tmpdir(), 'product-bff-demo-'));
    const service = await startService(
      readConfig({
        ...Object.fromEntries(Object.entries(env).filter(([name]) => TUNING.test(name))),
        ...sandbox.settings,
        HOST: '127.0.0.1',
        DATABASE_URL: `sqlite:${join(folder, 'monitors.sqlite')}`,
      }),
    );
    print(demoGuide({ url: service.url, productId: 1, slowProductId }));
    return { url: service.url, close: () => service.close().finally(clearUp) };
  } catch (error) {
    await clearUp();
    throw error;
  }
}
