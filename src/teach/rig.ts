import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Sandbox, startSandbox } from '../sandbox/sandbox';
import { readConfig, readSettings } from '../service/platform/config/config';
import type { Environment } from '../service/platform/config/environment';
import { startService } from '../service/main';

/** The real service on a sandbox of its own, on 127.0.0.1, with a database that is thrown away at the end. */
export interface Rig {
  url: string;
  sandbox: Sandbox;
  databaseFile: string;
  /** What SIGTERM does. */
  stopService: () => Promise<void>;
  close: () => Promise<void>;
}

export async function startRig(settings: Environment): Promise<Rig> {
  const sandbox = await startSandbox({ topic: readSettings(settings, ['KAFKA_TOPIC']).KAFKA_TOPIC });
  let folder: string | undefined;
  const clearUp = async (): Promise<void> => {
    await sandbox.close();
    if (folder) rmSync(folder, { recursive: true, force: true });
  };

  try {
    folder = mkdtempSync(join(tmpdir(), 'product-bff-demo-'));
    const databaseFile = join(folder, 'monitors.sqlite');
    const service = await startService(
      readConfig({
        ...settings,
        ...sandbox.settings,
        HOST: '127.0.0.1',
        DATABASE_URL: `sqlite:${databaseFile}`,
      }),
    );
    let stopped: Promise<void> | undefined;
    const stopService = (): Promise<void> => (stopped ??= service.close());
    return {
      url: service.url,
      sandbox,
      databaseFile,
      stopService,
      close: () => stopService().finally(clearUp),
    };
  } catch (error) {
    await clearUp();
    throw error;
  }
}
