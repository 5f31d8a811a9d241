import 'reflect-metadata';
import type { AddressInfo } from 'node:net';
import { NestFactory, type IEntryNestModule } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Config } from './platform/config/config';
import { addHooks, createHttpAdapter } from './platform/http/http-adapter';
import {
  createLogger,
  nestLogger,
  type DestinationStream,
  type Logger,
} from './platform/observability/logger';
import { ProductBffModule } from './product-bff.module';

export interface Service {
  url: string;
  logger: Logger;
  /** Stops taking requests, finishes those under way, and lets go of everything (DURABLE-6). */
  close: () => Promise<void>;
}

/** The module on a server of its own, with all that needs one. `root` may be a module of yours that imports ours. */
export async function createApp(
  config: Config,
  logger: Logger,
  root: IEntryNestModule = ProductBffModule.forRoot(config, logger),
): Promise<NestFastifyApplication> {
  const app = await NestFactory.create<NestFastifyApplication>(root, createHttpAdapter(config), {
    logger: nestLogger(logger),
    bodyParser: false,
    abortOnError: false,
  });
  addHooks(app);
  if (config.API_DOCS) (await import('./platform/api-docs/api-docs.js')).serveApiDocs(app);
  return app;
}

function explained(error: unknown): unknown {
  const { syscall, code, address, port, hostname } = error as Record<string, string | undefined>;
  if (code === 'EADDRINUSE')
    return new Error(`Port ${port ?? ''} is in use: stop what has it, or choose another.`);
  if (syscall !== 'listen' && syscall !== 'getaddrinfo') return error;
  return new Error(`Cannot listen on ${address ?? hostname ?? ''} (${code ?? ''}): check HOST and PORT.`);
}

export async function startService(
  config: Config,
  options: { logTo?: DestinationStream } = {},
): Promise<Service> {
  const logger = await createLogger(config, options.logTo);
  return listen(await createApp(config, logger), config, logger);
}

export async function listen(app: NestFastifyApplication, config: Config, logger: Logger): Promise<Service> {
  try {
    // The backlog lets a burst as large as the cap connect without waiting for TCP to try again.
    await app.listen({ port: config.PORT, host: config.HOST, backlog: 4096 });
  } catch (error) {
    await app.close().catch(() => undefined);
    throw explained(error);
  }
  const { address, family, port } = app.getHttpServer().address() as AddressInfo;
  const url = `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
  logger.info({ url }, 'listening');
  return { url, logger, close: () => app.close() };
}
