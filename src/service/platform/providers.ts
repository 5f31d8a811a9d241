import type { Provider } from '@nestjs/common';
import { authenticateProvider } from './auth/auth.guard';
import { CONFIG, type Config } from './config/config';
import { SecretFiles } from './config/secret-files';
import { Database } from './database/database';
import { Probes } from './health/probes';
import { Admission } from './http/admission';
import { AnswerBytes } from './http/answer-bytes';
import { RawBodies } from './http/raw-bodies';
import { Routes } from './http/routes';
import { Dependencies } from './observability/dependency-state';
import { Metrics } from './observability/metrics';
import { RequestSpans } from './observability/spans';

/** What any service needs. To learn the BFF itself, skip this folder. */
export const PLATFORM_PROVIDERS: Provider[] = [
  { provide: Database, inject: [CONFIG], useFactory: (config: Config) => new Database(config) },
  authenticateProvider,
  Admission,
  AnswerBytes,
  Dependencies,
  Metrics,
  Probes,
  RawBodies,
  RequestSpans,
  Routes,
  SecretFiles,
];
