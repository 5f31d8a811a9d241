import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Type } from '@nestjs/common';
import type { Args, Mutant } from './mutant';
import {
  changeAttempt,
  changeCallerKey,
  changeEarlier,
  changeMessage,
  changeReply,
  changeSettings,
  leasesOf,
  mistakeStatus,
} from './overrides';
import {
  Admission,
  AttemptsService,
  CreationsService,
  HttpError,
  MonitorStore,
  type Monitor,
} from './service';

const pausing = (pauseMs: (ageMs: number) => number): Type =>
  class extends MonitorStore {
    override postpone(monitor: Monitor, _dueAtMs: number, notBeforeMs: number) {
      const dueAtMs = Date.now() + Math.round(pauseMs(Date.now() - monitor.created_at_ms));
      return super.postpone(monitor, Math.max(dueAtMs, notBeforeMs), notBeforeMs);
    }
  };

export const DURABLE: Mutant[] = [
  {
    id: 'no-retries-after-restart',
    mistake: 'The worker wakes only when a new monitor is made.',
    rule: 'DURABLE-1',
    checks: ['restart/monitors-survive-kill'],
    providers: [
      class extends MonitorStore {
        private isNeeded = false;

        override accept(...args: Args<MonitorStore, 'accept'>) {
          this.isNeeded = true;
          return super.accept(...args);
        }

        override async nextDueAtMs(...args: Args<MonitorStore, 'nextDueAtMs'>) {
          return this.isNeeded ? super.nextDueAtMs(...args) : Infinity;
        }
      },
    ],
  },
  {
    id: 'accepted-before-stored',
    mistake: 'The 202 does not wait for its monitor to be written.',
    rule: 'DURABLE-1',
    checks: ['storage/no-202-without-a-monitor'],
    providers: [
      class extends MonitorStore {
        override async accept(...args: Args<MonitorStore, 'accept'>) {
          super.accept(...args).catch(() => undefined);
          return this.leased(args[0]);
        }

        // So that the mistake shows only when the write fails.
        override async find(...args: Args<MonitorStore, 'find'>) {
          await sleep(200);
          return super.find(...args);
        }
      },
    ],
  },
  {
    id: 'monitors-in-a-file-per-process',
    mistake: 'Each start takes a new database file.',
    rule: 'DURABLE-1',
    checks: ['restart/monitors-survive-kill'],
    ...changeSettings(({ DATABASE_URL }) => ({ DATABASE_URL: `${DATABASE_URL}-${process.pid}` })),
  },
  {
    id: 'lease-of-a-minute',
    mistake: "A dead replica's lease lasts a minute.",
    rule: 'DURABLE-2',
    checks: ['replicas/take-over'],
    providers: [leasesOf(60_000)],
  },
  {
    id: 'lease-too-short',
    mistake: 'A lease runs out during the attempt that it is for.',
    rule: 'DURABLE-2',
    checks: ['replicas/take-turns'],
    providers: [leasesOf(300)],
  },
  {
    id: 'drop-not-followed-up',
    mistake: 'A creation whose connection is dropped gets 503.',
    rule: 'DURABLE-3',
    checks: ['follow-up/orders/stored-then-dropped'],
    providers: [changeReply((reply) => ({ ...reply, unansweredTry: reply.kind === 'timed-out' }))],
  },
  {
    id: 'last-try-decides',
    mistake: 'A refused resend hides that the first try may have arrived.',
    rule: 'DURABLE-3',
    checks: ['follow-up/dropped-then-refused'],
    providers: [
      changeReply((reply) =>
        reply.kind === 'dropped' && reply.detail.includes('ECONNREFUSED')
          ? { ...reply, kind: 'refused', unansweredTry: false }
          : reply,
      ),
    ],
  },
  {
    id: 'conflict-502',
    mistake: 'A 409 to a creation is taken for an odd status.',
    rule: 'DURABLE-3',
    checks: ['follow-up/orders/conflict'],
    providers: [mistakeStatus([409], 410)],
  },
  {
    id: 'unstored-says-failed',
    mistake: 'When no monitor can be stored, the caller is told that nothing was created.',
    rule: 'DURABLE-3',
    checks: ['storage/no-202-without-a-monitor'],
    providers: [
      changeMessage(({ code, message }) => (code === 'outcome-unknown' ? 'Nothing was created.' : message)),
    ],
  },
  {
    id: 'callers-key-ignored',
    mistake: "A caller's Idempotency-Key is ignored.",
    rule: 'DURABLE-4',
    checks: ['key/create-order/repeated'],
    providers: [changeCallerKey(() => undefined)],
  },
  {
    id: 'keys-per-process',
    mistake: "A caller's key means something only to the process that saw it.",
    rule: 'DURABLE-4',
    checks: ['restart/keys-survive-kill'],
    providers: [changeCallerKey((key) => key.replace(/\w/, `${process.pid}-$&`))],
  },
  {
    id: 'new-key-after-failure',
    mistake: 'A fresh try after a failure has a new key towards the Order API.',
    rule: 'DURABLE-4',
    checks: ['key/afresh-after-server-error'],
    providers: [
      class extends AttemptsService {
        override call(...[monitor, ...rest]: Args<AttemptsService, 'call'>) {
          const fresh = monitor.generation > 1 && { idempotency_key: randomUUID() };
          return super.call({ ...monitor, ...fresh }, ...rest);
        }
      },
    ],
  },
  {
    id: 'failed-monitor-replayed',
    mistake: 'A key whose monitor has failed leads to that monitor for ever.',
    rule: 'DURABLE-4',
    checks: ['key/afresh-after-failed-monitor'],
    providers: [changeEarlier(({ accepted }) => accepted === 1 && { ended_at_ms: null })],
  },
  {
    id: 'other-fields-replayed',
    mistake: 'A key with other fields gets the first id.',
    rule: 'DURABLE-4',
    checks: ['key/create-product/other-fields'],
    providers: [
      class extends CreationsService {
        private readonly first = new Map<string, Args<CreationsService, 'create'>>();

        override create(...args: Args<CreationsService, 'create'>) {
          const key = args[1].callerKey ?? randomUUID();
          const first = this.first.get(key) ?? args;
          this.first.set(key, first);
          return super.create(...first);
        }
      },
    ],
  },
  {
    id: 'quotes-part-of-key',
    mistake: 'A quoted key differs from the same key bare.',
    rule: 'DURABLE-4',
    checks: ['key/create-order/repeated'],
    providers: [changeCallerKey((key) => key.replaceAll('"', "'"))],
  },
  {
    id: 'no-back-off',
    mistake: 'Retries keep their first pace for ever.',
    rule: 'DURABLE-5',
    checks: ['retries/back-off-with-jitter'],
    providers: [pausing(() => 750 * (1 + Math.random()))],
  },
  {
    id: 'no-jitter',
    mistake: 'Retries back off, but all monitors by the same steps.',
    rule: 'DURABLE-5',
    checks: ['retries/back-off-with-jitter'],
    providers: [pausing((ageMs) => (ageMs < 10_000 ? 2000 : 6000))],
  },
  {
    id: 'retry-after-ignored',
    mistake: "Retries ignore the Order API's Retry-After.",
    rule: 'DURABLE-5',
    checks: ['retries/honour-retry-after'],
    providers: [changeAttempt((attempt) => ({ ...attempt, retryAfterSeconds: undefined }))],
  },
  {
    id: 'deadline-503',
    mistake: 'At its deadline a monitor ends with 503.',
    rule: 'DURABLE-5',
    checks: ['retries/end-at-the-deadline'],
    providers: [
      class extends AttemptsService {
        protected override reasonToStop(monitor: Monitor) {
          const error = super.reasonToStop(monitor);
          return error && new HttpError(503, error.code, error.message, error.details);
        }
      },
    ],
  },
  {
    id: 'retention-from-creation',
    mistake: 'Retention is counted from when a monitor was made.',
    rule: 'DURABLE-5',
    checks: ['storage/removed-past-retention'],
    providers: [
      class extends MonitorStore {
        override async removeEnded(cutOffMs: number) {
          await this['database'].query((db) =>
            db
              .deleteFrom('monitors')
              .where('ended_at_ms', 'is not', null)
              .where('created_at_ms', '<', cutOffMs)
              .execute(),
          );
          return 0;
        }
      },
    ],
  },
  {
    id: 'exits-at-once',
    mistake: 'SIGTERM ends the process without waiting for requests.',
    rule: 'DURABLE-6',
    checks: ['stop/finishes-work-under-way'],
    providers: [
      class extends Admission {
        override onModuleDestroy(): never {
          process.exit(0);
        }
      },
    ],
  },
  {
    id: 'takes-work-while-stopping',
    mistake: 'New requests are worked on after SIGTERM.',
    rule: 'DURABLE-6',
    checks: ['stop/finishes-work-under-way'],
    providers: [
      class extends Admission {
        protected override arrive(...args: Parameters<Admission['arrive']>) {
          return this.stopping ? undefined : super.arrive(...args);
        }
      },
    ],
  },
  {
    id: 'exits-143',
    mistake: 'After a clean stop it exits with 143.',
    rule: 'DURABLE-6',
    checks: ['stop/with-dependencies-hanging'],
    prepare: () => process.on('exit', () => (process.exitCode = 143)),
  },
];
