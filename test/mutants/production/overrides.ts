// Overrides that several mutants share. Each changes what passes through one method.
import type { Type } from '@nestjs/common';
import type { AxiosRequestConfig } from 'axios';
import type { Args, Mutation } from './mutant';
import {
  CreationsService,
  HttpError,
  MonitorStore,
  OrderApi,
  Probes,
  RawBodies,
  readConfig,
  Transport,
  type Attempt,
  type Environment,
  type Monitor,
  type ProbeAnswer,
  type Reply,
} from './service';

export const changeRequest = (change: (request: AxiosRequestConfig) => AxiosRequestConfig): Type =>
  class extends Transport {
    protected override send(...[request, ...rest]: Parameters<Transport['send']>) {
      return super.send({ ...request, ...change(request) }, ...rest);
    }
  };

export const changeReply = (change: (reply: Reply) => Reply): Type =>
  class extends Transport {
    protected override send(...args: Parameters<Transport['send']>) {
      return super.send(...args).then(change);
    }
  };

type Answer = Extract<Reply, { kind: 'answered' }>;

export const changeAnswer = (change: (answer: Answer) => Partial<Answer> | false): Type =>
  changeReply((reply) => (reply.kind === 'answered' ? { ...reply, ...change(reply) } : reply));

/** The Order API's answers to creations with one of these statuses are treated like another status. */
export const mistakeStatus = (statuses: number[], takenFor: number): Type =>
  class extends Transport {
    override async post(...args: Args<Transport, 'post'>) {
      const reply = await super.post(...args);
      return reply.kind === 'answered' && statuses.includes(reply.status)
        ? { ...reply, status: takenFor }
        : reply;
    }
  };

export const changeAttempt = (change: (attempt: Attempt) => Attempt): Type =>
  class extends OrderApi {
    override create(...args: Args<OrderApi, 'create'>) {
      return super.create(...args).then(change);
    }
  };

export const changeCallerKey = (change: (key: string) => string | undefined): Type =>
  class extends CreationsService {
    override create(...[path, dto, ...rest]: Args<CreationsService, 'create'>) {
      return super.create(path, { ...dto, callerKey: dto.callerKey && change(dto.callerKey) }, ...rest);
    }
  };

/** Changes the message of a creation's error. */
export const changeMessage = (change: (error: HttpError) => string): Type =>
  class extends CreationsService {
    override create(...args: Args<CreationsService, 'create'>) {
      return super.create(...args).catch((error: HttpError) => {
        throw new HttpError(error.status, error.code, change(error), error.details);
      });
    }
  };

/** Changes what a resend learns about the earlier request under its key. */
export const changeEarlier = (change: (earlier: Monitor) => Partial<Monitor> | false): Type =>
  class extends MonitorStore {
    override async latest(...args: Args<MonitorStore, 'latest'>) {
      const earlier = await super.latest(...args);
      return earlier && { ...earlier, ...change(earlier) };
    }
  };

export const changeBody = (change: (body: Buffer) => Buffer): Type =>
  class extends RawBodies {
    protected override bytesOf(...args: Parameters<RawBodies['bytesOf']>) {
      return super.bytesOf(...args).then(change);
    }
  };

export const changeReadiness = (change: (answer: ProbeAnswer) => ProbeAnswer): Type =>
  class extends Probes {
    protected override ready() {
      return super.ready().then(change);
    }
  };

export const changeSettings = (change: (env: Environment) => Environment): Mutation => ({
  readConfig: (env) => readConfig({ ...env, ...change(env) }),
});

export const dropHeader = (name: string, when: (status: number) => boolean = () => true): Mutation => ({
  prepare: (fastify) =>
    fastify.addHook('onSend', async (_request, reply) => {
      if (when(reply.statusCode)) reply.removeHeader(name);
    }),
});

/**
 * Leases that are not renewed. With `leaseMs`, they pass to another replica after just that long, with no grace.
 * The holder leaves its own lapsed: taking one again would renew it, and hide the mistake whenever it came first.
 */
export const leasesOf = (leaseMs?: number): Type =>
  class extends MonitorStore {
    override async lease(limit: number, nowMs: number, lapsedBeforeMs: number) {
      const held = await this['database'].query((db) =>
        db.selectFrom('monitors').select(['id', 'due_at_ms']).where('lease', '=', this['replica']).execute(),
      );
      const heldUntilMs = new Map(held.map(({ id, due_at_ms }) => [id, due_at_ms]));
      const monitors = await super.lease(limit, nowMs, leaseMs ? nowMs : lapsedBeforeMs);
      for (const { id, due_at_ms } of monitors) {
        const untilMs = heldUntilMs.get(id) ?? (leaseMs ? nowMs + leaseMs : due_at_ms);
        await this['database'].query((db) =>
          db.updateTable('monitors').set({ due_at_ms: untilMs }).where('id', '=', id).execute(),
        );
      }
      return monitors.filter(({ id }) => !heldUntilMs.has(id));
    }

    override async renew() {}
  };
