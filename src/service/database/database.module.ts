import { Module, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { CONFIG, type Config } from '../config/config';
import { Database } from './database';

@Module({
  providers: [
    {
      provide: Database,
      inject: [CONFIG],
      useFactory: (config: Config) => new Database(config.DATABASE_URL),
    },
  ],
  exports: [Database],
})
export class DatabaseModule implements OnModuleInit, OnApplicationShutdown {
  constructor(private readonly database: Database) {}

  onModuleInit(): Promise<void> {
    return this.database.open();
  }

  onApplicationShutdown(): Promise<void> {
    return this.database.close();
  }
}
