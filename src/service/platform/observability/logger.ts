import type { LoggerService, Provider } from '@nestjs/common';
import pino, { type DestinationStream, type Logger } from 'pino';
import { CONFIG, type Config } from '../config/config';
import { standardOutput } from './standard-output';

export type { DestinationStream, Logger };

/** The injection token for the pino {@link Logger}. */
export const LOGGER = Symbol('Logger');

async function defaultDestination(): Promise<DestinationStream> {
  if (!process.stdout.isTTY) return standardOutput();
  const { default: pretty } = await import('pino-pretty');
  return pretty({ singleLine: true, ignore: 'pid,hostname', sync: true });
}

export async function createLogger(config: Config, destination?: DestinationStream): Promise<Logger> {
  return pino({ level: config.LOG_LEVEL }, destination ?? (await defaultDestination()));
}

export function loggerProvider(logger: Logger | undefined): Provider {
  return {
    provide: LOGGER,
    inject: [CONFIG],
    useFactory: (config: Config) => logger ?? createLogger(config),
  };
}

/** Errors are logged as text, never as objects, whose fields may hold a secret (SAFE-2). */
export function describeError(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(describeError).join('; ');
  return error instanceof Error ? error.message : String(error);
}

export function nestLogger(logger: Logger): LoggerService {
  return {
    log: (message: unknown) => logger.debug(describeError(message)),
    warn: (message: unknown) => logger.warn(describeError(message)),
    // Nest logs an error that stops the start, and throws it too; the command prints it once.
    error: (message: unknown) => logger.debug(describeError(message)),
  };
}
