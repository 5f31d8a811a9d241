import type { Config } from '../service/platform/config/config';
import { checkDatabase } from './database';
import type { Finding } from './finding';
import { checkIssuer } from './issuer';
import { checkKafka } from './kafka';
import { checkKeys } from './keys';
import { checkReads } from './reads';

/** Holds the settings to the real things, through the service's own clients. Only `create` writes anything. */
export async function examine(config: Config, create: boolean): Promise<Record<string, Finding[]>> {
  // First, since the other checks load code, and a read's time is part of its result.
  const reads = await checkReads(config);
  const [keys, kafka, database, issuer] = await Promise.all([
    checkKeys(config, create),
    checkKafka(config),
    checkDatabase(config),
    checkIssuer(config),
  ]);
  return { 'Order API': [...reads, ...keys], Kafka: kafka, Database: database, Tokens: issuer };
}
