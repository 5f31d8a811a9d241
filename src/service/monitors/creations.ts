import { createHash, randomUUID } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { CallerKeyRow } from '../database/tables';
import { Failure } from '../errors/failure';
import type { Caller } from '../http/caller';
import type { CreationInput } from '../input/creation-input';
import { LOGGER, type Logger } from '../observability/logger';
import { OrderApi, type CreationRequest } from '../order-api/order-api';
import { CallerKeyStore } from './caller-key.store';
import { newMonitor, randomMonitorId, viewOf } from './monitor';
import { MonitorCap } from './monitor-cap';
import { MonitorWorker } from './monitor-worker';
import { MonitorStore } from './monitor.store';

/** A slow creation is an outcome, not a failure, so it is returned, not thrown. */
export type Creation = { state: 'created'; id: number } | { state: 'deferred'; monitorId: number };

const hash = (...parts: string[]): string => createHash('sha256').update(JSON.stringify(parts)).digest('hex');

/** Creates a product or an order: at once if the Order API answers, and through a monitor if it does not. */
@Injectable()
export class Creations {
  constructor(
    private readonly orderApi: OrderApi,
    private readonly monitors: MonitorStore,
    private readonly callerKeys: CallerKeyStore,
    private readonly cap: MonitorCap,
    private readonly worker: MonitorWorker,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  create(
    path: CreationRequest['path'],
    { fields, callerKey }: CreationInput,
    caller: Caller,
  ): Promise<Creation> {
    const request = { path, body: JSON.stringify(fields), idempotencyKey: randomUUID() };
    // Without a key nothing is written yet: a caller who sees a crash orders again, and would get two.
    return callerKey === undefined
      ? this.attempt(request, caller)
      : this.createOnce(request, callerKey, caller);
  }

  /** DURABLE-4: the key is on disk before the first attempt, so every resend shares its fate. */
  private async createOnce(request: CreationRequest, callerKey: string, caller: Caller): Promise<Creation> {
    const proposed: CallerKeyRow = {
      key_hash: hash(caller.subject, callerKey),
      request_hash: hash(request.path, request.body),
      idempotency_key: request.idempotencyKey,
      monitor_id: randomMonitorId(),
      created_id: null,
      used_at_ms: Date.now(),
    };
    const key = await this.callerKeys.remember(proposed);
    if (key.request_hash !== proposed.request_hash) {
      throw new Failure(
        'key-reused',
        'This Idempotency-Key was used with other fields. Send a new key for a new request.',
      );
    }
    if (key.created_id !== null) return { state: 'created', id: key.created_id };

    const monitor =
      key.monitor_id === proposed.monitor_id ? undefined : await this.monitors.find(key.monitor_id);
    if (monitor) {
      const { response } = viewOf(monitor);
      if (!response) return { state: 'deferred', monitorId: monitor.id };
      if (response.statusCode === 201) return { state: 'created', id: (response.body as { id: number }).id };
      // A failure is tried afresh, under the same key towards the Order API.
      await this.callerKeys.replaceMonitor(key, proposed.monitor_id);
      return this.createOnce(request, callerKey, caller);
    }

    const creation = await this.attempt(
      { ...request, idempotencyKey: key.idempotency_key },
      caller,
      key.monitor_id,
    );
    // If this write fails, a resend asks the Order API again and gets the same id.
    if (creation.state === 'created')
      await this.callerKeys.recordCreated(key, creation.id).catch(() => undefined);
    return creation;
  }

  private async attempt(request: CreationRequest, caller: Caller, monitorId?: number): Promise<Creation> {
    await this.cap.demandRoom();
    const attempt = await this.orderApi.create(request, caller);
    if (attempt.state === 'created') return attempt;
    if (attempt.state === 'unanswered') return this.defer(request, caller, monitorId ?? randomMonitorId());
    if (attempt.failure.status === 502) this.logUnknownOutcome(request, caller);
    throw attempt.failure;
  }

  /** DURABLE-3: it may have happened, so it is followed up. */
  private async defer(request: CreationRequest, caller: Caller, monitorId: number): Promise<Creation> {
    const monitor = newMonitor(monitorId, request, caller.subject, caller);
    try {
      await this.monitors.add(monitor);
    } catch (error) {
      this.logUnknownOutcome(request, caller);
      const message =
        'The outcome is unknown: the Order API did not answer, and no monitor could be stored to follow it up.';
      throw new Failure('outcome-unknown', message, (error as Failure).details);
    }
    this.cap.added();
    this.worker.expect(monitor.due_at_ms);
    return { state: 'deferred', monitorId };
  }

  /** No monitor holds this creation's key, so the log must: it is how an operator finds the order. */
  private logUnknownOutcome({ path, idempotencyKey }: CreationRequest, { requestId }: Caller): void {
    this.logger.error({ requestId, path, idempotencyKey }, 'the outcome of a creation is unknown');
  }
}
