import { statSync } from 'node:fs';
import { Inject, Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { describeError, LOGGER, type Logger } from '../observability/logger';
import { CONFIG, readSettings, type Config } from './config';
import type { DatabaseLocation } from './parsers';
import type { SettingName } from './settings';

/** Files are read, not watched: Kubernetes swaps a link above the file, which a watcher misses. */
const READ_EVERY_MS = 1000;

/** Which database a URL names, whoever logs in to it. */
function placeOf(location: DatabaseLocation): string {
  if (location.kind === 'sqlite') return location.path;
  const { pathname, searchParams } = new URL(location.url);
  return [pathname, ...['host', 'port', 'options'].map((name) => searchParams.get(name))].join();
}

/** Puts a changed secret into the {@link Config}. So code reads a secret from there at each use, and keeps no copy. */
@Injectable()
export class SecretFiles implements OnModuleInit, OnApplicationShutdown {
  private timer: NodeJS.Timeout | undefined;
  private readonly troubles = new Map<SettingName, string>();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  onModuleInit(): void {
    // A pipe, such as a shell's `<(…)`, can be read only once.
    const files = (this.config.secretFiles ?? []).filter(([, path]) =>
      statSync(path, { throwIfNoEntry: false })?.isFile(),
    );
    if (files.length === 0) return;
    this.timer = setInterval(() => files.forEach(([name, path]) => this.read(name, path)), READ_EVERY_MS);
    this.timer.unref();
  }

  onApplicationShutdown(): void {
    clearInterval(this.timer);
  }

  private read(setting: SettingName, path: string): void {
    try {
      const fresh = readSettings({ [`${setting}_FILE`]: path }, [setting]);
      if (setting === 'DATABASE_URL' && placeOf(fresh[setting]) !== placeOf(this.config[setting])) {
        // Pending monitors and callers' keys would be left behind.
        throw new Error('it names another database, and that takes a restart');
      }
      this.troubles.delete(setting);
      if (JSON.stringify(fresh[setting]) === JSON.stringify(this.config[setting])) return;
      Object.assign(this.config, fresh);
      this.logger.info({ setting }, 'a secret has changed, and the new one is in use');
    } catch (error) {
      const cause = describeError(error);
      if (cause === this.troubles.get(setting)) return;
      this.troubles.set(setting, cause);
      this.logger.error({ setting, cause }, "a secret's file cannot be used, so the last secret stays");
    }
  }
}
