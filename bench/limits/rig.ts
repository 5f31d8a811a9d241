import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from '../../test/support/cli';
import { RealKafka } from '../../test/support/real-kafka';
import { type MeasuredService, withService } from './measured-service';

/** The service between real Kafka and an Order API that takes `delayMs` over a search. */
export async function withRig<T>(
  { delayMs = 0, settings = {} }: { delayMs?: number; settings?: NodeJS.ProcessEnv },
  use: (service: MeasuredService, kafka: RealKafka) => Promise<T>,
): Promise<T> {
  const kafka = await RealKafka.start();
  const orderApi = fork(join(ROOT, 'scripts/run-ts.js'), [
    join(__dirname, 'order-api-process.ts'),
    String(delayMs),
  ]);
  try {
    const [address] = await once(orderApi, 'message', { signal: AbortSignal.timeout(60_000) });
    const all = { ...address, KAFKA_BOOTSTRAP_SERVERS: kafka.address, ...settings };
    return await withService(all, (service) => use(service, kafka));
  } finally {
    orderApi.kill();
    await kafka.stop();
  }
}
