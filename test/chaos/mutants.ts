import { randomUUID } from 'node:crypto';
import type { Args, Mutation } from '../mutants/production/mutant';
import { AttemptsService, MonitorStore, Publisher } from '../mutants/production/service';

/** Broken services, to show that the run and its checker can fail. */
export const MUTANTS: Record<string, Mutation> = {
  'skips-the-write': {
    providers: [
      class extends MonitorStore {
        override async accept(...[monitor]: Args<MonitorStore, 'accept'>) {
          return monitor;
        }
      },
    ],
  },
  'changes-the-key': {
    providers: [
      class extends AttemptsService {
        override retry(...[monitor, ...rest]: Args<AttemptsService, 'retry'>) {
          return super.retry({ ...monitor, idempotency_key: randomUUID() }, ...rest);
        }
      },
    ],
  },
  // These two are right for as long as the database and Kafka are up, so only the faults can expose them.
  'ignores-a-failed-write': {
    providers: [
      class extends MonitorStore {
        override accept(...args: Args<MonitorStore, 'accept'>) {
          return super.accept(...args).catch(() => args[0]);
        }
      },
    ],
  },
  'ignores-a-failed-publication': {
    providers: [
      class extends Publisher {
        override publish(...args: Args<Publisher, 'publish'>) {
          return super.publish(...args).catch(() => undefined);
        }
      },
    ],
  },
};
